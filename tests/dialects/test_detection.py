"""Finding an Ethash pool's dialect. Miners run with -r 0, so a failed attempt would end them."""

import functools
import threading

import pytest
from support.dag import easy, mine
from support.dag_pools import (
    LOGIN,
    SUBSCRIBE,
    EthereumStratumPool,
    EthProxyPool,
    KawPowPool,
    stop_sending,
)
from support.pool import agree, ignore
from support.server import free_port


def babble(client, _request):
    client.send_line(b"bad request")


class Nameless(EthereumStratumPool):
    subscribe = KawPowPool.subscribe


class Slow(EthereumStratumPool):
    def subscribe(self, client, request):
        threading.Timer(4.2, super().subscribe, (client, request)).start()


class TestDetection:
    def mines_after(self, pool, greetings, *more):
        job = pool.announce(1, easy("ethash"))
        pool.wait_for_shares(mine("ethash", pool.url, "-R", 9999, *more), job, 1)
        assert pool.greetings == greetings

    @pytest.mark.parametrize("reply", [None, stop_sending, ignore, babble, agree])
    def test_a_wrong_greeting_costs_no_attempt_and_no_pause(self, reply):
        pool = EthProxyPool("ethash")
        pool.unknown = reply or pool.unknown
        self.mines_after(pool, [SUBSCRIBE, LOGIN])

    @pytest.mark.parametrize("kind", [Nameless, KawPowPool])
    def test_a_job_tells_what_the_answer_to_the_greeting_did_not(self, kind):
        self.mines_after(kind("ethash"), [SUBSCRIBE])

    def test_a_slow_pool_gets_longer_at_the_next_attempt(self):
        self.mines_after(Slow("ethash"), [SUBSCRIBE, LOGIN, SUBSCRIBE], "-r", 1, "-R", 1)

    def test_what_worked_comes_first_until_it_stops_working(self):
        class Either(EthProxyPool, EthereumStratumPool):
            pass

        pool = Either("ethash")
        job = pool.announce(1, easy("ethash"))
        miner = mine("ethash", pool.url, "-r", 2, "-R", 1)
        pool.wait_for_shares(miner, job, 1)
        pool.hang_up()
        miner.until(lambda: pool.clients)
        assert pool.greetings == [SUBSCRIBE, LOGIN, LOGIN]

        pool.handlers = EthereumStratumPool.own_handlers(pool)
        pool.send_job = functools.partial(EthereumStratumPool.send_job, pool)
        pool.hang_up()
        miner.wait_for("The pool speaks EthereumStratum/1.0.0")
        assert pool.greetings[3:] == [LOGIN, SUBSCRIBE]

    def test_a_round_of_refused_greetings_is_one_attempt(self):
        pool = EthProxyPool("ethash")
        pool.handlers[LOGIN] = lambda client, request: client.answer(request, error="Bad wallet")
        log = mine("ethash", pool.url, "-r", 1, "-R", 1).ends_with(2)
        assert pool.greetings == [SUBSCRIBE, LOGIN] * 2
        assert "authentication failed: Bad wallet" in log

    def test_a_refused_login_in_the_right_dialect_tries_no_other(self):
        pool = EthereumStratumPool("ethash")
        pool.handlers["mining.authorize"] = lambda client, request: client.answer(request, False)
        mine("ethash", pool.url).ends_with(2)
        assert pool.greetings == [SUBSCRIBE]

    def test_a_dead_pool_is_not_a_wrong_greeting(self):
        log = mine("ethash", f"stratum+tcp://127.0.0.1:{free_port()}").ends_with(2)
        assert "Trying" not in log
