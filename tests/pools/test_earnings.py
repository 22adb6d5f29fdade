"""Pools on which work would earn nothing, or less than it should."""

import functools
import hashlib
import math
import re
import threading

import pytest
from support.lifetime import scope
from support.miner import ON_CPU, mining, pool_flags, run, run_json
from support.pool import Pool, hang_up_on

# The algorithm, nadir's factor, and those of other pools, from their source.
FACTORS = [
    ("groestl", 256, (1, 4096)),
    ("dmd-gr", 256, (1, 4096)),
    ("x16rv2", 256, (4096,)),
    ("myr-gr", 1, (256, 4096)),
    ("blake", 1, (256,)),
    ("keccak", 128, (256,)),
    ("neoscrypt", 65536, (32,)),
]
FEW = 3


@functools.cache
def rate_of(algo):
    return run_json("-a", algo, "--benchmark", "--time-limit", 1, *ON_CPU)[0]["hashrate"]


class FactorPool(Pool):
    """It wants about `pace` shares a second, and hashes with --hash, which the vectors check."""

    def __init__(self, algo, factor, tells_rating=True, pace=20):
        def by_nadir(header):
            return bytes.fromhex(run("-a", algo, "--hash", header.hex()).stdout)[::-1]

        difficulty = factor * rate_of(algo) / pace / 2**32
        changes = {"hash": by_nadir, "factor": factor, "difficulty": difficulty}
        if algo in ("groestl", "keccak"):
            changes["hash_coinbase"] = lambda data: hashlib.sha256(data).digest()
        self.tells_rating = tells_rating
        super().__init__(**changes)

    def judge(self, share):
        refusal = super().judge(share)
        return refusal if self.tells_rating or not refusal else "Low difficulty share"

    def rejected(self):
        return sum(share.difficulty < self.difficulty for share in self.shares)


class TestDifficultyFactors:
    def settles_on(self, algo, pool):
        """All the work is credited once shares come that only just meet the pool's difficulty."""
        rig = mining(pool, "-a", algo)
        rig.until(lambda: sum(1 <= at.difficulty / pool.difficulty < 2 for at in pool.shares) > 8)
        rig.mines_on(pool, 5)
        assert pool.rejected() <= FEW, rig.log
        assert rig.report()["pools"][0]["difficulty"] == pytest.approx(pool.difficulty, 5e-8, 0)
        rig.finish()
        return rig.log

    @pytest.mark.parametrize("algo, usual, others", FACTORS)
    def test_each_known_factor_is_found_for_a_few_rejects(self, algo, usual, others):
        for factor in (usual, *others):
            with scope():
                log = self.settles_on(algo, FactorPool(algo, factor))
                told = re.findall(rf"factor for {algo} is now (\d+)", log)
                assert told[-1:] == ([] if factor == usual else [str(factor)])

    def test_the_pool_need_not_tell_its_rating(self):
        self.settles_on("groestl", FactorPool("groestl", 1, tells_rating=False))

    def test_a_stray_reject_does_not_leave_the_factor_too_low(self):
        pool = FactorPool("neoscrypt", 65536, pace=500)
        strays = ["Low difficulty share"]
        pool.refusal = lambda _: strays.pop() if strays else None
        assert re.search("(?s)is now 32.*is now 65536", self.settles_on("neoscrypt", pool))

    def test_a_rise_in_difficulty_is_no_answer_to_the_easier_share(self):
        pool = FactorPool("blake", 256)
        pool.difficulty /= 1024

        def raise_it_first(client, request):
            pool.handlers["mining.submit"] = pool.submit
            pool.difficulty *= 1024
            client.notify("mining.set_difficulty", pool.difficulty)
            pool.submit(client, request)

        pool.handlers["mining.submit"] = raise_it_first
        mining(pool, "-a", "blake").wait_for("is now 256")

    @pytest.mark.parametrize("flag", ["-f", "-m"])
    def test_f_and_m_turn_the_search_off(self, flag):
        pool = FactorPool("keccak", 256)
        mining(pool, "-a", "keccak", flag, 1).mines_on(pool, 15)
        assert min(at.difficulty for at in pool.shares) >= 2 * pool.difficulty

    def test_the_search_is_not_repeated_on_the_next_connection(self):
        pool = FactorPool("blake", 1)
        rig = mining(pool, "-a", "blake")
        rig.wait_for("That reject was the trial")
        pool.drop_connections()
        rig.wait_for("interrupted")
        rig.mines_on(pool, 10)
        assert pool.rejected() == 1

    def test_check_pool_reports_the_factor_and_holds_its_rejects_against_nobody(self):
        pool = FactorPool("groestl", 1)
        done = run(*pool_flags(pool, "-a", "groestl", "--check-pool", "--shares-limit", 5))
        assert done.returncode == 0, done.stdout
        assert re.search(r"Factor: +1 by trial", done.stdout)


class TestRefusedShares:
    def test_a_pool_that_has_forgotten_the_login_gets_another(self):
        pool, spare = Pool(), Pool()
        rig = mining(pool, spare)
        for _ in range(3):
            rig.mines_on(pool)
            [forgotten] = pool.clients
            pool.refusal = lambda share, of=forgotten: share.client is of and "unauthorized worker"
            rig.until(lambda of=forgotten: pool.clients and of not in pool.clients)
        rig.mines_on(pool)
        assert (len(pool.times_of("mining.authorize")), spare.arrivals) == (4, 0)

    @pytest.mark.parametrize(
        "reason", ["unauthorized worker", "Invalid share", "low difficulty share"]
    )
    def test_one_that_goes_on_refusing_is_left_and_later_returned_to(self, reason):
        pool, spare = Pool(), Pool()
        rig = mining(pool, spare, "-T", 2, "-R", 3)
        rig.mines_on(pool)
        pool.refusal = lambda _: reason
        rig.mines_on(spare)
        assert len(pool.times_of("mining.authorize")) == 2
        pool.refusal = lambda _: None
        rig.mines_on(pool)

    def test_so_is_one_that_hangs_up_after_a_few_refusals(self):
        pool, spare = Pool(), Pool()
        pool.refusal = lambda _: "Invalid share"

        def refuse_thrice(client, request):
            client.shares = getattr(client, "shares", 0) + 1
            if client.shares <= 3:
                pool.submit(client, request)
            if client.shares == 3:
                threading.Timer(5.5, hang_up_on, (client, request)).start()

        pool.handlers["mining.submit"] = refuse_thrice
        mining(pool, spare).mines_on(spare)

    def test_rejects_among_accepted_shares_cost_no_connection(self):
        pool = Pool()
        pool.refusal = lambda _: len(pool.shares) % 4 and "Invalid share"
        rig = mining(pool, "-T", 3)
        rig.mines_on(pool, 50)
        rig.report_when(lambda report: report["uptime_seconds"] > 7)
        assert pool.arrivals == 1


class TestReports:
    def test_the_log_says_how_long_a_share_will_take(self):
        rig = mining(Pool(difficulty=10**6), "-q")
        rig.wait_for("a share on")
        years = float(re.search(r"takes about (\S+) years", rig.log)[1])
        expected = 10**6 * 2**32 / rig.report()["hashrate"] / (365.25 * 86400)
        assert expected / 3 < years < expected * 3, (years, expected)

    def test_the_error_of_by_shares_weighs_each_share_by_its_difficulty(self):
        pool = Pool()
        easy, hard = pool.difficulty, pool.difficulty * 64
        rig = mining(pool)
        rig.mines_on(pool, 40)
        pool.broadcast("mining.set_difficulty", hard)
        job = pool.announce()
        rig.until(lambda: len(pool.shares_of(job)) >= 2)
        pool.broadcast("mining.set_difficulty", 2**60)
        rig.wait_for(f"difficulty set to {2**60:g}")
        status = rig.report_when(lambda it: it["shares"]["found"] == it["shares"]["accepted"])
        accepted = status["shares"]["accepted"]
        # The job in hand took the harder difficulty too, so the split follows from the total.
        total = status["shares"]["accepted_hashes"] * 0xFFFF / 2**48
        hard_ones = round((total - accepted * easy) / (hard - easy))
        squares = hard_ones * hard**2 + (accepted - hard_ones) * easy**2
        assert hard_ones >= 2
        assert abs(status["by_shares"]["relative_error"] - math.sqrt(squares) / total) < 5e-4
