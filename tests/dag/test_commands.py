"""The commands, with an algorithm that has epochs."""

import re

import pytest
from support.miner import GENESIS, ON_CPU, Miner, assert_ends_within_a_second, refusal, run

from dag.answers import ALGOS, ANSWERS, INSPECT, hash_of, small

HEADER = "5a" * 32


def answer_at(algo, height):
    return next(row for row in ANSWERS if (row.algo, row.height) == (algo, str(height)))


class TestCommands:
    def test_bad_input_is_refused_in_one_line(self):
        hashing = ("--hash", HEADER, "--height", 1, "--nonce")
        for reason, words in (
            ("needs --height", ("--hash", HEADER, "--nonce", 1)),
            ("needs --nonce", ("--hash", HEADER, "--height", 1)),
            ("needs --height", ("--scan", HEADER, "--count", 1, "--target", "f" * 64)),
            ("give --target", ("--scan", HEADER, "--count", 1, "--height", 1)),
            ("needs 64 hex digits", ("--hash", GENESIS, "--height", 1, "--nonce", 1)),
            ("1 to 16 hex digits", (*hashing, "1" * 17)),
            ("1 to 16 hex digits", (*hashing, "0x")),
            ("1 to 16 hex digits", (*hashing, "-1")),
            ("above 15359999", ("--hash", HEADER, "--height", 15_360_000, "--nonce", 1)),
            ("above 15359999", ("--benchmark", "--height", 2**64 - 1)),
            ("above 15359999", ("--demo", "--height", 2**32)),
        ):
            assert re.search(rf"\Anadir: .*{reason}.*\n\Z", refusal("-a", "kawpow", *words))

    def test_the_engine_refuses_an_absurd_height_itself(self):
        done = run(small("kawpow"), "cpu", 1, 2**60, program=INSPECT)
        assert "is above the limit" in done.stderr

    def test_scan_finds_a_real_block(self):
        row = answer_at("ethash", 1)
        nonce = int(row.nonce, 16)
        done = run(
            *("-a", "ethash", *ON_CPU, "--scan", row.header, "--height", 1, "--json"),
            *("--first-nonce", nonce - 5, "--count", 9, "--target", row.hash),
        )
        assert (
            done.stdout
            == f'{{"min_nonce": {nonce}, "min_hash": "{row.hash}", "hits": [{nonce}]}}\n'
        )

    def test_scan_reaches_the_last_nonce(self):
        hashes = {
            nonce: hash_of(small("kawpow"), HEADER, 7, f"{nonce:x}")["hash"]
            for nonce in range(2**64 - 6, 2**64)
        }
        target = sorted(hashes.values())[2]
        hits = [str(nonce) for nonce in hashes if hashes[nonce] <= target]
        done = run(
            *("-a", small("kawpow"), *ON_CPU, "--scan", HEADER, "--height", 7),
            *("--first-nonce", min(hashes), "--target", target),
        )
        assert done.stdout.splitlines()[1:] == ["hits: 3", *hits]

    @pytest.mark.parametrize("algo", ALGOS)
    def test_demo_says_once_that_the_cpu_is_slow(self, algo):
        done = run("-a", small(algo), "--demo", "--backend", "cpu", "-t", 3, "--shares-limit", 1)
        assert "accepted: 1/1" in done.stdout
        assert done.stdout.count("which is slow") == 1

    def heights_of_benchmark(self, count, *words):
        with Miner("-a", small("kawpow"), "--benchmark", *ON_CPU, "-D", *words) as miner:
            miner.wait_for("at height", count)
        assert "does not validate" not in miner.log
        return [int(height) for height in re.findall(r"at height (\d+)", miner.log)[:count]]

    def test_benchmark_walks_on_from_todays_height(self):
        assert self.heights_of_benchmark(2) == [4_685_001, 4_685_002]

    def test_benchmark_stays_in_its_epoch(self):
        assert self.heights_of_benchmark(2, "--height", 7498) == [7499, 7498]

    def test_a_signal_ends_the_building_of_a_cache(self):
        words = ("-a", "ethash", "--benchmark", *ON_CPU)
        assert_ends_within_a_second(lambda: Miner(*words).wait_for("which is slow"))
