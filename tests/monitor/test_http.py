"""The server of --http-bind, and its JSON status."""

import json
import socket

import pytest
from support.api import connect, read_all
from support.lifetime import keep
from support.miner import ON_CPU, Miner, fetch, watched
from support.pool import HARD, HEIGHT, Pool
from support.server import free_port, has_ipv6

MINE = ("-a", "sha256d", *ON_CPU)
PATHS = ("/", "/status.json", "/metrics")


class TestStatus:
    def test_it_agrees_with_the_pool_and_its_three_rates_with_each_other(self):
        with Pool(difficulty=2**-15) as pool, watched(*MINE, *pool.flags, "-i", 16) as miner:
            report = miner.report_when(lambda report: report["shares"]["accepted"] > 400)
            assert miner.get("/status.json").getheader("Content-Type") == "application/json"
        shares, (device,), (shown,) = report["shares"], report["devices"], report["pools"]
        fates = ("accepted", "rejected", "stale", "unanswered", "lost", "in_flight")
        assert shares["found"] == sum(shares[fate] for fate in fates)
        assert shares["found"] == device["found"]
        assert shares["accepted"] <= pool.accepted
        assert shown["shares"]["accepted"] == shares["accepted"]
        assert [shown[key] for key in ("state", "current", "job", "height", "user", "algo")] == [
            "mining",
            True,
            "job1",
            HEIGHT,
            "me",
            "sha256d",
        ]
        assert shown["difficulty"] / pool.difficulty == pytest.approx(1, abs=5e-4)
        assert (device["state"], device["pci"], device["wrong"]) == ("mining", None, 0)
        # A busy pool leaves shares in flight, which have earned nothing yet.
        for key, part in (("by_minima", 1), ("by_shares", shares["accepted"] / shares["found"])):
            implied = report[key]
            assert implied["relative_error"] < 0.06
            ratio = implied["hashrate"] / part / report["average_hashrate"]
            assert ratio == pytest.approx(1, abs=6 * implied["relative_error"]), key

    def test_no_password_shows_and_any_name_is_valid_json(self):
        pool = Pool(difficulty=HARD)
        url = pool.url.replace("//", "//me:first-secret@")
        words = ("-o", url, "--pool-name", 'a\udcff"\n', "-o", url, "-p", "second-secret")
        with watched(*MINE, *words) as miner:
            miner.device_in("mining")
            texts = [miner.get(path).text for path in PATHS]
        assert "secret" not in "".join(texts)
        assert json.loads(texts[1])["pools"][0]["name"][:3] == 'a?"'


class TestServer:
    def test_it_only_reads_and_only_for_this_machines_names(self):
        miner = watched(*MINE, "--demo")
        for path in PATHS:
            reply = miner.get(path, headers={"Host": f"localhost:{miner.port}"})
            assert reply.status == 200
            assert "default-src 'none'" in reply.getheader("Content-Security-Policy")
            assert reply.getheader("Access-Control-Allow-Origin") is None
            assert miner.get(path, method="HEAD").status == 200
            assert miner.get(path, method="POST").status == 405
            for name in ("pages.example", "127.0.0.1.pages.example"):
                assert miner.get(path, headers={"Host": name}).status == 403
        assert miner.get("/quit").status == 404
        miner.wait_for(f"Status page at http://127.0.0.1:{miner.port}/")

    def test_silent_and_oversized_clients_shut_nobody_out(self):
        miner = watched(*MINE, "--demo")
        assert miner.get("/", headers={"Cookie": "x" * 33_000}).status == 431
        silent = [keep(connect(miner.port)) for _ in range(100)]
        silent[-1].sendall(b"GET / HT")
        assert miner.get("/metrics").status == 200
        assert [read_all(client) for client in silent] == [""] * len(silent)

    def test_a_busy_port_stops_nothing_and_is_taken_once_it_is_free(self):
        with socket.create_server(("127.0.0.1", 0)) as holder:
            port = holder.getsockname()[1]
            with Miner(*MINE, "--demo", "-b", 0, "--http-bind", port) as miner:
                miner.wait_for("(yes!)")
                holder.close()
                miner.wait_for("Status page at")
                assert fetch(port, "/").status == 200
        assert miner.log.count("Address already in use") == 1

    @pytest.mark.skipif(not has_ipv6(), reason="no IPv6")
    def test_ipv6(self):
        port = free_port()
        miner = Miner(*MINE, "--demo", "-b", 0, "--http-bind", f"[::1]:{port}")
        miner.wait_for(f"Status page at http://[::1]:{port}/")
        assert fetch(port, "/metrics", host="::1").status == 200
