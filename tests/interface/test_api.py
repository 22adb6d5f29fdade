"""The TCP API of a running miner. unit/api.c has the replies byte for byte."""

import contextlib
import re
import socket
import time
import unittest

from e2e.rig import ON_CPU, Miner, free_port, wait_until

from .client import STRANGER, ask, connect, port_of, read_all, records
from .pool import EASY, HEIGHT, Pool, dead_pool, waiting

DEMO = ("-a", "sha256d", "--demo", *ON_CPU)


def mining(pool, *words):
    return Miner("-a", "sha256d", "-o", pool.url, "-u", "me", "-b", free_port(), *ON_CPU, *words)


class Api(unittest.TestCase):
    def test_every_reading_command_describes_the_run(self):
        with (
            Pool(EASY, job_id="a;ACC=9|\x1b") as pool,
            mining(pool, "-O", "W.rig:s3cret", "-i", 12.5) as miner,
        ):
            port = port_of(miner)
            miner.wait_for("accepted: 2/2")
            wait_until(lambda: ask(port, "histo") != "\0")
            names = ask(port, "help").removesuffix("|\0").split()
            replies = {name: records(port, name) for name in names}
        self.assertEqual(len(replies), 7)
        self.assertNotIn("s3cret", str(replies))
        for name, expected in {
            "summary": {
                "ALGO": "sha256d",
                "GPUS": "1",
                "REJ": "0",
                "POOLS": "1",
                "DIFF": "1.000000",
            },
            "threads": {"GPU": "0", "TEMP": "-1.0", "I": "12.5", "THR": "6144", "HWF": "0"},
            "pool": {"POOL": pool.address, "URL": pool.url, "USER": "W.rig", "JOB": "a_ACC_9__"},
            "histo": {"H": str(HEIGHT)},
            "scanlog": {"H": str(HEIGHT), "P": "0"},
        }.items():
            self.assertEqual({key: replies[name][0][key] for key in expected}, expected, name)
        self.assertEqual(replies["pool"][0]["DIFF"], f"{EASY:.6f}")
        self.assertGreater(int(replies["hwinfo"][-1]["CPUS"]), 0)
        for name in ("summary", "threads", "pool"):
            self.assertGreaterEqual(int(replies[name][0]["ACC"]), 2)

    def test_requests_may_come_in_pieces_and_unknown_ones_get_no_bytes(self):
        with waiting("-b", free_port()) as miner:
            port = port_of(miner)
            for request in ("nothing", "SUMMARY\n", "\n", "summary" * 74, "x" * 100000):
                self.assertEqual(ask(port, request), "")
            with connect(port) as connection:
                connection.sendall(b"sum")
                connection.sendall(b"mary")
                connection.shutdown(socket.SHUT_WR)
                self.assertRegex(read_all(connection), r"\ANAME=nadir;[^\n]*\|\0\Z")

    def test_silent_clients_hold_up_nobody_and_are_closed(self):
        with waiting("-b", free_port()) as miner, contextlib.ExitStack() as stack:
            port = port_of(miner)
            silent = [stack.enter_context(connect(port)) for _ in range(100)]
            self.assertIn("NAME=", ask(port, "summary"))
            silent[-1].setblocking(False)
            self.assertRaises(BlockingIOError, silent[-1].recv, 1)
            silent[-1].setblocking(True)
            self.assertEqual([read_all(client) for client in silent], [""] * 100)

    def test_it_is_read_only_unless_control_is_granted(self):
        for words in ((), ("--api-allow", "127.0.0.1"), ("--api-allow", f"W:{STRANGER}")):
            with waiting("-b", free_port(), *words) as miner, dead_pool() as url:
                port = port_of(miner)
                for request in ("quit", "switchpool\n", f"seturl|{url}\n"):
                    self.assertEqual(ask(port, request), "fail|\0")
                miner.wait_for("refused 'quit' from 127.0.0.1, which needs --api-allow W:127.0.0.1")
                self.assertIn("NAME=", ask(port, "summary"))

    def test_control_switches_pools_and_ends_the_run(self):
        with (
            Pool() as first,
            Pool() as second,
            Pool() as third,
            mining(first, "-u", "me", "-o", second.url, "--api-allow", "W:127.0.0.1") as miner,
        ):
            port = port_of(miner)
            first.next_login(miner)
            self.assertEqual(ask(port, "switchpool|5\n"), "fail|\0")
            self.assertEqual(ask(port, "switchpool|1|"), "ok|\0")
            second.next_login(miner)
            wait_until(lambda: records(port, "pool")[0]["URL"] == second.url)
            self.assertEqual(ask(port, f"seturl|ftp://{third.address}\n"), "fail|\0")
            url = f"stratum+tcp://you:s3cret@{third.address}"
            self.assertEqual(ask(port, f"seturl|{url}\n"), "ok|\0")
            self.assertEqual(third.next_login(miner), ("you", "s3cret"))
            self.assertNotIn("s3cret", ask(port, "pool") + miner.log)
            self.assertEqual(ask(port, f"seturl|{first.url}|"), "ok|\0")
            wait_until(lambda: ("you", "s3cret") in first.logins)
            wait_until(lambda: records(port, "pool")[0]["URL"] == first.url)
            self.assertEqual(records(port, "summary")[0]["POOLS"], "3")
            self.assertEqual(ask(port, "switchpool\n"), "ok|\0")
            wait_until(lambda: records(port, "pool")[0]["USER"] == "me")
            self.assertEqual(ask(port, "quit"), "bye|\0")
            self.assertEqual(miner.status(), 1)

    def test_a_web_page_has_no_control_even_where_it_is_granted(self):
        with Pool() as pool, Pool() as other, mining(pool, "--api-remote") as miner:
            port = port_of(miner)
            head = f" HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nSec-Fetch-Mode: no-cors\r\n\r\n"
            for request, reply in (
                (f"GET /quit{head}", "fail|\0"),
                (f"GET /seturl/{other.address}{head}", "fail|\0"),
                (f"POST /{head}seturl|{other.url}\nquit\n", ""),
                (f"quit| /{head}", ""),
            ):
                self.assertEqual(ask(port, request), reply)
            miner.wait_for("over HTTP")
            self.assertIn(f"URL={pool.url};", ask(port, f"GET /pool{head}"))
            self.assertEqual(other.logins, [])

    def test_miners_on_one_machine_each_get_a_port_unless_it_is_off(self):
        with waiting() as first, waiting() as second, waiting("-b", 0) as third:
            ports = {port_of(first), port_of(second)}
            self.assertEqual(len(ports & set(range(4068, 4169))), 2)
            self.assertIn("API listening on 127.0.0.1:", first.log)
            self.assertIn("port 4068 is in use", first.log + second.log)
            third.wait_for("retry")
            self.assertNotIn("API", third.log)

    def test_fault_31_the_rate_is_true_before_any_share(self):
        with Pool() as pool, mining(pool) as miner:
            port = port_of(miner)
            wait_until(lambda: float(records(port, "summary")[0]["KHS"]) > 0)
            (first,) = records(port, "summary")
            scans = wait_until(
                lambda: ask(port, "histo").count("|") >= 2 and records(port, "histo")
            )
            (later,) = records(port, "summary")
        self.assertEqual(first["ACC"], "0")
        self.assertAlmostEqual(float(first["KHS"]), float(first["HS"]) / 1000, delta=0.01)
        self.assertLess(int(first["TS"]), int(scans[-1]["TS"]) + 3)
        # Loose, since other tests take the CPU by turns.
        rates = [float(scan["KHS"]) for scan in scans]
        self.assertTrue(min(rates) / 4 < float(later["HS"]) < max(rates) * 4, (later, rates))

    def test_fault_32_a_restart_binds_at_once_and_a_busy_port_stops_nothing(self):
        port = free_port()
        for _ in range(2):  # the miner closes first, so its port is left in TIME_WAIT
            with waiting("-b", port) as miner:
                self.assertIn("NAME=", ask(port_of(miner), "summary"))
                self.assertNotIn("cannot listen", miner.log)
        with socket.create_server(("127.0.0.1", port)) as holder, Miner(*DEMO, "-b", port) as miner:
            miner.wait_for(f"cannot listen on 127.0.0.1:{port} (Address already in use)")
            miner.wait_for("accepted")
            holder.close()
            self.assertEqual(port_of(miner), port)

    def test_fault_33_a_stranger_is_answered_or_closed_with_the_missing_rule(self):
        with waiting("-b", f"127.0.0.1:{free_port()}") as miner:
            with connect(port_of(miner), STRANGER) as connection:
                start = time.monotonic()
                self.assertEqual(read_all(connection), "")
                self.assertLess(time.monotonic() - start, 4)  # not by the limit on a client's time
            miner.wait_for(f"refused {STRANGER}; to let it read, add it to --api-allow")
            ask(port_of(miner), "summary", STRANGER)
            ask(port_of(miner), "summary")
            self.assertEqual(len(re.findall("API: refused", miner.log)), 1)
        with waiting("-b", free_port(), "--api-allow", f"{STRANGER}/31") as miner:
            self.assertIn("NAME=", ask(port_of(miner), "summary", STRANGER))
            self.assertEqual(ask(port_of(miner), "summary", "127.0.0.4"), "")
