"""Every algorithm of algorithms.tsv, on a pool that builds headers and targets from that file."""

import contextlib
import hashlib
import json
import random
import threading
import unittest
from fractions import Fraction
from socketserver import StreamRequestHandler, TCPServer

from .rig import ON_CPU, rows, run, run_json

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


def words_of(data):
    return [data[at : at + 4] for at in range(0, len(data), 4)]


def swapped(data):
    return b"".join(word[::-1] for word in words_of(data))


class Job:
    def __init__(self, algo, merkle, roots_bytes):
        seeded = random.Random(algo)
        vars(self).update({name: seeded.randbytes(size) for name, size in SIZES.items()})
        self.algo, self.merkle, self.roots = algo, merkle.split("+"), self.roots[:roots_bytes]
        if algo == "sia":
            self.first = self.first[:32]

    def notify(self):
        roots = [self.roots.hex()] if self.roots else []
        coinbase = [self.first.hex(), self.last.hex(), [self.branch1.hex(), self.branch2.hex()]]
        numbers = [self.version.hex(), self.bits.hex(), self.time.hex()]
        return ["job", self.previous.hex(), *roots, *coinbase, *numbers, True]

    def header(self, extranonce2, time, nonce):
        if self.algo == "sia":
            parent = b"".join(reversed(words_of(self.previous)))
            whole_nonce = self.extranonce1[:2] + extranonce2 + nonce
            return parent + whole_nonce[::-1] + time[::-1] + bytes(4) + self.first
        if self.algo == "decred":
            assert extranonce2 == self.extranonce1
            middle = self.first[:100] + time[::-1] + nonce[::-1] + extranonce2.ljust(32, b"\0")
            return self.version + swapped(self.previous) + middle + self.last[-4:]
        root = digest(self.merkle[0], self.first + self.extranonce1 + extranonce2 + self.last)
        for branch in self.branch1, self.branch2:
            root = digest(self.merkle[-1], root + branch)
        start, end = swapped(self.version + self.previous) + root, swapped(time + self.bits + nonce)
        if self.algo == "lbry":
            return start + swapped(self.roots) + end
        if self.algo == "zr5":  # whose hash begins by finding these two bytes
            start = start[:2] + bytes(2) + start[4:]
        return start + end + swapped(self.roots)


class Connection(StreamRequestHandler):
    def send(self, **message):
        self.wfile.write(json.dumps(message).encode() + b"\n")

    def handle(self):
        pool = self.server
        with contextlib.suppress(ConnectionError):
            for request in (json.loads(line) for line in self.rfile if line.endswith(b"\n")):
                method = request["method"]
                results = {"mining.subscribe": [[], pool.job.extranonce1.hex(), 4]}
                self.send(id=request["id"], result=results.get(method, True), error=None)
                if method == "mining.authorize":
                    self.send(id=None, method="mining.set_difficulty", params=[pool.difficulty])
                    self.send(id=None, method="mining.notify", params=pool.job.notify())
                elif method == "mining.submit":
                    pool.headers.append(pool.job.header(*map(bytes.fromhex, request["params"][2:])))


def mine(job, factor):
    with TCPServer(("127.0.0.1", 0), Connection) as pool:
        pool.job, pool.headers = job, []
        pool.difficulty = float(Fraction(0xFFFF * 2**208 * factor, TARGET))
        serving = threading.Thread(target=pool.handle_request, daemon=True)
        serving.start()
        url = f"stratum+tcp://127.0.0.1:{pool.server_address[1]}"
        done = run("-a", job.algo, "-o", url, "-u", "me", "-r", 0, "-b", 0, "-i", 8, *ON_CPU,
                   "-f", 1, "--shares-limit", SHARES)  # fmt: skip
        assert done.returncode == 0, done.stdout + done.stderr
        serving.join()
        return pool.headers[:SHARES]


class Catalogue(unittest.TestCase):
    def test_shares_meet_the_pools_target_and_no_harder_one(self):
        roots = {"lbry": [32], "phi2": [0, 64]}
        for algo, _, _, _, factor, merkle, *_ in rows("algorithms.tsv"):
            for roots_bytes in roots.get(algo, [0]):
                with self.subTest(algo, roots_bytes=roots_bytes):
                    headers = mine(Job(algo, merkle.split()[0], roots_bytes), int(factor))
                    self.assertEqual(len(set(headers)), SHARES)
                    hashes = [int(run("-a", algo, "--hash", h.hex()).stdout, 16) for h in headers]
                    self.assertTrue(TARGET // 2 < max(hashes) <= TARGET)

    def test_each_alias_names_the_same_hash(self):
        first_rows = {row[0]: row for row in reversed(rows("headers.tsv"))}
        for algo, aliases, *_ in rows("algorithms.tsv"):
            _, header, wanted, _ = first_rows[algo]
            for alias in set(aliases.split()) - {"-"}:
                with self.subTest(alias):
                    self.assertEqual(run("-a", alias, "--hash", header).stdout, wanted + "\n")

    def test_each_has_both_back_ends_where_sha256d_has(self):
        backends = {algo["name"]: algo["backends"] for algo in run_json("--list-algos")}
        for algo, *_ in rows("algorithms.tsv"):
            self.assertEqual(backends.get(algo), backends["sha256d"], algo)

    def test_what_only_ccminer_has_is_called_so(self):
        for typed in "cryptonight", "Equihash", "scrypt-jane:10", "heavy":
            done = run("-a", typed, "--benchmark")
            self.assertEqual(done.returncode, 1)
            self.assertIn(f"'{typed}': ccminer has it, and nadir does not", done.stderr)
