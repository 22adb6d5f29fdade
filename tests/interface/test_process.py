"""Flags that concern the whole process, and where its output goes."""

import contextlib
import os
import platform
import pty
import shutil
import signal
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from e2e.rig import (
    NADIR,
    ON_CPU,
    PATIENCE,
    Miner,
    environment,
    rows,
    run,
    run_json,
    wait_until,
)

from .pool import Pool, dead_pool, waiting

DEMO = ("-a", "sha256d", "--demo", *ON_CPU)
ONE_SHARE = (*DEMO, "--shares-limit", "1")
SANITIZED = b"__asan_init" in Path(NADIR).read_bytes()


def on_a_terminal(*words, env):
    screen, terminal = pty.openpty()
    with subprocess.Popen([NADIR, *words], stdout=terminal, env=environment(env)):
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux ends a terminal's output
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    return shown.decode()


class Process(unittest.TestCase):
    def test_in_the_background_it_mines_on_after_the_parent_has_left(self):
        with Miner(*DEMO, "-B", "--time-limit", PATIENCE) as miner:
            self.assertEqual(miner.process.wait(PATIENCE), 0)
            pipe = os.readlink(f"/proc/self/fd/{miner.process.stdout.fileno()}")
            miner.wait_for("accepted: 2/2")
            writers = []
            for output in Path("/proc").glob("[0-9]*/fd/1"):
                with contextlib.suppress(OSError):
                    writers += [int(output.parts[2])] if os.readlink(output) == pipe else []
            (leader,) = {os.getsid(pid) for pid in writers}
            os.kill(leader, signal.SIGTERM)
            self.assertNotEqual(leader, miner.process.pid)
            miner.wait_for("Signal received")

    def test_a_mistake_is_told_before_going_into_the_background(self):
        for words in (
            ("--demo", "-a", "nothing"),
            ("-a", "sha256d", "-o", "stratum+tcp://127.0.0.1"),
            ("-a", "sha256d", "--benchmark", "--cpu-variant", "nothing"),
        ):
            self.assertEqual(run("-B", *words).returncode, 1, words)

    def test_either_syslog_flag_moves_the_log_there(self):
        with tempfile.TemporaryDirectory() as folder:
            spy, source = Path(folder) / "spy.so", Path(__file__).with_name("syslog_spy.c")
            subprocess.run(["cc", "-shared", "-fPIC", "-o", spy, source], check=True)
            env = {"LD_PRELOAD": spy, "ASAN_OPTIONS": "verify_asan_link_order=0"}
            for flag, tag in (("-S", "nadir"), ("--syslog-prefix=rig7", "rig7")):
                done = run(*ONE_SHARE, flag, "--led", "%s", env=env)
                self.assertEqual((done.returncode, done.stdout), (0, ""))
                self.assertIn(f"<4>{tag}: --led is ignored", done.stderr)
                self.assertIn(f"<5>{tag}: accepted: 1/1", done.stderr)

    def test_priority_reaches_the_workers_and_a_refusal_is_not_fatal(self):
        for priority, niceness in ((1, 5), (2, 0), (3, -1), (4, -10), (5, -15)):
            # An idle worker, so that a high priority starves nothing.
            with waiting("--cpu-priority", priority) as miner:
                (worker,) = wait_until(miner.workers)
                miner.wait_for("retry")
                if f"--cpu-priority {priority} was refused" in miner.log:
                    self.assertLess(niceness, os.nice(0))
                    niceness = os.nice(0)
                self.assertEqual(os.getpriority(os.PRIO_PROCESS, worker), niceness)

    @unittest.skipIf(
        SANITIZED or platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"),
        "needs qemu-user, and a plain build for x86-64",
    )
    def test_fault_24_a_cpu_without_avx_runs_the_same_program(self):
        def on_old_cpu(*words):
            done = run("-cpu", "qemu64", NADIR, *words, program="qemu-x86_64")
            self.assertEqual(done.returncode, 0, done.stderr)
            return done.stdout

        self.assertIn("Examples:", on_old_cpu("--help"))
        self.assertNotIn("avx", on_old_cpu("--list-algos"))
        algo, header, expected = rows("headers.tsv")[0][:3]
        self.assertEqual(on_old_cpu("-a", algo, "--hash", header).strip(), expected)
        checks = on_old_cpu("--selftest", "--backend", "cpu", "-a", algo)
        self.assertIn("sse2", checks)
        self.assertNotIn("avx", checks)

    def test_fault_25_affinity_masks_of_any_width(self):
        cpus = os.sched_getaffinity(0)
        last = max(cpus)
        for mask, chosen, *said in (
            (hex(2**last), {last}, f"Running on CPUs {last}\n"),
            (str(2**last + 0xFFFFFFFFFF * 2**9000), {last}, "CPUs 9000-9039, which are not"),
            ("0x" + "F" * 256, cpus, "-1023, which are not available"),
        ):
            with self.subTest(mask), Miner(*DEMO, "--cpu-affinity", mask) as miner:
                miner.wait_for("started")
                self.assertLessEqual(chosen, granted := os.sched_getaffinity(miner.workers()[0]))
                self.assertFalse([cpu for cpu in granted if not int(mask, 0) >> cpu & 1])
                self.assertIn(said[0], miner.log)
        done = run(*DEMO, "--cpu-affinity", hex(5 * 2**9000))
        self.assertEqual(done.returncode, 1)
        self.assertIn("CPUs 9000,9002, and none of them is available", done.stderr)

    def test_fault_28_passwords_are_masked_and_the_pool_gets_them(self):
        with Pool() as pool:
            for words in (
                ("-o", pool.url, "-u", "me", "-p", "s3:cr@t"),
                ("-o", pool.url, "-u", "me", "-qps3:cr@t"),
                ("-o", pool.url, "-u", "me", "\u2013pass=s3:cr@t\r"),
                ("-o", pool.url, "--userp=me:s3:cr@t"),
                (f"--url=stratum+tcp://me:s3:cr%40t@{pool.address}",),
            ):
                spare = ("-o", f"http://you:s3:cr@{pool.address}")
                with Miner("-a", "sha256d", "-DP", *ON_CPU, *words, *spare) as miner:
                    self.assertEqual(pool.next_login(miner), ("me", "s3:cr@t"))
                    for pid in (miner.process.pid, *wait_until(miner.workers)):
                        self.assertNotIn("s3", Path(f"/proc/{pid}/cmdline").read_text())
                self.assertNotIn("s3:", miner.log)

    def test_fault_28_a_proxys_password_is_masked(self):
        address = self.enterContext(dead_pool()).partition("://")[2]
        for scheme in ("", "socks5://"):
            with waiting("-DP", "-x", f"{scheme}me:s3cret@{address}") as miner:
                miner.wait_for("retry")
                self.assertNotIn("s3cret", miner.log)
                shown = Path(f"/proc/{miner.process.pid}/cmdline").read_text()
                self.assertIn(f"\0{scheme}me:xxxxxx@{address}\0", shown)

    def test_fault_29_lines_are_flushed_and_coloured_only_on_a_terminal(self):
        with (
            Pool() as pool,
            Miner("-a", "sha256d", "-o", pool.url, "-u", "me", "--led", 1, *ON_CPU) as miner,
        ):
            miner.wait_for("started")  # far less than a buffer holds
            self.assertNotIn("\x1b", miner.log)
        self.assertIn("\x1b[32maccepted", on_a_terminal(*ONE_SHARE, env={"NO_COLOR": ""}))
        for words, no_color in ((ONE_SHARE, "1"), ((*ONE_SHARE, "--no-color"), "")):
            shown = on_a_terminal(*words, env={"NO_COLOR": no_color})
            self.assertIn("] accepted", shown)
            self.assertNotIn("\x1b", shown)

    def test_fault_30_a_timed_benchmark_ends_with_its_result(self):
        def benchmark(algo, threads):
            return run("-a", algo, "--benchmark", "--time-limit", 1, "--backend=cpu", "-t", threads)

        cases = [(algo["name"], 1) for algo in run_json("--list-algos")]
        cases += [("sha256d", threads) for threads in (0, 2, 7)]
        with ThreadPoolExecutor(8) as executor:
            results = [executor.submit(benchmark, *case) for case in cases]
        for case, result in zip(cases, results, strict=True):
            with self.subTest(case):
                done = result.result()
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertRegex(done.stdout, r"Benchmark: [\d.]+ .?H/s\n$")
                self.assertGreater(int(done.stderr), 0)
