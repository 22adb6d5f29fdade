"""Pools on which work would earn nothing, or less than it should."""

import functools
import hashlib
import math
import re
import threading
import time

from e2e.rig import ON_CPU, run, run_json

from .pool import Pool
from .rig import PoolTest, flags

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

    def judge(self, client, request):
        refusal = super().judge(client, request)
        return refusal if self.tells_rating or not refusal else "Low difficulty share"

    def rejected(self):
        return sum(share.difficulty < self.difficulty for share in self.shares)


class DifficultyFactors(PoolTest):
    def settles_on(self, algo, pool):
        """All the work is credited once shares come that only just meet the pool's difficulty."""
        rig = self.rig(pool, "-a", algo)
        rig.until(lambda: sum(1 <= at.difficulty / pool.difficulty < 2 for at in pool.shares) > 8)
        rig.mines_on(pool, 5)
        self.assertLessEqual(pool.rejected(), FEW, rig.log)
        self.assertAlmostEqual(rig.standing()["pools"][0]["difficulty"] / pool.difficulty, 1)
        rig.finish()
        return rig.log

    def test_each_known_factor_is_found_for_a_few_rejects(self):
        for algo, usual, others in FACTORS:
            for factor in (usual, *others):
                with self.case((algo, factor)):
                    log = self.settles_on(algo, self.keep(FactorPool(algo, factor)))
                    told = re.findall(rf"factor for {algo} is now (\d+)", log)
                    self.assertEqual(told[-1:], [] if factor == usual else [str(factor)])

    def test_the_pool_need_not_tell_its_rating(self):
        self.settles_on("groestl", self.keep(FactorPool("groestl", 1, tells_rating=False)))

    def test_a_stray_reject_does_not_leave_the_factor_too_low(self):
        pool = self.keep(FactorPool("neoscrypt", 65536, pace=500))
        strays = ["Low difficulty share"]
        pool.refusal = lambda _: strays.pop() if strays else None
        self.assertRegex(self.settles_on("neoscrypt", pool), "(?s)is now 32.*is now 65536")

    def test_a_rise_in_difficulty_is_no_answer_to_the_easier_share(self):
        pool = self.keep(FactorPool("blake", 256))
        pool.difficulty /= 1024

        def raise_it_first(client, request):
            pool.handlers["mining.submit"] = pool.submit
            pool.difficulty *= 1024
            client.notify("mining.set_difficulty", pool.difficulty)
            pool.submit(client, request)

        pool.handlers["mining.submit"] = raise_it_first
        self.rig(pool, "-a", "blake").wait_for("is now 256")

    def test_f_and_m_turn_the_search_off(self):
        for flag in ("-f", "-m"):
            with self.case(flag):
                pool = self.keep(FactorPool("keccak", 256))
                self.rig(pool, "-a", "keccak", flag, 1).mines_on(pool, 15)
                self.assertGreaterEqual(
                    min(at.difficulty for at in pool.shares), 2 * pool.difficulty
                )

    def test_the_search_is_not_repeated_on_the_next_connection(self):
        pool = self.keep(FactorPool("blake", 1))
        rig = self.rig(pool, "-a", "blake")
        rig.wait_for("That reject was the trial")
        pool.drop_connections()
        rig.wait_for("interrupted")
        rig.mines_on(pool, 10)
        self.assertEqual(pool.rejected(), 1)

    def test_check_pool_reports_the_factor_and_holds_its_rejects_against_nobody(self):
        pool = self.keep(FactorPool("groestl", 1))
        done = run(*flags(pool, "-a", "groestl", "--check-pool", "--shares-limit", 5))
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, r"Factor: +1 by trial")


class RefusedShares(PoolTest):
    def test_a_pool_that_has_forgotten_the_login_gets_another(self):
        pool, spare = self.pool(), self.pool()
        rig = self.rig(pool, spare)
        for _ in range(3):
            rig.mines_on(pool)
            [forgotten] = pool.clients
            pool.refusal = lambda share, of=forgotten: share.client is of and "unauthorized worker"
            rig.until(lambda of=forgotten: pool.clients and of not in pool.clients)
        rig.mines_on(pool)
        self.assertEqual((len(pool.times_of("mining.authorize")), spare.arrivals), (4, 0))

    def test_one_that_goes_on_refusing_is_left_and_later_returned_to(self):
        for reason in ("unauthorized worker", "Invalid share", "low difficulty share"):
            with self.case(reason):
                pool, spare = self.pool(), self.pool()
                rig = self.rig(pool, spare, "-T", 2, "-R", 3)
                rig.mines_on(pool)
                pool.refusal = lambda _, reason=reason: reason
                rig.mines_on(spare)
                self.assertEqual(len(pool.times_of("mining.authorize")), 2)
                pool.refusal = lambda _: None
                rig.mines_on(pool)

    def test_so_is_one_that_hangs_up_after_a_few_refusals(self):
        pool, spare = self.pool(), self.pool()
        pool.refusal = lambda _: "Invalid share"

        def refuse_thrice(client, request):
            client.shares = getattr(client, "shares", 0) + 1
            if client.shares <= 3:
                pool.submit(client, request)
            if client.shares == 3:
                threading.Timer(5.5, client.hang_up).start()

        pool.handlers["mining.submit"] = refuse_thrice
        self.rig(pool, spare).mines_on(spare)

    def test_rejects_among_accepted_shares_cost_no_connection(self):
        pool = self.pool()
        pool.refusal = lambda _: len(pool.shares) % 4 and "Invalid share"
        self.rig(pool, "-T", 1).mines_on(pool, 50)
        self.assertEqual(pool.arrivals, 1)


class Reports(PoolTest):
    def test_the_log_says_how_long_a_share_will_take(self):
        rig = self.rig(self.pool(difficulty=10**6), "-q")
        rig.wait_for("a share on")
        years = float(re.search(r"takes about (\S+) years", rig.log)[1])
        expected = 10**6 * 2**32 / rig.standing()["hashrate"] / (365.25 * 86400)
        self.assertTrue(expected / 3 < years < expected * 3, (years, expected))

    def test_the_error_of_by_shares_weighs_each_share_by_its_difficulty(self):
        pool = self.pool()
        easy, hard = pool.difficulty, pool.difficulty * 64
        rig = self.rig(pool)
        rig.mines_on(pool, 40)
        pool.broadcast("mining.set_difficulty", hard)
        job = pool.announce()
        rig.until(lambda: len(pool.shares_of(job)) >= 2)
        pool.broadcast("mining.set_difficulty", 2**60)
        time.sleep(0.5)
        status = rig.standing()
        # The job in hand took the harder difficulty too, so the split follows from the total.
        total = status["shares"]["accepted_hashes"] * 0xFFFF / 2**48
        hard_ones = round((total - pool.accepted * easy) / (hard - easy))
        squares = hard_ones * hard**2 + (pool.accepted - hard_ones) * easy**2
        self.assertGreaterEqual(hard_ones, 2)
        self.assertAlmostEqual(status["by_shares"]["relative_error"], math.sqrt(squares) / total, 3)
