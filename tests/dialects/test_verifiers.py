"""Other people's implementations judge what pools and nodes got from the full-size modules.
NADIR_VERIFIERS names the folder that verifiers/install filled."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support.dag import leave_unjudged, mine, one_in
from support.dag_nodes import EthereumNode, RavencoinNode
from support.dag_pools import EthereumStratumPool, EthProxyPool, KawPowPool, tour
from support.miner import rows

FOLDER = os.environ.get("NADIR_VERIFIERS")
SCRIPT = Path(__file__).resolve().parent / "verifiers" / "hash.js"
SHARES_PER_JOB = 3
# EthereumStratum's shares have no mix hash, so a wrong one shows only by missing the target.
EASY = {"kawpow": one_in(3), "ethash": one_in(8), "etchash": one_in(8)}

# The Ethash package is told the sizes, which are those of other implementations.
SIZES = {
    (algo, seed): {"cacheBytes": int(cache), "datasetBytes": int(dataset)}
    for algo, _, _, seed, cache, dataset, *_ in rows("dag-epochs.tsv")
}


def sample(pool):
    return [share for job in pool.jobs for share in pool.shares_of(job)[:SHARES_PER_JOB]]


def shares_of_a_tour(kind, algo, prefix):
    with kind(algo, prefix, leave_unjudged) as pool, mine(algo, pool.url, small=False) as miner:
        tour(pool, miner, EASY[algo])
    return sample(pool)


def blocks(kind, algo, height):
    node = kind(algo, height, EASY[algo], leave_unjudged)
    mine(algo, node.url, "--shares-limit", 2, small=False).ends_with(0)
    return node.blocks


def question(share):
    job = share.job
    fields = {"algo": job.algo, "height": job.height, "header": job.header, "seed": job.seed}
    return {**fields, "nonce": share.nonce, **SIZES[job.algo, job.seed]}


@pytest.mark.skipif(not FOLDER, reason="NADIR_VERIFIERS is not set")
class TestVerifiers:
    def agree(self, shares, count):
        assert len(shares) == count
        questions = json.dumps([question(share) for share in shares])
        answers = subprocess.check_output(["node", SCRIPT, FOLDER], input=questions, text=True)
        for share, answer in zip(shares, json.loads(answers), strict=True):
            assert int(answer["hash"], 16) <= share.job.target, share
            assert share.mix in (None, answer["mix"]), share

    def test_kawpow(self):
        shares = shares_of_a_tour(KawPowPool, "kawpow", "88a2")
        self.agree(shares + blocks(RavencoinNode, "kawpow", 2), 14)

    def test_ethash(self):
        shares = shares_of_a_tour(EthereumStratumPool, "ethash", "4f29")
        shares += shares_of_a_tour(EthProxyPool, "ethash", "")
        self.agree(shares + blocks(EthereumNode, "ethash", 2), 26)

    def test_etchash_in_the_second_half_of_a_long_epoch(self):
        shares = []
        for kind, prefix in ((EthereumStratumPool, "4f29"), (EthProxyPool, "")):
            pool = kind("etchash", prefix, leave_unjudged)
            with mine("etchash", pool.url, small=False) as miner:
                pool.wait_for_shares(miner, pool.announce(11_730_000, EASY["etchash"]))
            shares += sample(pool)
        self.agree(shares, 6)
