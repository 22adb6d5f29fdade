"""Flags, log lines, exit statuses and signals."""

import os
import re
import signal
import socket

import pytest
from support.cards import gpus
from support.lifetime import keep
from support.miner import (
    GENESIS,
    ON_CPU,
    Miner,
    assert_ends_within_a_second,
    proc,
    refusal,
    run,
    run_json,
    wait_until,
)
from support.pool import Pool, hang_up_on
from support.server import free_port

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


class TestCommandLine:
    @pytest.mark.parametrize("words, cause", BAD_INPUT)
    def test_bad_input_exits_1_and_names_the_cause(self, words, cause):
        assert cause in refusal(*words)

    def test_help_and_version(self):
        assert "-R, --retry-pause SECONDS" in run("--help").stdout
        assert re.search(r"^nadir \d", run("-V").stdout)

    def test_the_demo_gets_shares_accepted_in_ccminers_words(self):
        done = run("--alg=sha256d", "--demo", "-t1", "--backend", "CPU", "--shares-limit", 3)
        assert done.returncode == 0
        for line in done.stdout.splitlines():
            assert re.search(r"^\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\] [ -~]+$", line)
        assert "1 miner thread started, using 'sha256d' algorithm." in done.stdout
        shares = re.findall(r"accepted: (\S+) \(diff [\d.]+\), [\d.]+ .?H/s \(yes!\)", done.stdout)
        assert shares == ["1/1", "2/2", "3/3"]

    def test_the_benchmark_reports_in_both_forms(self):
        words = ("-a", "scrypt", "--benchmark", "--time-limit", 1, *ON_CPU)
        (result,) = run_json(*words)
        assert (result["algo"], result["backend"], result["device"]) == ("scrypt", "cpu", 0)
        assert result["hashes"] > 0
        assert result["hashrate"] * result["seconds"] == pytest.approx(result["hashes"], 5e-8)
        done = run(*words)
        assert re.search(r"Benchmark: [\d.]+ .?H/s\n$", done.stdout)
        assert int(done.stderr) > 0

    def test_the_selftest_passes(self):
        done = run("--selftest", "--backend", "cpu", status=0)
        assert done.stdout.splitlines()[-1] == f"{done.stdout.count('ok   ')} passed, 0 failed"

    @pytest.mark.parametrize("scheme", ["stratum+tcp", "http"])
    def test_retries_run_out_with_status_2(self, scheme):
        url = f" {scheme}://127.0.0.1:{free_port()}\r"
        done = run("-a", "sha256d", "-o", url, "-u", "me", "-r", 1, "-R", 1, *ON_CPU, status=2)
        assert done.stdout.count("...retry after 1 seconds") == 1

    def test_passwords_stay_out_of_the_log_and_the_process_list(self):
        pool = Pool()
        pool.handlers["mining.authorize"] = hang_up_on
        for login in (
            ("-o", f"stratum+tcp://me:s%33cret@{pool.address}"),
            (pool, "-u", "me", "-p", "s3cret"),
            ("-o", f"{pool.url}/", "-O", "me:s3cret"),
        ):
            with Miner("-a", "sha256d", "-P", *ON_CPU, *login) as miner:
                miner.wait_for("Stratum connection failed")
                assert pool.params_of("mining.authorize")[-1] == ["me", "s3cret"]
                assert "cret" not in proc(miner.process.pid, "cmdline") + miner.log
            pool.requests.clear()

    @pytest.mark.skipif(gpus(), reason="there is a GPU")
    def test_without_a_gpu_the_cpu_mines_unless_cuda_was_asked_for(self):
        words = ("-a", "sha256d", "--demo", "--shares-limit", 1)
        done = run(*words)
        assert (done.returncode, done.stdout.count("mining on the CPU")) == (0, 1)
        done = run(*words, "--backend", "cuda", status=1)
        assert "--backend cuda needs a GPU" in done.stderr
        assert run(*words, "-d", 0).returncode == 4


class TestSignals:
    @pytest.mark.parametrize(
        "words, sign, number",
        [
            ("--benchmark -i 31", "started", signal.SIGINT),
            ("--demo", "accepted", signal.SIGTERM),
            (f"--scan {GENESIS} -D", "started", signal.SIGINT),
            ("-o stratum+tcp://127.0.0.1:{silent}", "started", signal.SIGTERM),
            ("-o http://127.0.0.1:{silent}", "started", signal.SIGINT),
            ("-o stratum+tcp://127.0.0.1:{dead}", "retry", signal.SIGINT),
        ],
    )
    def test_from_every_state(self, words, sign, number):
        silent = keep(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        words = ("-a", "scrypt", "-u", "me", *words.format(silent=silent, dead=free_port()).split())
        assert_ends_within_a_second(lambda: Miner(*words, *ON_CPU).wait_for(sign), number)

    def test_with_a_frozen_worker(self):
        def start():
            miner = Miner("-a", "sha256d", "--demo", *ON_CPU).wait_for("accepted")
            os.kill(miner.workers()[0], signal.SIGSTOP)
            return miner

        assert_ends_within_a_second(start)

    def test_workers_do_not_outlive_a_killed_supervisor(self):
        miner = Miner("-a", "sha256d", "--benchmark", *ON_CPU)
        wait_until(miner.workers)
        miner.process.kill()
        assert miner.status() == -signal.SIGKILL
