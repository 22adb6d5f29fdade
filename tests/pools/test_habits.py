"""What particular Stratum V1 pools do, and what they ban for."""

import os
import signal
import time

from .pool import Pool
from .rig import PoolTest

JUNK = b"{ id: null, result: [], error: true }"


class Miningcore(Pool):
    """Any line that is no JSON, an empty one too, gets the address banned."""

    banned = False

    def converse(self, connection):
        if self.arrivals > 1:
            super().converse(connection)
            return
        time.sleep(0.3)
        self.banned = not all(line.strip() for line in connection.recv(4096).splitlines())
        connection.sendall(b'{"id":1,"result":[[],"00",4],"error":null}\n')


class Habits(PoolTest):
    def test_a_url_without_a_scheme_is_probed_with_one_line(self):
        pool = self.keep(Miningcore())
        self.rig("-o", pool.address).mines_on(pool)
        self.assertFalse(pool.banned)

    def test_p2pools_null_answer_to_a_login_is_no_refusal(self):
        pool = self.pool()

        def authorize(client, request):
            answer = client.answer
            client.answer = lambda request, _: answer(request)
            pool.authorize(client, request)
            client.answer = answer

        pool.handlers["mining.authorize"] = authorize
        self.rig(pool, "-r", 0).mines_on(pool)

    def test_a_request_that_is_answered_with_junk_is_not_sent_again(self):
        for method in ("mining.configure", "mining.extranonce.subscribe"):
            with self.case(method):
                pool = self.pool()
                pool.handlers[method] = lambda client, _: client.send_line(JUNK)
                rig = self.rig(pool, "-r", 1)
                rig.mines_on(pool)
                pool.drop_connections()
                rig.wait_for("interrupted")
                rig.mines_on(pool)
                self.assertEqual(len(pool.times_of(method)), 1)

    def test_an_at_sign_may_be_in_the_login_and_nicehashs_suffix_at_the_end(self):
        pool = self.pool()
        spare = f"stratum+tcp://me@mail.example:p@ss@{pool.address}/#xnsub"
        self.rig(self.pool(up=False), "-o", spare, "-r", 0).mines_on(pool)
        self.assertEqual(pool.clients[0].login, ("me@mail.example", "p@ss"))

    def test_a_flood_of_jobs_does_not_get_a_busy_worker_killed(self):
        pool = self.pool()
        rig = self.rig(pool)
        rig.mines_on(pool)
        [worker] = rig.workers()
        os.kill(worker, signal.SIGSTOP)  # as when other programs have the CPU
        for _ in range(1000):
            pool.announce(clean=False)
            time.sleep(0.001)
        os.kill(worker, signal.SIGCONT)
        last = pool.announce()
        rig.until(lambda: pool.shares_of(last))
        self.assertEqual((rig.workers(), rig.standing()["devices"][0]["failures"]), ([worker], 0))
