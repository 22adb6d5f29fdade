"""What particular Stratum V1 pools do, and what they ban for."""

import functools
import os
import signal
import time

import pytest
from support.miner import mining
from support.pool import Pool

JUNK = b"{ id: null, result: [], error: true }"


class Miningcore(Pool):
    """Any line that is no JSON, an empty one too, gets the address banned."""

    banned = False

    def serve(self, connection):
        if self.arrivals > 1:
            super().serve(connection)
            return
        time.sleep(0.3)
        self.banned = not all(line.strip() for line in connection.recv(4096).splitlines())
        connection.sendall(b'{"id":1,"result":[[],"00",4],"error":null}\n')


class TestHabits:
    def test_a_url_without_a_scheme_is_probed_with_one_line(self):
        pool = Miningcore()
        mining("-o", pool.address).mines_on(pool)
        assert not pool.banned

    def test_p2pools_null_answer_to_a_login_is_no_refusal(self):
        pool = Pool()
        pool.handlers["mining.authorize"] = functools.partial(pool.authorize, result=None)
        mining(pool, "-r", 0).mines_on(pool)

    @pytest.mark.parametrize("method", ["mining.configure", "mining.extranonce.subscribe"])
    def test_a_request_that_is_answered_with_junk_is_not_sent_again(self, method):
        pool = Pool()
        pool.handlers[method] = lambda client, _: client.send_line(JUNK)
        rig = mining(pool, "-r", 1)
        rig.mines_on(pool)
        pool.drop_connections()
        rig.wait_for("interrupted")
        rig.mines_on(pool)
        assert len(pool.times_of(method)) == 1

    def test_an_at_sign_may_be_in_the_login_and_nicehashs_suffix_at_the_end(self):
        pool = Pool()
        spare = f"stratum+tcp://me@mail.example:p@ss@{pool.address}/#xnsub"
        mining(Pool(up=False), "-o", spare, "-r", 0).mines_on(pool)
        assert pool.clients[0].login == ("me@mail.example", "p@ss")

    def test_a_flood_of_jobs_does_not_get_a_busy_worker_killed(self):
        pool = Pool()
        rig = mining(pool)
        rig.mines_on(pool)
        [worker] = rig.workers()
        os.kill(worker, signal.SIGSTOP)  # as when other programs have the CPU
        for _ in range(1000):
            pool.announce(clean=False)
            time.sleep(0.001)
        os.kill(worker, signal.SIGCONT)
        last = pool.announce()
        rig.until(lambda: pool.shares_of(last))
        assert (rig.workers(), rig.report()["devices"][0]["failures"]) == ([worker], 0)
