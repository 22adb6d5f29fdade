"""The chain engine on chains of stages that hashlib has, which then judges."""

import hashlib
import itertools
import json

import pytest
from support.miner import GENESIS, ON_CPU, TEST_MODULES, run

BRANCH_MASK = 0x30


def follow(stages, data):
    for item in stages.split():
        if "|" in item:
            item = item.split("|")[0 if data[0] & BRANCH_MASK else 1]
        orders = list(itertools.permutations(item.split(",")))
        for name in "+".join(orders[int.from_bytes(data[:4], "little") % len(orders)]).split("+"):
            if name == "pad":
                data = data.ljust(64, b"\0")
            elif name.startswith("halves:"):
                data = follow(name[7:], data[:32]) + follow(name[7:], data[32:])
            else:
                data = hashlib.new(name, data).digest()
    return data


def hash_of(stages, nonce):
    header = bytes.fromhex(GENESIS)[:76] + nonce.to_bytes(4, "little")
    return follow(stages, header)[31::-1].hex()


def scan(stages, flags, count, target="0" * 64, known=None, env=None):
    env = {"CHAIN_STAGES": stages, "CHAIN_HEADER": GENESIS[:152] + "0" * 8, **(env or {})}
    env["CHAIN_HASH"] = known or hash_of(stages, 0)
    words = ["--scan", GENESIS, "--first-nonce", 2**32 - count, "--count", count, "--json"]
    return run("-a", TEST_MODULES / "typed_chain.so", *words, "--target", target, *flags, env=env)


class Chains:
    def agrees(self, stages, count, target="1" + "0" * 63, flags=(), env=None):
        done = scan(stages, [*self.flags, *flags], count, target, env=env)
        assert done.returncode == 0, done.stderr
        hashes = {nonce: hash_of(stages, nonce) for nonce in range(2**32 - count, 2**32)}
        lowest = min(hashes, key=hashes.get)
        hits = [nonce for nonce, value in hashes.items() if value <= target]
        expected = {"min_nonce": lowest, "min_hash": hashes[lowest], "hits": hits}
        assert json.loads(done.stdout) == expected

    def test_one_stage(self):
        self.agrees("sha3_256", 1000)

    def test_branches_padding_and_halves(self):
        self.agrees("  sha512 halves:sha3_256|sha512  sha256+sha3_256+pad|sha512+sha512 ", 1000)

    def test_an_order_for_each_nonce(self):
        self.agrees("sha512 sha512,sha256+pad,halves:sha3_256 halves:sha3_256", 1000)


class TestOnCpu(Chains):
    flags = ON_CPU

    def test_references_alone(self):
        self.agrees("sha512 halves:sha3_256|sha256+pad", 500, flags=["--cpu-variant", "scalar"])

    @pytest.mark.parametrize(
        "stages, message",
        [
            ("", "ends with 0 bytes"),
            ("sha512 sha513", "no stage 'sha513'"),
            ("sha512 sha3_256", "sha3_256 cannot take a digest of 64 bytes"),
            ("keep32", "keep32 cannot take a header"),
            ("sha512|sha512", "cannot begin with a branch"),
            ("sha512 sha256|sha512", "'sha512' gives 64 bytes, and the branch before it 32"),
            ("sha512 sha512|sha512|sha512", "needs two branches"),
            ("sha512 " + ",".join(["sha512"] * 5), "shuffles more than 4"),
            ("sha512 " * 129, "more than 128 items"),
            ("sha512+sha512 " * 81, "more than 160 steps"),
        ],
    )
    def test_mistakes_are_named(self, stages, message):
        done = scan(stages, ON_CPU, 1, known="0" * 64)
        assert done.returncode != 0
        assert message in done.stderr


@pytest.mark.gpu
class TestOnCuda(Chains):
    flags = ("--backend", "cuda", "-d", "0")

    @pytest.mark.parametrize("target", ["01", "08"])
    def test_a_batch_larger_than_the_slots_with_few_and_with_too_many_hits(self, target):
        self.agrees("sha3_256", 70001, target + "0" * 62, ["-i", 17], {"GPUSIM_SMS": 1})
