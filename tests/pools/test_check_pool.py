"""--check-pool, and what it says."""

import json
import re

import pytest
from support.miner import pool_flags, run
from support.node import RpcError, bitcoin_node, in_turn
from support.pool import Pool, agree, ignore, refuse_with

UNITS = {"": 1, "k": 1e3, "M": 1e6, "G": 1e9}


class TestCheckPool:
    def check(self, status, *words):
        """Returns what was said of each pool, by label."""
        done = run(*pool_flags(*words, "--check-pool"), status=status)
        reports = re.split(r"(?m)^(?=Pool:)", done.stdout)[1:]
        return [dict(re.findall(r"([\w ]+): +(.*)", report)) for report in reports]

    def test_a_sound_pool(self):
        pool = Pool(mask=0x6000)
        [said] = self.check(0, pool, "--shares-limit", 5)
        assert said["Pool"] == f"{pool.url} (sha256d)"
        assert said["Dialect"] == "Stratum V1, with version rolling"
        assert said["Login"] == "accepted"
        assert re.search(r"^\d+\.\d ms$", said["Latency"])
        assert said["Difficulty"] == f"{pool.difficulty:g}"
        assert re.search(r"^\d+ accepted, 0 rejected$", said["Shares"])
        assert said["Result"] == "the pool works"

    def test_with_json_each_pool_is_one_object(self):
        sound, dead = Pool(), Pool(up=False)
        done = run(*pool_flags(sound, dead, "--shares-limit", 2, "--check-pool", "--json"))
        first, second = map(json.loads, done.stdout.splitlines())
        assert (first["url"], first["algo"], first["works"]) == (sound.url, "sha256d", True)
        assert first["findings"]["Login"] == "accepted"
        assert (second["works"], done.returncode) == (False, 1)
        assert "Failure" in second["findings"]

    def test_the_time_to_a_share_follows_from_difficulty_factor_and_rate(self):
        pool = Pool("scrypt", difficulty=2**46)
        [said] = self.check(0, pool, "-a", "scrypt", "--time-limit", 1)
        pattern = r"every (\S+) years at this rig's (\S+) (.?)H/s"
        years, rate, prefix = re.search(pattern, said["Next share"]).groups()
        hashes = float(years) * 365.25 * 86400 * float(rate) * UNITS[prefix]
        assert hashes / (2**46 / 65536 * 2**32) == pytest.approx(1, abs=0.02)
        assert "none in this time" in said["Shares"]

    def test_a_dead_pool_a_refused_login_and_a_pool_without_jobs(self):
        dead, strict, idle = Pool(up=False), Pool(), Pool()
        strict.handlers["mining.authorize"] = refuse_with("bad wallet\x1b[2J")
        idle.handlers["mining.authorize"] = agree
        reports = self.check(1, dead, strict, idle, "-T", 3)
        logins = [said["Login"] for said in reports]
        assert logins == ["not reached", "refused; check -u and -p", "accepted"]
        for said, cause in zip(reports, ("connect", "bad wallet?[2J", "timed out"), strict=True):
            assert cause in said["Failure"]
            assert "does not work" in said["Result"]

    @pytest.mark.parametrize(
        "changes, cause",
        [
            ({"factor": 1 / 256}, "Give -m 256"),
            ({"algo": "scrypt", "factor": 1}, "algorithm is not sha256d"),
            ({"refusal": lambda _: "Duplicate share"}, "the same work"),
            ({"refusal": lambda _: "Job not found"}, "after their jobs have ended"),
        ],
    )
    def test_rejects_get_a_likely_cause(self, changes, cause):
        pool = Pool(difficulty=2**-15, **changes)
        [said] = self.check(1, pool, "--time-limit", 100)
        assert cause in said["Likely cause"]

    def test_a_pool_that_answers_no_share(self):
        pool = Pool(difficulty=2**-17)
        pool.handlers["mining.submit"] = ignore
        [said] = self.check(1, pool, "--time-limit", 3)
        assert "answers no share" in said["Likely cause"]

    def test_pools_and_nodes_together(self):
        node, pool, unused = bitcoin_node(), Pool("scrypt"), Pool()
        words = (node, pool, "--pool-algo", "scrypt", unused, "--pool-disabled", 1)
        reports = self.check(0, *words, "--coinbase-addr", "A", "--shares-limit", 2)
        assert [said["Dialect"] for said in reports] == ["getblocktemplate", "Stratum V1"]
        assert unused.arrivals == 0

    def test_a_node_that_is_not_ready_or_refuses_the_login(self):
        syncing = bitcoin_node(in_turn(RpcError(-10, "still syncing")))
        locked = bitcoin_node(login="rpc:word")
        first, second = self.check(1, syncing, locked, "--coinbase-addr", "A", "-T", 2)
        assert "still syncing" in first["Failure"]
        assert "refused" in second["Login"]
