"""Flags, log lines, exit statuses and signals."""

import os
import re
import signal
import socket
import time
import unittest
from pathlib import Path

from .rig import GENESIS, ON_CPU, Miner, free_port, gpus, run, run_json, wait_until

POOL = ("-a", "sha256d", "-o", "stratum+tcp://127.0.0.1:1", "-u", "me")
SCAN = ("-a", "sha256d", "--scan", GENESIS)
BAD_INPUT = [
    ((), "give an algorithm with -a"),
    (("-a", "sha256d"), "give a pool or a node with -o"),
    (("--frobnicate",), "'--frobnicate'"),
    (("-a",), "--algo needs a value"),
    (("--quiet=yes",), "--quiet takes no value"),
    (("sha256d",), "unexpected argument 'sha256d'"),
    (("-t", "two"), "--threads 'two'"),
    (("-t", "10000"), "from 0 to 9999"),
    (("-R", "0"), "from 1 to 9999"),
    (("-i", "32"), "from 0 to 31"),
    (("-i", "20,"), "from 0 to 31"),
    (("-i", "nan"), "from 0 to 31"),
    (("-f", "0"), "above 0"),
    (("-O", "nopassword"), "USER:PASSWORD"),
    (("--backend", "opencl"), "cpu, cuda or auto"),
    (("--benchmark", "--selftest"), "only command"),
    (("-a", "sha256d", "-o", "stratum+tcp://127.0.0.1"), "has no port"),
    (("-a", "sha256d", "-o", "stratum+tcp://127.0.0.1:99999"), "SCHEME://HOST:PORT"),
    (("-a", "sha256d", "-o", "ftp://127.0.0.1:1"), "'ftp'"),
    (POOL * 9, "more than 8 pools"),
    (POOL[:-2], "needs a login"),
    ((*POOL, "-u", ""), "needs a login"),
    ((*POOL[:2], "-o", "http://rpc:x@127.0.0.1:1", *POOL[2:4]), "needs a login"),
    ((*POOL, "-u", "--pass=x"), "--user needs a value"),
    ((*POOL, "-u", "B", *POOL[2:4]), "has two of -u, and the next has none"),
    ((*POOL, *("--coinbase-addr", "A", "--coinbase-addr", "B"), *POOL), "two of --coinbase-addr"),
    ((*POOL, "--tls-insecure"), "--tls-insecure needs a stratum+ssl://"),
    ((*POOL, "-x", "127.0.0.1:1/path"), "-x is not"),
    ((*POOL[:-2], *POOL[2:]), "needs a login"),
    ((*POOL, "-o", "stratum+tcp://127.0.0.1:1/rig1"), "-u WALLET.WORKER"),
    ((*POOL, "-o", "stratum+tcp://127.0.0.1:1?d=8"), "-u WALLET.WORKER"),
    ((*POOL, "-o", "stratum+tcp://127.0.0.1:1#rig1"), "follows its #"),
    ((*POOL, "-o", "http://127.0.0.1:1/#wallet"), "follows its #"),
    ((*POOL, "-o", "stratum2+tcp://127.0.0.1:1"), "which is not for sha256d"),
    (
        (*POOL, "my", "rig", "-q", "7"),
        "arguments 'my', 'rig', '7'; a value with spaces needs plain",
    ),
    ((*POOL, "--max-tmep", 80), "the nearest is --max-temp"),
    ((*POOL, "--max-rate", "1G"), "--max-rate needs a node"),
    ((*POOL, "--cookie-file", "c"), "--cookie-file is for a node"),
    ((*POOL, "--cert", "c"), "--cert needs a stratum+ssl://"),
    ((*POOL, "--resume-temp", 60), "needs a --max-temp above it"),
    ((*POOL, "--max-diff", 5, "--resume-diff", 6), "needs a --max-diff above it"),
    ((*POOL, "--coinbase-addr", "x"), "solo mining"),
    ((*POOL, "-u", os.fsdecode(b"caf\xe9")), "UTF-8"),
    ((*POOL, "--backend", "cpu", "-d", "0"), "give one of them"),
    ((*POOL, "--cpu-variant", "mmx"), "it can as: scalar"),
    (("--selftest", "--backend", "cpu", "--cpu-variant", "mmx"), "no variant 'mmx'"),
    (("-a", "sha256d", "--hash", GENESIS[:-2]), "160 hex digits, not 158"),
    (("-a", "sha256d", "--hash", "00g" + GENESIS[3:]), "character 3 is not a hex digit"),
    ((*SCAN, "--first-nonce", 2**32), "past the last nonce"),
    ((*SCAN, "--first-nonce", 2**32 - 5, "--count", 6), "1 to 5"),
    ((*SCAN, "--count", 0), "1 to 4294967296"),
    ((*SCAN, "--count", -1), "--count '-1'"),
    ((*SCAN, "--target", "ff"), "64 hex digits, not 2"),
    ((*SCAN, "--target", "f" * 64), "the limit is 16777216"),
    (("-a", "sha256d", "--scan", "00" * 80), "give --target"),
    (("-a", "\x1b[31m\nx"), "'?[31m?x'"),
]


class CommandLine(unittest.TestCase):
    def test_bad_input_exits_1_and_names_the_cause(self):
        for words, cause in BAD_INPUT:
            with self.subTest(words):
                done = run(*words)
                self.assertEqual((done.returncode, done.stdout), (1, ""))
                self.assertIn(cause, done.stderr)

    def test_help_and_version(self):
        self.assertIn("-R, --retry-pause SECONDS", run("--help").stdout)
        self.assertRegex(run("-V").stdout, r"^nadir \d")

    def test_the_demo_gets_shares_accepted_in_ccminers_words(self):
        done = run("--alg=sha256d", "--demo", "-t1", "--backend", "CPU", "--shares-limit", 3)
        self.assertEqual(done.returncode, 0)
        for line in done.stdout.splitlines():
            self.assertRegex(line, r"^\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\] [ -~]+$")
        self.assertIn("1 miner thread started, using 'sha256d' algorithm.", done.stdout)
        shares = re.findall(r"accepted: (\S+) \(diff [\d.]+\), [\d.]+ .?H/s \(yes!\)", done.stdout)
        self.assertEqual(shares, ["1/1", "2/2", "3/3"])

    def test_the_benchmark_reports_in_both_forms(self):
        words = ("-a", "scrypt", "--benchmark", "--time-limit", 1, *ON_CPU)
        (result,) = run_json(*words)
        self.assertEqual(
            (result["algo"], result["backend"], result["device"]), ("scrypt", "cpu", 0)
        )
        self.assertGreater(result["hashes"], 0)
        self.assertAlmostEqual(result["hashrate"] * result["seconds"] / result["hashes"], 1)
        done = run(*words)
        self.assertRegex(done.stdout, r"Benchmark: [\d.]+ .?H/s\n$")
        self.assertGreater(int(done.stderr), 0)

    def test_the_selftest_passes(self):
        done = run("--selftest", "--backend", "cpu")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertEqual(
            done.stdout.splitlines()[-1], f"{done.stdout.count('ok   ')} passed, 0 failed"
        )

    def test_retries_run_out_with_status_2(self):
        for scheme in ("stratum+tcp", "http"):
            url = f" {scheme}://127.0.0.1:{free_port()}\r"
            done = run("-a", "sha256d", "-o", url, "-u", "me", "-r", 1, "-R", 1, *ON_CPU)
            self.assertEqual(done.returncode, 2)
            self.assertEqual(done.stdout.count("...retry after 1 seconds"), 1)

    def test_passwords_stay_out_of_the_log_and_the_process_list(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            address = f"127.0.0.1:{server.getsockname()[1]}"
            for login in (
                (f"stratum+tcp://me:s%33cret@{address}",),
                (f"stratum+tcp://{address}", "-u", "me", "-p", "s3cret"),
                (f"stratum+tcp://{address}/", "-O", "me:s3cret"),
            ):
                with Miner("-a", "sha256d", "-P", *ON_CPU, "-o", *login) as miner:
                    with server.accept()[0] as pool, pool.makefile() as lines:
                        next(line for line in lines if "mining.subscribe" in line)
                        pool.sendall(b'{"id":1,"result":[[],"00",4]}\n')
                        self.assertIn('["me","s3cret"]', lines.readline())
                    miner.wait_for("Stratum connection failed")
                    shown = Path(f"/proc/{miner.process.pid}/cmdline").read_text()
                    self.assertNotIn("cret", shown + miner.log)

    @unittest.skipIf(gpus(), "there is a GPU")
    def test_without_a_gpu_the_cpu_mines_unless_cuda_was_asked_for(self):
        words = ("-a", "sha256d", "--demo", "--shares-limit", 1)
        done = run(*words)
        self.assertEqual((done.returncode, done.stdout.count("mining on the CPU")), (0, 1))
        done = run(*words, "--backend", "cuda")
        self.assertEqual(done.returncode, 1)
        self.assertIn("--backend cuda needs a GPU", done.stderr)
        self.assertEqual(run(*words, "-d", 0).returncode, 4)


class Signals(unittest.TestCase):
    def ends_promptly(self, miner, number):
        start = time.monotonic()
        os.killpg(miner.process.pid, number)
        self.assertEqual(miner.status(), 0, miner.log)
        self.assertLess(time.monotonic() - start, 1)

    def test_from_every_state(self):
        with socket.create_server(("127.0.0.1", 0)) as silent:
            address = f"127.0.0.1:{silent.getsockname()[1]}"
            for words, sign, number in (
                (("--benchmark", "-i", 31), "started", signal.SIGINT),
                (("--demo",), "accepted", signal.SIGTERM),
                (("--scan", GENESIS, "-D"), "started", signal.SIGINT),
                (("-o", f"stratum+tcp://{address}"), "started", signal.SIGTERM),
                (("-o", f"http://{address}"), "started", signal.SIGINT),
                (("-o", f"stratum+tcp://127.0.0.1:{free_port()}"), "retry", signal.SIGINT),
            ):
                with (
                    self.subTest(words),
                    Miner("-a", "scrypt", "-u", "me", *ON_CPU, *words) as miner,
                ):
                    miner.wait_for(sign)
                    self.ends_promptly(miner, number)

    def test_with_a_frozen_worker(self):
        with Miner("-a", "sha256d", "--demo", *ON_CPU) as miner:
            miner.wait_for("accepted")
            os.kill(miner.workers()[0], signal.SIGSTOP)
            self.ends_promptly(miner, signal.SIGTERM)

    def test_workers_do_not_outlive_a_killed_supervisor(self):
        with Miner("-a", "sha256d", "--benchmark", *ON_CPU) as miner:
            wait_until(miner.workers)
            miner.process.kill()
            self.assertEqual(miner.status(), -signal.SIGKILL)
