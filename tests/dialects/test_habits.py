"""What particular pools of KawPow and Ethash do, and what they ban for."""

import socket

import pytest
from support.dag import EPOCH_HEIGHTS, NO_HASH, SEEDS, SMALL_MODULES, easy, mine
from support.dag_pools import (
    LOGIN,
    SUBSCRIBE,
    EthereumStratumPool,
    EthProxyPool,
    KawPowPool,
    stop_sending,
)
from support.miner import ON_CPU, Miner
from support.pool import agree


class OpenEthereumPool(EthProxyPool):
    """It hangs up on a request that it does not know, which counts towards a ban."""

    def unknown(self, client, request):
        super().unknown(client, request)
        stop_sending(client, request)


class Miningcore(KawPowPool):
    """A login's own difficulty comes after the first job, which was made at the port's."""

    before_its_answer = False

    def authorize(self, client, request):
        # In one packet, so that no share is found in between.
        client.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, 1)
        job = self.jobs[-1]
        if not self.before_its_answer:
            agree(client, request)
        self.send_job(client, job)
        job.target //= 8
        client.notify("mining.set_target", f"{job.target:064x}")
        if self.before_its_answer:
            agree(client, request)
        client.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, 0)


class LateSeed(KawPowPool):
    def job_params(self, job):
        params = super().job_params(job)
        return [*params[:2], SEEDS[(job.height - 1) // EPOCH_HEIGHTS[job.algo]], *params[3:]]


class TestGreetings:
    @pytest.mark.parametrize(
        "scheme, kind, greeting",
        [
            ("ethproxy+tcp", OpenEthereumPool, LOGIN),
            ("stratum1+tcp", OpenEthereumPool, LOGIN),
            ("ethstratum+tcp", EthereumStratumPool, SUBSCRIBE),
            ("STRATUM2+TCP", EthereumStratumPool, SUBSCRIBE),
        ],
    )
    def test_a_url_can_name_the_dialect(self, scheme, kind, greeting):
        pool = kind("ethash")
        job = pool.announce(1, easy("ethash"))
        with mine("ethash", pool.url.replace("stratum+tcp", scheme)) as miner:
            pool.wait_for_shares(miner, job, 1)
        assert pool.greetings == [greeting]

    def test_no_other_dialect_is_tried_than_the_one_named(self):
        pool = EthereumStratumPool("ethash")
        mine("ethash", pool.url.replace("stratum", "ethproxy")).ends_with(2)
        assert pool.greetings == [LOGIN]

    def test_what_worked_is_remembered_from_one_run_to_the_next(self, tmp_path):
        pool = OpenEthereumPool("ethash")
        pool.announce(1, NO_HASH)
        for url in (pool.url, pool.url, pool.url.partition("//")[2]):
            words = ("-a", "ethash", "-o", url, "-O", "WALLET.rig:x", *ON_CPU)
            with Miner(*words, env={**SMALL_MODULES, "XDG_CACHE_HOME": tmp_path}) as miner:
                miner.wait_for("The pool speaks eth-proxy")
        assert pool.greetings.count(SUBSCRIBE) == 1

    def test_a_refused_login_is_retried_without_earning_a_ban(self):
        pool = OpenEthereumPool("ethash")
        error = {"code": -1, "message": "Invalid login"}
        pool.handlers[LOGIN] = lambda client, request: client.answer(request, None, error)
        mine("ethash", pool.url, "-r", 4, "-R", 1).ends_with(2)
        assert (pool.greetings.count(SUBSCRIBE), pool.greetings.count(LOGIN)) == (2, 5)

    @pytest.mark.parametrize(
        "user, expected",
        [
            ("0xW.rig.1", ("0xW", "rig.1")),
            ("0xW/rig/me@mail.example", ("0xW/rig/me@mail.example", None)),
            ("0xW.rig/me@mail.example", ("0xW.rig/me@mail.example", None)),
            ("first.last@mail.example", ("first.last@mail.example", None)),
        ],
    )
    def test_only_wallet_dot_worker_is_taken_apart(self, user, expected):
        pool = EthProxyPool("ethash")
        pool.handlers[LOGIN] = agree
        pool.announce(1, NO_HASH)
        with mine("ethash", pool.url, "-u", user) as miner:
            miner.wait_for("The pool speaks eth-proxy")
        login = next(request for _, request in pool.requests if request["method"] == LOGIN)
        assert (login["params"][0], login.get("worker")) == expected


class TestJobs:
    @pytest.mark.parametrize("early", [False, True])
    def test_the_job_in_hand_gets_a_harder_target(self, early):
        pool = Miningcore("kawpow")
        pool.before_its_answer = early
        job = pool.announce(1, easy("kawpow") * 4)
        miner = mine("kawpow", pool.url)
        pool.wait_for_shares(miner, job, 6)

    def test_a_seed_that_changes_one_block_late_stops_nothing(self):
        with LateSeed("kawpow") as pool, mine("kawpow", pool.url) as miner:
            for height in (7499, 7500, 7501):
                pool.wait_for_shares(miner, pool.announce(height, easy("kawpow")), 1)
        assert pool.greetings == [SUBSCRIBE]
