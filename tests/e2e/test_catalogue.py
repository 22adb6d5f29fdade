"""Every algorithm of algorithms.tsv, on a pool that builds headers and targets from that file."""

import hashlib
import random
from fractions import Fraction

import pytest
from support.miner import pool_flags, rows, run, run_json
from support.pool import DIFFICULTY_1, Pool, agree, swap_words

SHARES = 24  # so that all of them lie under half the target once in 2^24 runs
TARGET = 2**256 // 64
SIZES = {
    "previous": 32, "roots": 64, "first": 120, "last": 30, "branch1": 32, "branch2": 32,
    "version": 4, "bits": 4, "time": 4, "extranonce1": 4,
}  # fmt: skip


def digest(name, data):
    if name in ("sha256d", "sha3d"):
        once = {"sha256d": hashlib.sha256, "sha3d": hashlib.sha3_256}[name]
        return once(once(data).digest()).digest()
    return hashlib.new(name, data).digest()


class Job:
    def __init__(self, algo, merkle, roots_bytes):
        seeded = random.Random(algo)
        vars(self).update({name: seeded.randbytes(size) for name, size in SIZES.items()})
        self.algo, self.merkle, self.roots = algo, merkle.split("+"), self.roots[:roots_bytes]
        if algo == "sia":
            self.first = self.first[:32]

    def params(self, clean):
        roots = [self.roots.hex()] if self.roots else []
        coinbase = [self.first.hex(), self.last.hex(), [self.branch1.hex(), self.branch2.hex()]]
        numbers = [self.version.hex(), self.bits.hex(), self.time.hex()]
        return ["job", self.previous.hex(), *roots, *coinbase, *numbers, clean]

    def header(self, extranonce2, time, nonce):
        if self.algo == "sia":
            parent = swap_words(self.previous)[::-1]
            whole_nonce = self.extranonce1[:2] + extranonce2 + nonce
            return parent + whole_nonce[::-1] + time[::-1] + bytes(4) + self.first
        if self.algo == "decred":
            assert extranonce2 == self.extranonce1
            middle = self.first[:100] + time[::-1] + nonce[::-1] + extranonce2.ljust(32, b"\0")
            return self.version + swap_words(self.previous) + middle + self.last[-4:]
        root = digest(self.merkle[0], self.first + self.extranonce1 + extranonce2 + self.last)
        for branch in self.branch1, self.branch2:
            root = digest(self.merkle[-1], root + branch)
        start = swap_words(self.version + self.previous) + root
        end = swap_words(time + self.bits + nonce)
        if self.algo == "lbry":
            return start + swap_words(self.roots) + end
        if self.algo == "zr5":  # whose hash begins by finding these two bytes
            start = start[:2] + bytes(2) + start[4:]
        return start + end + swap_words(self.roots)


def mine(job, factor):
    pool = Pool(difficulty=float(Fraction(DIFFICULTY_1 * factor, TARGET)))
    pool.job, subscription = job, [[], job.extranonce1.hex(), 4]
    pool.handlers["mining.subscribe"] = lambda client, request: client.answer(request, subscription)
    pool.handlers["mining.submit"] = agree
    words = pool_flags(pool, "-a", job.algo, "-r", 0, "-i", 8, "-f", 1)
    run(*words, "--shares-limit", SHARES, status=0)
    shares = pool.params_of("mining.submit")[:SHARES]
    return [job.header(*map(bytes.fromhex, params[2:])) for params in shares]


class TestCatalogue:
    @pytest.mark.parametrize("row", rows("algorithms.tsv"), ids=lambda row: row[0])
    def test_shares_meet_the_pools_target_and_no_harder_one(self, row):
        algo, _, _, _, factor, merkle, *_ = row
        for roots_bytes in {"lbry": [32], "phi2": [0, 64]}.get(algo, [0]):
            headers = mine(Job(algo, merkle.split()[0], roots_bytes), int(factor))
            assert len(set(headers)) == SHARES
            hashes = [int(run("-a", algo, "--hash", header.hex()).stdout, 16) for header in headers]
            assert TARGET // 2 < max(hashes) <= TARGET

    def test_each_alias_names_the_same_hash(self):
        first_rows = {row[0]: row for row in reversed(rows("headers.tsv"))}
        for algo, aliases, *_ in rows("algorithms.tsv"):
            _, header, wanted, _ = first_rows[algo]
            for alias in set(aliases.split()) - {"-"}:
                assert run("-a", alias, "--hash", header).stdout == wanted + "\n"

    def test_each_has_both_back_ends_where_sha256d_has(self):
        backends = {algo["name"]: algo["backends"] for algo in run_json("--list-algos")}
        for algo, *_ in rows("algorithms.tsv"):
            assert backends.get(algo) == backends["sha256d"], algo

    @pytest.mark.parametrize("typed", ["cryptonight", "Equihash", "scrypt-jane:10", "heavy"])
    def test_what_only_ccminer_has_is_called_so(self, typed):
        done = run("-a", typed, "--benchmark", status=1)
        assert f"'{typed}': ccminer has it, and nadir does not" in done.stderr
