"""Tests that build the light caches of recent epochs, at seconds each: `make check-dag-slow`."""

import os
import subprocess

import pytest
from support.miner import run_json

from dag.answers import ANSWERS, INSPECT, full, inspect


@pytest.mark.slow
class TestLargeEpochs:
    def test_sizes_of_firos_last_epoch(self):
        sizes = inspect(full("firopow"), "epoch", 1_435_000).split("\t")[2:4]
        assert sizes == ["101973824", "7063207808"]

    def test_memory_stays_within_two_caches(self):
        heights = [str(7500 * epoch) for epoch in (624, 623, 622, 621)]
        command = [INSPECT, full("kawpow"), "cpu", "1", *heights]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        assert usage.ru_maxrss * 1024 < 2 * 98_565_568 + 20e6

    @pytest.mark.gpu
    @pytest.mark.parametrize("algo", ["kawpow", "etchash"])
    def test_kernels_reach_past_4_gib(self, algo):
        row = [row for row in ANSWERS if row.algo == algo][-1]
        nonce = int(row.nonce, 16)
        (found,) = run_json(
            *("-a", algo, "--backend", "cuda", "--scan", row.header, "--height", row.height),
            *("--first-nonce", nonce, "--count", 1, "--target", row.hash),
            env={"GPUSIM_MEMORY_MB": 8192},
        )
        assert found == {"min_nonce": nonce, "min_hash": row.hash, "hits": [nonce]}
