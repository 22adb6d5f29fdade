"""The TCP API of a running miner. unit/api.c has the replies byte for byte."""

import re
import socket
import time

import pytest
from support.api import STRANGER, ask, connect, port_of, read_all, records
from support.lifetime import keep
from support.miner import ON_CPU, Miner, wait_until, waiting
from support.pool import EASY, HARD, HEIGHT, Pool
from support.server import free_port

DEMO = ("-a", "sha256d", "--demo", *ON_CPU)


def with_api(pool, *words):
    return Miner("-a", "sha256d", *pool.flags, "-b", free_port(), *ON_CPU, *words)


class TestApi:
    def test_every_reading_command_describes_the_run(self):
        pool = Pool(difficulty=EASY, job_prefix="a;ACC=9|\x1b")
        with with_api(pool, "-O", "W.rig:s3cret", "-i", 12.5) as miner:
            port = port_of(miner)
            miner.wait_for("accepted: 2/2")
            wait_until(lambda: ask(port, "histo") != "\0")
            names = ask(port, "help").removesuffix("|\0").split()
            replies = {name: records(port, name) for name in names}
        assert len(replies) == 7
        assert "s3cret" not in str(replies)
        for name, expected in {
            "summary": dict(ALGO="sha256d", GPUS="1", REJ="0", POOLS="1", DIFF="1.000000"),
            "threads": {"GPU": "0", "TEMP": "-1.0", "I": "12.5", "THR": "6144", "HWF": "0"},
            "pool": {"POOL": pool.address, "URL": pool.url, "USER": "W.rig", "JOB": "a_ACC_9__1"},
            "histo": {"H": str(HEIGHT)},
            "scanlog": {"H": str(HEIGHT), "P": "0"},
        }.items():
            assert {key: replies[name][0][key] for key in expected} == expected, name
        assert replies["pool"][0]["DIFF"] == f"{EASY:.6f}"
        assert int(replies["hwinfo"][-1]["CPUS"]) > 0
        for name in ("summary", "threads", "pool"):
            assert int(replies[name][0]["ACC"]) >= 2

    def test_requests_may_come_in_pieces_and_unknown_ones_get_no_bytes(self):
        miner = waiting("-b", free_port())
        port = port_of(miner)
        for request in ("nothing", "SUMMARY\n", "\n", "summary" * 74, "x" * 100000):
            assert ask(port, request) == ""
        with connect(port) as connection:
            connection.sendall(b"sum")
            connection.sendall(b"mary")
            connection.shutdown(socket.SHUT_WR)
            assert re.search(r"\ANAME=nadir;[^\n]*\|\0\Z", read_all(connection))

    def test_silent_clients_hold_up_nobody_and_are_closed(self):
        miner = waiting("-b", free_port())
        port = port_of(miner)
        silent = [keep(connect(port)) for _ in range(100)]
        assert "NAME=" in ask(port, "summary")
        silent[-1].setblocking(False)
        with pytest.raises(BlockingIOError):
            silent[-1].recv(1)
        silent[-1].setblocking(True)
        assert [read_all(client) for client in silent] == [""] * 100

    def test_it_is_read_only_unless_control_is_granted(self):
        for words in ((), ("--api-allow", "127.0.0.1"), ("--api-allow", f"W:{STRANGER}")):
            with waiting("-b", free_port(), *words) as miner:
                port = port_of(miner)
                for request in ("quit", "switchpool\n", f"seturl|{Pool(up=False).url}\n"):
                    assert ask(port, request) == "fail|\0"
                miner.wait_for("refused 'quit' from 127.0.0.1, which needs --api-allow W:127.0.0.1")
                assert "NAME=" in ask(port, "summary")

    def test_control_switches_pools_and_ends_the_run(self):
        first, second, third = (Pool(difficulty=HARD) for _ in range(3))
        with with_api(first, "-u", "me", second, "--api-allow", "W:127.0.0.1") as miner:
            port = port_of(miner)
            first.next_login(miner)
            assert ask(port, "switchpool|5\n") == "fail|\0"
            assert ask(port, "switchpool|1|") == "ok|\0"
            second.next_login(miner)
            wait_until(lambda: records(port, "pool")[0]["URL"] == second.url)
            assert ask(port, f"seturl|ftp://{third.address}\n") == "fail|\0"
            url = f"stratum+tcp://you:s3cret@{third.address}"
            assert ask(port, f"seturl|{url}\n") == "ok|\0"
            assert third.next_login(miner) == ("you", "s3cret")
            assert "s3cret" not in ask(port, "pool") + miner.log
            assert ask(port, f"seturl|{first.url}|") == "ok|\0"
            wait_until(lambda: ("you", "s3cret") in first.logins)
            wait_until(lambda: records(port, "pool")[0]["URL"] == first.url)
            assert records(port, "summary")[0]["POOLS"] == "3"
            assert ask(port, "switchpool\n") == "ok|\0"
            wait_until(lambda: records(port, "pool")[0]["USER"] == "me")
            assert ask(port, "quit") == "bye|\0"
            assert miner.status() == 1

    def test_a_web_page_has_no_control_even_where_it_is_granted(self):
        pool = Pool(difficulty=HARD)
        other = Pool(difficulty=HARD)
        with with_api(pool, "--api-remote") as miner:
            port = port_of(miner)
            head = f" HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nSec-Fetch-Mode: no-cors\r\n\r\n"
            for request, reply in (
                (f"GET /quit{head}", "fail|\0"),
                (f"GET /seturl/{other.address}{head}", "fail|\0"),
                (f"POST /{head}seturl|{other.url}\nquit\n", ""),
                (f"quit| /{head}", ""),
            ):
                assert ask(port, request) == reply
            miner.wait_for("over HTTP")
            assert f"URL={pool.url};" in ask(port, f"GET /pool{head}")
            assert other.logins == []

    def test_miners_on_one_machine_each_get_a_port_unless_it_is_off(self):
        with waiting() as first, waiting() as second, waiting("-b", 0) as third:
            ports = {port_of(first), port_of(second)}
            assert len(ports & set(range(4068, 4169))) == 2
            assert "API listening on 127.0.0.1:" in first.log
            assert "port 4068 is in use" in first.log + second.log
            third.wait_for("retry")
            assert "API" not in third.log

    def test_fault_31_the_rate_is_true_before_any_share(self):
        with Pool(difficulty=HARD) as pool, with_api(pool) as miner:
            port = port_of(miner)
            wait_until(lambda: float(records(port, "summary")[0]["KHS"]) > 0)
            (first,) = records(port, "summary")
            scans = wait_until(
                lambda: ask(port, "histo").count("|") >= 2 and records(port, "histo")
            )
            (later,) = records(port, "summary")
        assert first["ACC"] == "0"
        assert float(first["KHS"]) == pytest.approx(float(first["HS"]) / 1000, abs=0.01)
        assert int(first["TS"]) < int(scans[-1]["TS"]) + 3
        # Loose, since other tests take the CPU by turns.
        rates = [float(scan["KHS"]) for scan in scans]
        assert min(rates) / 4 < float(later["HS"]) < max(rates) * 4, (later, rates)

    def test_fault_32_a_restart_binds_at_once_and_a_busy_port_stops_nothing(self):
        port = free_port()
        for _ in range(2):  # the miner closes first, so its port is left in TIME_WAIT
            with waiting("-b", port) as miner:
                assert "NAME=" in ask(port_of(miner), "summary")
                assert "cannot listen" not in miner.log
        with socket.create_server(("127.0.0.1", port)) as holder, Miner(*DEMO, "-b", port) as miner:
            miner.wait_for(f"cannot listen on 127.0.0.1:{port} (Address already in use)")
            miner.wait_for("accepted")
            holder.close()
            assert port_of(miner) == port

    def test_fault_33_a_stranger_is_answered_or_closed_with_the_missing_rule(self):
        with waiting("-b", f"127.0.0.1:{free_port()}") as miner:
            with connect(port_of(miner), STRANGER) as connection:
                start = time.monotonic()
                assert read_all(connection) == ""
                assert time.monotonic() - start < 4  # not by the limit on a client's time
            miner.wait_for(f"refused {STRANGER}; to let it read, add it to --api-allow")
            ask(port_of(miner), "summary", STRANGER)
            ask(port_of(miner), "summary")
            assert len(re.findall("API: refused", miner.log)) == 1
        miner = waiting("-b", free_port(), "--api-allow", f"{STRANGER}/31")
        assert "NAME=" in ask(port_of(miner), "summary", STRANGER)
        assert ask(port_of(miner), "summary", "127.0.0.4") == ""
