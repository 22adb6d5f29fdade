"""Stratum V1 as pools really speak it."""

import re

import pytest
from support.lifetime import scope
from support.miner import INSTANT, mining
from support.pool import FIRST_TIME, Pool, hang_up_on, ignore


def unknown(client, request):
    client.answer(request, None, [20, "Not supported", None])


class TestHandshakes:
    def test_fault_7_extranonce2_has_the_pools_size_and_subscriptions_any_order(self):
        notify, difficulty = ["mining.notify", "s1"], ["mining.set_difficulty", "s2"]
        for size, subscriptions in ((3, [notify, difficulty]), (5, notify), (8, [difficulty])):
            with scope():
                pool = Pool(extranonce2_bytes=size, subscriptions=subscriptions)
                rig = mining(pool)
                rig.mines_on(pool)
                assert len(pool.shares[0].extranonce2) == 2 * size
                assert rig.finish()["rejected"] == 0

    @pytest.mark.parametrize("method", ["mining.extranonce.subscribe", "mining.configure"])
    @pytest.mark.parametrize("handler", [unknown, ignore, hang_up_on])
    def test_fault_8_optional_requests_may_get_an_error_silence_or_a_hang_up(self, method, handler):
        pool = Pool()
        pool.handlers[method] = handler
        mining(pool, "-r", 0).mines_on(pool)
        assert len(pool.times_of(method)) == 1

    def test_a_pool_that_falls_silent_after_mining_configure_is_greeted_without(self):
        pool, choked = Pool(), []
        pool.handlers["mining.configure"] = lambda client, _: choked.append(client)
        pool.handlers["mining.subscribe"] = lambda client, request: (
            client in choked or pool.subscribe(client, request)
        )
        mining(pool, "-r", 0).mines_on(pool)
        assert len(choked) == 1

    def test_flags_leave_the_optional_requests_out(self):
        pool = Pool(mask=0x6000)
        mining(pool, "--no-extranonce", "--no-version-rolling").mines_on(pool)
        methods = {request["method"] for _, request in pool.requests}
        assert methods == {"mining.subscribe", "mining.authorize", "mining.submit"}


class TestJobs:
    @pytest.mark.parametrize("before, after", [(2**-16, 2**-13), (2**-13, 2**-16)])
    def test_fault_9_the_job_in_hand_gets_the_harder_difficulty(self, before, after):
        pool = Pool(difficulty=before)
        rig = mining(pool)
        rig.mines_on(pool)
        pool.difficulty = min(before, after)
        pool.broadcast("mining.set_difficulty", after)
        rig.wait_for(f"difficulty set to {after:g}")
        under_way = rig.report()["shares"]["found"]
        rig.until(lambda: len(pool.shares) >= under_way + 10)
        later = pool.shares[under_way:]
        assert min(share.difficulty for share in later) >= max(before, after)
        job = pool.announce()
        rig.until(lambda: any(share.difficulty < 2 * after for share in pool.shares_of(job)))

    @pytest.mark.parametrize(
        "words", [("-m", 4), ("-f", 0.25), ("-f", 100, "--diff-multiplier", 4)]
    )
    def test_the_difficulty_flags_scale_the_target(self, words):
        pool = Pool(difficulty=2**-16)
        rig = mining(pool, *words)
        rig.mines_on(pool, 40)
        lowest = min(share.difficulty for share in pool.shares)
        assert 2**-14 <= lowest < 2**-13, lowest

    def test_fault_10_a_long_job_is_mined_and_a_longer_or_malformed_one_explained(self):
        pool = Pool()
        rig = mining(pool)
        rig.mines_on(pool)
        job = pool.announce(pool.new_job("ab" * 500_000))
        rig.until(lambda: pool.shares_of(job))
        pool.announce()
        for coinbase_end, cause in (("ab" * 2**21, "over 4 MiB"), ("abc", "malformed coinbase")):
            pool.broadcast("mining.notify", *pool.new_job(coinbase_end).params(True))
            rig.wait_for(cause)
            rig.mines_on(pool)

    def test_fault_11_extranonce_version_and_time_roll_and_then_it_idles(self):
        """Nonce 0 is the one share of each header, and the pool refuses a second of the same."""
        pool = Pool("instant", extranonce2_bytes=0, mask=0x6000)
        rig = mining(pool, "-a", INSTANT)
        rig.wait_for("used up; idle until the next")
        rig.until(lambda: pool.accepted == 4 * 601)
        versions = [0x20000000 | bits for bits in (0, 0x2000, 0x4000, 0x6000)]
        assert [(share.time, share.version) for share in pool.shares] == [
            (FIRST_TIME + second, version) for second in range(601) for version in versions
        ]
        pool.announce(pool.job)
        rig.wait_for("used up; idle until the next", 2)
        assert rig.finish()["found"] == 4 * 601

        pool = Pool("instant", extranonce2_bytes=1)
        mining(pool, "-a", INSTANT).mines_on(pool, 300)
        assert [(share.time, share.extranonce2) for share in pool.shares[:300]] == [
            (FIRST_TIME + count // 256, f"{count % 256:02x}") for count in range(300)
        ]

    def test_fault_12_low_difficulty_rejects_get_their_likely_causes(self):
        pool = Pool("scrypt", difficulty=2**-13, factor=1)
        rig = mining(pool)
        rig.wait_for("Likely cause")
        cause = re.search(r"Likely cause.*", rig.log)[0]
        assert re.search(r"algorithm is not sha256d.*difficulty factor", cause)
        own, asked = re.search(r"own difficulty is (\S+), where (\S+) was", cause).groups()
        assert asked == f"{2**-13:g}"
        assert float(own) >= float(asked)

    def test_fault_12_another_difficulty_factor_is_worked_out(self):
        pool = Pool(difficulty=2**-14, factor=1 / 65536)
        mining(pool).wait_for("Give -m 65536")
