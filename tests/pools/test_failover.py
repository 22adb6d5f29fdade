"""Several pools: failing over, returning, rotating and pausing."""

import json
import tempfile
from pathlib import Path

from e2e.rig import free_port
from e2e.stand_in import RpcError, StandInNode
from e2e.test_solo import node_with, template
from interface.client import ask, port_of

from .pool import hang_up_on
from .rig import INSTANT, PoolTest

# Network difficulties of about 1, 256 and 65536.
LOW_BITS, MIDDLE_BITS, HIGH_BITS = 0x1D00FFFF, 0x1C00FFFF, 0x1B00FFFF


def change_bits(pool, bits):
    pool.bits = bits
    pool.announce()


class Failover(PoolTest):
    def test_fault_1_the_first_pool_is_returned_to_and_dead_ones_are_cycled(self):
        first, second, third = self.pool(), self.pool(), self.pool(up=False)
        rig = self.rig(first, second, "-u", "other", "--pool-name", "spare", third, "-r", 0)
        rig.mines_on(first)
        self.assertEqual(second.arrivals, 0)
        first.go_down()
        rig.mines_on(second)
        rig.has_states("down", "mining", "standby")
        rig.wait_for("Switch to pool 1: spare")
        first.come_up()
        rig.mines_on(first)
        rig.until(lambda: not second.connections)

        first.go_down()
        second.go_down()
        rig.has_states("down", "down", "down")
        rig.rests()
        third.come_up()
        rig.mines_on(third)
        second.come_up()
        rig.mines_on(second)
        self.assertEqual(first.params_of("mining.authorize")[0], ["me", "x"])
        self.assertEqual(third.params_of("mining.authorize")[0], ["other", "x"])
        self.assertEqual(rig.finish()["rejected"], 0)

    def test_fault_1_a_pool_that_answers_without_a_job_is_not_returned_to(self):
        first, second = self.pool(up=False), self.pool()
        first.handlers["mining.authorize"] = lambda client, request: client.answer(request, True)
        rig = self.rig(first, second)
        rig.mines_on(second)
        first.come_up()
        rig.until(lambda: first.times_of("mining.extranonce.subscribe"))
        rig.mines_on(second, 10)
        self.assertNotIn("Switch to pool 0", rig.log)

    def test_across_algorithms(self):
        first, second = self.pool(), self.pool("scrypt")
        rig = self.rig(first, second, "--pool-algo", "scrypt")
        rig.mines_on(first)
        first.go_down()
        rig.mines_on(second)
        self.assertEqual(rig.standing()["algo"], "scrypt")
        first.come_up()
        rig.mines_on(first)
        self.assertEqual(rig.standing()["algo"], "sha256d")
        self.assertEqual(rig.finish()["rejected"], 0)

    def test_from_a_node_to_a_pool_and_back(self):
        trouble = [RpcError(-10, "syncing")]

        def give_template(_):
            if trouble:
                raise trouble[0]
            return template()

        node, pool = self.keep(node_with(give_template)), self.pool()
        rig = self.rig(node, pool, "--coinbase-addr", "A")
        rig.mines_on(pool)
        trouble.clear()
        rig.until(lambda: node.params_of("submitblock"))

    def test_a_spare_that_is_left_out_does_not_let_the_run_end(self):
        pool, node = self.pool(up=False), self.keep(StandInNode())
        rig = self.rig(pool, node, "-r", 0)
        rig.wait_for("left out for the rest of the run")
        for _ in range(2):
            pool.come_up()
            rig.mines_on(pool)
            pool.go_down()
            rig.has_states("down", "disabled")
        rig.finish()

    def test_a_refused_login_and_a_pool_that_hangs_up_are_failed_over(self):
        def refuse(client, request):
            client.answer(request, False, [24, "no such wallet", None])

        for handler in (refuse, hang_up_on):
            with self.case(handler.__name__):
                first, second = self.pool(), self.pool()
                first.handlers["mining.authorize"] = handler
                self.rig(first, second, "-r", 0).mines_on(second)

    def test_fault_5_unanswered_and_stale_shares_end_in_failover(self):
        for end, cause in (("unanswered", "answered none of"), ("rejected", "shares stale")):
            with self.case(end):
                first = self.pool(difficulty=2**-16, refusal=lambda _: "Stale share")
                second = self.pool(difficulty=2**-16)
                if end == "unanswered":  # jobs still arrive
                    first.handlers["mining.submit"] = lambda *_, pool=first: pool.announce()
                rig = self.rig(first, second, "-T", 2)
                rig.mines_on(second)
                self.assertGreaterEqual(rig.log.count(cause), 2)
                counts = rig.standing()["pools"][0]["shares"]
                self.assertGreaterEqual(counts[end], 10)
                self.assertEqual(counts["accepted"], 0)

    def test_a_disabled_pool_is_left_alone(self):
        first, second = self.pool(), self.pool()
        rig = self.rig(first, "--pool-disabled", 1, second)
        rig.mines_on(second)
        rig.has_states("disabled", "mining")
        self.assertEqual(first.arrivals, 0)

    def test_the_api_switches_and_adds_pools(self):
        first, second, added = self.pool(), self.pool(), self.pool()
        rig = self.rig(first, second, "-b", free_port(), "--api-remote")
        port = port_of(rig)
        for request, pool in (
            ("switchpool", second),
            (f"seturl|{added.url}", added),
            ("switchpool|0", first),
        ):
            self.assertEqual(ask(port, request), "ok|\0")
            rig.mines_on(pool)
        rig.has_states("mining", "standby", "standby")
        self.assertEqual(added.params_of("mining.authorize"), [["me", "x"]])

    def test_a_lone_pool_takes_over_from_a_dead_one_of_seturl(self):
        first, added = self.pool(), self.pool()
        rig = self.rig(first, "-b", free_port(), "--api-remote")
        self.assertEqual(ask(port_of(rig), f"seturl|{added.url}"), "ok|\0")
        rig.mines_on(added)
        rig.has_states("standby", "mining")
        added.go_down()
        rig.mines_on(first)

    def test_a_spare_that_the_devices_cannot_mine_is_refused_at_the_start(self):
        first, second = self.pool(), self.pool("instant")
        words = (first, second, "--pool-algo", INSTANT, "--cpu-variant", "scalar")
        rig = self.rig(*words)
        self.assertEqual(rig.status(), 1)
        self.assertIn("instant cannot run on this CPU as 'scalar'", rig.log)
        self.assertEqual(first.arrivals, 0)


class Logins(PoolTest):
    def test_a_nodes_password_goes_to_no_pool(self):
        node = self.keep(StandInNode(login="me:secret"))
        first, last = self.pool(up=False), self.pool()
        in_url = ("-o", node.url.replace("//", "//me:secret@"))
        for words, password in (((node, "-p", "secret"), ""), ((first, *in_url), "x")):
            with self.case(password):
                self.rig(*words, last, "-r", 0).mines_on(last)
                self.assertEqual(last.params_of("mining.authorize")[-1], ["me", password])

    def test_nor_to_one_of_seturl(self):
        node, pool = self.keep(node_with(login="me:secret")), self.pool()
        words = ("-p", "secret", "--coinbase-addr", "A", "-b", free_port(), "--api-remote")
        rig = self.rig(node, *words)
        self.assertEqual(ask(port_of(rig), f"seturl|{pool.url}"), "ok|\0")
        rig.mines_on(pool)
        self.assertEqual(pool.params_of("mining.authorize"), [["me", ""]])

    def test_a_spare_node_keeps_its_own_login_in_place_of_the_cookie(self):
        cookie = Path(self.keep(tempfile.TemporaryDirectory()), ".cookie")
        cookie.write_text("__cookie__:first")
        for login, words in (("other:own", ("-O", "other:own")), ("__cookie__:first", ())):
            with self.case(login):
                first = self.keep(StandInNode(login="__cookie__:first"))
                second = self.keep(node_with(login=login))
                rig = self.rig(
                    first, "--cookie-file", cookie, second, *words, "--coinbase-addr", "A"
                )
                rig.until(lambda second=second: second.params_of("submitblock"))
                self.assertTrue(first.calls)


class Limits(PoolTest):
    def test_limits_rotate_pools(self):
        for first_limit, words in (
            (("--pool-time-limit", 1), ("--pool-shares-limit", 3)),
            ((), ("--time-limit", 1)),
            ((), ("--shares-limit", 3)),
        ):
            with self.case(words):
                first, second = self.pool(), self.pool()
                rig = self.rig(first, *first_limit, second, *words)
                rig.wait_for("Switch to pool 0")
                rig.mines_on(first, 1)
                self.assertIn("reached, rotate", rig.log)
                self.assertGreater(second.accepted, 0)

    def test_a_spares_time_limit_does_not_unseat_the_first_pool(self):
        first, second = self.pool(up=False), self.pool()
        pools = [{"url": first.url, "timeout": 180}, {"url": second.url, "time-limit": 1}]
        config = Path(self.keep(tempfile.TemporaryDirectory()), "rig.conf")
        config.write_text(json.dumps({"pools": pools}))
        rig = self.rig("-c", config)
        rig.wait_for("reached, rotate")
        rig.mines_on(second)
        first.come_up()
        rig.has_states("mining", "standby")

    def test_max_diff_pauses_until_resume_diff(self):
        pool = self.pool()
        rig = self.rig(pool, "--max-diff", 1000, "--resume-diff", 100)
        rig.mines_on(pool)
        change_bits(pool, HIGH_BITS)
        rig.has_states("paused")
        rig.rests()
        change_bits(pool, MIDDLE_BITS)
        rig.until(lambda: rig.standing()["pools"][0]["job"] == pool.job.name)
        self.assertEqual(rig.standing()["pools"][0]["state"], "paused")
        change_bits(pool, LOW_BITS)
        rig.mines_on(pool)
        self.assertEqual({share.job.bits for share in pool.shares}, {LOW_BITS})

    def test_pool_max_diff_hands_over_to_a_spare(self):
        first, second = self.pool(bits=HIGH_BITS), self.pool(bits=HIGH_BITS)
        rig = self.rig(first, "--pool-max-diff", 1000, second)
        rig.mines_on(second)
        self.assertEqual(first.shares, [])
        change_bits(first, LOW_BITS)
        rig.mines_on(first)

    def test_max_rate_pauses_a_node_until_resume_rate(self):
        for flag in ("--max-rate", "--pool-max-rate"):
            with self.case(flag):
                info = {"networkhashps": 30e9}
                node = self.keep(node_with(getmininginfo=lambda info=info: info))
                limits = (flag, "20G", "--resume-rate", "10G", "--pool-scantime", 1)
                rig = self.rig(node, "--coinbase-addr", "A", *limits)
                rig.wait_for("above --max-rate")
                info["networkhashps"] = 15e9
                asked = len(node.params_of("getmininginfo"))
                rig.until(lambda n=node, a=asked: len(n.params_of("getmininginfo")) > a + 1)
                self.assertEqual(node.params_of("submitblock"), [])
                info["networkhashps"] = 5e9
                rig.until(lambda node=node: node.params_of("submitblock"))
