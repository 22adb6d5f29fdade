"""--hash and --scan, which run on the same workers as mining does."""

import contextlib
import os
import pty
import re

import pytest
from support.miner import GENESIS, TEST_MODULES, rows, run, run_json
from support.pool import sha256d

EVERYTHING = 2**256 - 1


def scan(algo, header, first, count, target, *flags, env=None):
    words = ["-a", algo, "--scan", header, "--first-nonce", first, "--count", count]
    (result,) = run_json(*words, "--target", f"{target:064x}", *flags, env=env)
    return result


def expected(hash_of, first, count, target):
    hashes = {nonce: hash_of(nonce) for nonce in range(first, first + count)}
    lowest = min(hashes, key=hashes.get)
    hits = [nonce for nonce, value in hashes.items() if value <= target]
    return {"min_nonce": lowest, "min_hash": f"{hashes[lowest]:064x}", "hits": hits}


def genesis_hash(nonce):
    header = bytes.fromhex(GENESIS)[:76] + nonce.to_bytes(4, "little")
    return int.from_bytes(sha256d(header), "little")


def tying_hash(nonce):
    """tests/algos/ties.c with a salt of 0xa5."""
    product = (nonce ^ 0xA5) * 0x9E3779B97F4A7C15 % 2**64
    mixed = product ^ product >> 29
    return ((mixed & 0xFF) << 56 | 1) << 192 | mixed


class OnAnyDevice:
    def test_vector_rows(self):
        for row in rows("scans.tsv")[:: self.step]:
            algo, header, first, count, target, nonce, lowest, hits = row
            hits = [] if hits == "-" else [int(hit) for hit in hits.split(",")]
            found = scan(algo, header, first, count, int(target, 16), *self.flags)
            assert found == {"min_nonce": int(nonce), "min_hash": lowest, "hits": hits}

    def test_each_nonce_comes_once_up_to_the_last(self):
        case = (2**32 - 70001, 70001, EVERYTHING)
        wanted = expected(genesis_hash, *case)
        for intensity in ("0", "8", "16.5"):
            found = scan("sha256d", GENESIS, *case, *self.flags, "-i", intensity)
            assert found == wanted

    def test_ties_are_settled_by_the_whole_hash_across_2_to_the_32(self):
        header = "00" * 8 + "a5" + "00" * 7
        for target in (0, 1 << 192 | 1 << 63):
            case = (2**32 - 9000, 20011, target)
            found = scan(TEST_MODULES / "ties.so", header, *case, *self.flags)
            assert found == expected(tying_hash, *case)


class TestOnCpu(OnAnyDevice):
    flags = ("--backend", "cpu", "-t", "3")
    step = 1

    def test_hash_rows(self):
        for algo, header, wanted, _ in rows("headers.tsv"):
            assert run("-a", algo, "--hash", header).stdout == wanted + "\n"

    def test_a_header_may_be_pasted_with_capitals_spaces_and_0x(self):
        pasted = f" 0x{GENESIS[:80].upper()}\r\n{GENESIS[80:]} "
        assert run_json("-a", "sha256d", "--hash", pasted) == [{"hash": rows("headers.tsv")[0][2]}]

    def test_the_genesis_nonce_is_found_from_the_headers_own_bits(self):
        blank = GENESIS[:-8] + "00000000"
        words = ("--first-nonce", "0x7c2b0000", "--count", 100000, *self.flags)
        (result,) = run_json("-a", "sha256d", "--scan", blank, *words)
        assert result["hits"] == [2083236893]

    def test_progress_shows_on_a_terminal_only(self):
        words = ["-a", "sha256d", "--scan", GENESIS, "--count", "100000", *self.flags]
        assert run(*words).stderr == ""
        terminal, its_end = pty.openpty()
        run(*words, stderr=its_end, status=0)
        os.close(its_end)
        with contextlib.closing(os.fdopen(terminal, "rb", 0)) as screen:
            assert re.search(r"\d% at .*H/s, 0 hits", screen.read(4096).decode())


@pytest.mark.gpu
class TestOnCuda(OnAnyDevice):
    flags = ("-d", "0,0")
    step = 7  # test_programs has every row on CUDA

    @pytest.mark.simulator
    def test_three_cards_with_different_batch_sizes_share_a_range(self):
        case = (123, 90001, EVERYTHING // 3)
        flags = ("--backend", "cuda", "-i", "8,10.7,9")
        found = scan("sha256d", GENESIS, *case, *flags, env={"GPUSIM_DEVICES": 3})
        assert found == expected(genesis_hash, *case)
