"""Several pools: failing over, returning, rotating and pausing."""

import json

import pytest
from support.api import ask, port_of
from support.lifetime import scope
from support.miner import INSTANT, mining
from support.node import Node, RpcError, bitcoin_node, template
from support.pool import Pool, agree, hang_up_on, refuse_with
from support.server import free_port

# Network difficulties of about 1, 256 and 65536.
LOW_BITS, MIDDLE_BITS, HIGH_BITS = 0x1D00FFFF, 0x1C00FFFF, 0x1B00FFFF


def change_bits(pool, bits):
    pool.bits = bits
    pool.announce()


class TestFailover:
    def test_fault_1_the_first_pool_is_returned_to_and_dead_ones_are_cycled(self):
        first, second, third = Pool(), Pool(), Pool(up=False)
        rig = mining(first, second, "-u", "other", "--pool-name", "spare", third, "-r", 0)
        rig.mines_on(first)
        assert second.arrivals == 0
        first.go_down()
        rig.mines_on(second)
        rig.pools_in("down", "mining", "standby")
        rig.wait_for("Switch to pool 1: spare")
        first.come_up()
        rig.mines_on(first)
        rig.until(lambda: not second.connections)

        first.go_down()
        second.go_down()
        rig.pools_in("down", "down", "down")
        rig.device_in("idle")
        third.come_up()
        rig.mines_on(third)
        second.come_up()
        rig.mines_on(second)
        assert first.params_of("mining.authorize")[0] == ["me", "x"]
        assert third.params_of("mining.authorize")[0] == ["other", "x"]
        assert rig.finish()["rejected"] == 0

    def test_fault_1_a_pool_that_answers_without_a_job_is_not_returned_to(self):
        first, second = Pool(up=False), Pool()
        first.handlers["mining.authorize"] = agree
        rig = mining(first, second)
        rig.mines_on(second)
        first.come_up()
        rig.until(lambda: first.times_of("mining.extranonce.subscribe"))
        rig.mines_on(second, 10)
        assert "Switch to pool 0" not in rig.log

    def test_across_algorithms(self):
        first, second = Pool(), Pool("scrypt")
        rig = mining(first, second, "--pool-algo", "scrypt")
        rig.mines_on(first)
        first.go_down()
        rig.mines_on(second)
        assert rig.report()["algo"] == "scrypt"
        first.come_up()
        rig.mines_on(first)
        assert rig.report()["algo"] == "sha256d"
        assert rig.finish()["rejected"] == 0

    def test_from_a_node_to_a_pool_and_back(self):
        trouble = [RpcError(-10, "syncing")]

        def give_template(_):
            if trouble:
                raise trouble[0]
            return template()

        node, pool = bitcoin_node(give_template), Pool()
        rig = mining(node, pool, "--coinbase-addr", "A")
        rig.mines_on(pool)
        trouble.clear()
        rig.until(lambda: node.params_of("submitblock"))

    def test_a_spare_that_is_left_out_does_not_let_the_run_end(self):
        pool, node = Pool(up=False), Node()
        rig = mining(pool, node, "-r", 0)
        rig.wait_for("left out for the rest of the run")
        for _ in range(2):
            pool.come_up()
            rig.mines_on(pool)
            pool.go_down()
            rig.pools_in("down", "disabled")
        rig.finish()

    @pytest.mark.parametrize("handler", [refuse_with("no such wallet"), hang_up_on])
    def test_a_refused_login_and_a_pool_that_hangs_up_are_failed_over(self, handler):
        first, second = Pool(), Pool()
        first.handlers["mining.authorize"] = handler
        mining(first, second, "-r", 0).mines_on(second)

    @pytest.mark.parametrize(
        "end, cause", [("unanswered", "answered none of"), ("rejected", "shares stale")]
    )
    def test_fault_5_unanswered_and_stale_shares_end_in_failover(self, end, cause):
        first = Pool(difficulty=2**-16, refusal=lambda _: "Stale share")
        second = Pool(difficulty=2**-16)
        if end == "unanswered":  # jobs still arrive
            first.handlers["mining.submit"] = lambda *_: first.announce()
        rig = mining(first, second, "-T", 2)
        rig.mines_on(second)
        rig.wait_for(cause, 2)
        counts = rig.report()["pools"][0]["shares"]
        assert counts[end] >= 10
        assert counts["accepted"] == 0

    def test_a_disabled_pool_is_left_alone(self):
        first, second = Pool(), Pool()
        rig = mining(first, "--pool-disabled", 1, second)
        rig.mines_on(second)
        rig.pools_in("disabled", "mining")
        assert first.arrivals == 0

    def test_the_api_switches_and_adds_pools(self):
        first, second, added = Pool(), Pool(), Pool()
        rig = mining(first, second, "-b", free_port(), "--api-remote")
        port = port_of(rig)
        for request, pool in (
            ("switchpool", second),
            (f"seturl|{added.url}", added),
            ("switchpool|0", first),
        ):
            assert ask(port, request) == "ok|\0"
            rig.mines_on(pool)
        rig.pools_in("mining", "standby", "standby")
        assert added.params_of("mining.authorize") == [["me", "x"]]

    def test_a_lone_pool_takes_over_from_a_dead_one_of_seturl(self):
        first, added = Pool(), Pool()
        rig = mining(first, "-b", free_port(), "--api-remote")
        assert ask(port_of(rig), f"seturl|{added.url}") == "ok|\0"
        rig.mines_on(added)
        rig.pools_in("standby", "mining")
        added.go_down()
        rig.mines_on(first)

    def test_a_spare_that_the_devices_cannot_mine_is_refused_at_the_start(self):
        first, second = Pool(), Pool("instant")
        words = (first, second, "--pool-algo", INSTANT, "--cpu-variant", "scalar")
        rig = mining(*words)
        assert rig.status() == 1
        assert "instant cannot run on this CPU as 'scalar'" in rig.log
        assert first.arrivals == 0


class TestLogins:
    def test_a_nodes_password_goes_to_no_pool(self):
        node = Node(login="me:secret")
        first, last = Pool(up=False), Pool()
        in_url = ("-o", node.url.replace("//", "//me:secret@"))
        for words, password in (((node, "-p", "secret"), ""), ((first, *in_url), "x")):
            with scope():
                mining(*words, last, "-r", 0).mines_on(last)
                assert last.params_of("mining.authorize")[-1] == ["me", password]

    def test_nor_to_one_of_seturl(self):
        node, pool = bitcoin_node(login="me:secret"), Pool()
        words = ("-p", "secret", "--coinbase-addr", "A", "-b", free_port(), "--api-remote")
        rig = mining(node, *words)
        assert ask(port_of(rig), f"seturl|{pool.url}") == "ok|\0"
        rig.mines_on(pool)
        assert pool.params_of("mining.authorize") == [["me", ""]]

    def test_a_spare_node_keeps_its_own_login_in_place_of_the_cookie(self, tmp_path):
        cookie = tmp_path / ".cookie"
        cookie.write_text("__cookie__:first")
        for login, words in (("other:own", ("-O", "other:own")), ("__cookie__:first", ())):
            with scope():
                first = Node(login="__cookie__:first")
                second = bitcoin_node(login=login)
                rig = mining(first, "--cookie-file", cookie, second, *words, "--coinbase-addr", "A")
                rig.until(lambda second=second: second.params_of("submitblock"))
                assert first.calls


class TestLimits:
    @pytest.mark.parametrize(
        "first_limit, words",
        [
            (("--pool-time-limit", 1), ("--pool-shares-limit", 3)),
            ((), ("--time-limit", 1)),
            ((), ("--shares-limit", 3)),
        ],
    )
    def test_limits_rotate_pools(self, first_limit, words):
        first, second = Pool(), Pool()
        rig = mining(first, *first_limit, second, *words)
        rig.mines_on(second, 1)
        rig.wait_for("Switch to pool 0", rig.log.count("Switch to pool 0") + 1)
        rig.mines_on(first, 1)
        assert "reached, rotate" in rig.log
        assert second.accepted > 0

    def test_a_spares_time_limit_does_not_unseat_the_first_pool(self, tmp_path):
        first, second = Pool(up=False), Pool()
        pools = [{"url": first.url, "timeout": 180}, {"url": second.url, "time-limit": 1}]
        config = tmp_path / "rig.conf"
        config.write_text(json.dumps({"pools": pools}))
        rig = mining("-c", config)
        rig.wait_for("reached, rotate")
        rig.mines_on(second)
        first.come_up()
        rig.pools_in("mining", "standby")

    def test_max_diff_pauses_until_resume_diff(self):
        pool = Pool()
        rig = mining(pool, "--max-diff", 1000, "--resume-diff", 100)
        rig.mines_on(pool)
        change_bits(pool, HIGH_BITS)
        rig.pools_in("paused")
        rig.device_in("idle")
        change_bits(pool, MIDDLE_BITS)
        rig.until(lambda: rig.report()["pools"][0]["job"] == pool.job.name)
        assert rig.report()["pools"][0]["state"] == "paused"
        change_bits(pool, LOW_BITS)
        rig.mines_on(pool)
        assert {share.job.bits for share in pool.shares} == {LOW_BITS}

    def test_pool_max_diff_hands_over_to_a_spare(self):
        first, second = Pool(bits=HIGH_BITS), Pool(bits=HIGH_BITS)
        rig = mining(first, "--pool-max-diff", 1000, second)
        rig.mines_on(second)
        assert first.shares == []
        change_bits(first, LOW_BITS)
        rig.mines_on(first)

    @pytest.mark.parametrize("flag", ["--max-rate", "--pool-max-rate"])
    def test_max_rate_pauses_a_node_until_resume_rate(self, flag):
        info = {"networkhashps": 30e9}
        node = bitcoin_node(getmininginfo=lambda: info)
        limits = (flag, "20G", "--resume-rate", "10G", "--pool-scantime", 1)
        rig = mining(node, "--coinbase-addr", "A", *limits)
        rig.wait_for("above --max-rate")
        info["networkhashps"] = 15e9
        asked = len(node.params_of("getmininginfo"))
        rig.until(lambda: len(node.params_of("getmininginfo")) > asked + 1)
        assert node.params_of("submitblock") == []
        info["networkhashps"] = 5e9
        rig.until(lambda: node.params_of("submitblock"))
