"""What particular pools of KawPow and Ethash do, and what they ban for."""

import tempfile
import unittest

from e2e.rig import ON_CPU, Miner

from .chains import EPOCH_HEIGHTS, NO_HASH, SEEDS, SMALL_MODULES, easy, mine
from .pools import EthereumStratumPool, EthProxyPool, KawPowPool

SUBSCRIBE, LOGIN = "mining.subscribe", "eth_submitLogin"


class OpenEthereumPool(EthProxyPool):
    """It hangs up on a request that it does not know, which counts towards a ban."""

    admits = True

    def on_unknown(self, request):
        super().on_unknown(request)
        self.hang_up()

    def on_submitLogin(self, request):
        if self.admits:
            super().on_submitLogin(request)
        else:
            self.send(id=request["id"], result=None, error={"code": -1, "message": "Invalid login"})


class Nanopool(EthProxyPool):
    def on_submitLogin(self, request):
        self.login = (request["params"][0], request.get("worker"))
        self.answer(request, True)


class Miningcore(KawPowPool):
    """A login's own difficulty comes after the first job, which was made at the port's."""

    before_its_answer = False

    def on_authorize(self, request):
        job = self.jobs[-1]
        if not self.before_its_answer:
            self.answer(request, True)
        self.send_job(job)
        job.target //= 8
        self.notify("set_target", f"{job.target:064x}")
        if self.before_its_answer:
            self.answer(request, True)


class LateSeed(KawPowPool):
    def job_params(self, job):
        params = super().job_params(job)
        return [*params[:2], SEEDS[(job.height - 1) // EPOCH_HEIGHTS[job.algo]], *params[3:]]


class Greetings(unittest.TestCase):
    def test_a_url_can_name_the_dialect(self):
        for scheme, kind, greeting in [
            ("ethproxy+tcp", OpenEthereumPool, LOGIN),
            ("stratum1+tcp", OpenEthereumPool, LOGIN),
            ("ethstratum+tcp", EthereumStratumPool, SUBSCRIBE),
            ("STRATUM2+TCP", EthereumStratumPool, SUBSCRIBE),
        ]:
            with self.subTest(scheme), kind("ethash") as pool:
                job = pool.announce(1, easy("ethash"))
                with mine("ethash", pool.url.replace("stratum+tcp", scheme)) as miner:
                    pool.wait_for_shares(miner, job, 1)
                self.assertEqual(pool.greetings, [greeting])

    def test_no_other_dialect_is_tried_than_the_one_named(self):
        with EthereumStratumPool("ethash") as pool:
            with mine("ethash", pool.url.replace("stratum", "ethproxy")) as miner:
                self.assertEqual(miner.status(), 2)
            self.assertEqual(pool.greetings, [LOGIN])

    def test_what_worked_is_remembered_from_one_run_to_the_next(self):
        with OpenEthereumPool("ethash") as pool, tempfile.TemporaryDirectory() as cache:
            pool.announce(1, NO_HASH)
            for url in (pool.url, pool.url, pool.url.partition("//")[2]):
                words = ("-a", "ethash", "-o", url, "-O", "WALLET.rig:x", *ON_CPU)
                with Miner(*words, env={**SMALL_MODULES, "XDG_CACHE_HOME": cache}) as miner:
                    miner.wait_for("The pool speaks eth-proxy")
        self.assertEqual(pool.greetings.count(SUBSCRIBE), 1)

    def test_a_refused_login_is_retried_without_earning_a_ban(self):
        with OpenEthereumPool("ethash") as pool:
            pool.admits = False
            with mine("ethash", pool.url, "-r", 4, "-R", 1) as miner:
                self.assertEqual(miner.status(), 2)
        self.assertEqual((pool.greetings.count(SUBSCRIBE), pool.greetings.count(LOGIN)), (2, 5))

    def test_only_wallet_dot_worker_is_taken_apart(self):
        for user, expected in [
            ("0xW.rig.1", ("0xW", "rig.1")),
            ("0xW/rig/me@mail.example", ("0xW/rig/me@mail.example", None)),
            ("0xW.rig/me@mail.example", ("0xW.rig/me@mail.example", None)),
            ("first.last@mail.example", ("first.last@mail.example", None)),
        ]:
            with self.subTest(user), Nanopool("ethash") as pool:
                pool.announce(1, NO_HASH)
                with mine("ethash", pool.url, "-u", user) as miner:
                    miner.wait_for("The pool speaks eth-proxy")
                self.assertEqual(pool.login, expected)


class Jobs(unittest.TestCase):
    def test_the_job_in_hand_gets_a_harder_target(self):
        for early in (False, True):
            with self.subTest(early), Miningcore("kawpow") as pool:
                pool.before_its_answer = early
                job = pool.announce(1, easy("kawpow") * 4)
                with mine("kawpow", pool.url) as miner:
                    pool.wait_for_shares(miner, job, 6)

    def test_a_seed_that_changes_one_block_late_stops_nothing(self):
        with LateSeed("kawpow") as pool, mine("kawpow", pool.url) as miner:
            for height in (7499, 7500, 7501):
                pool.wait_for_shares(miner, pool.announce(height, easy("kawpow")), 1)
        self.assertEqual(pool.greetings, [SUBSCRIBE])
