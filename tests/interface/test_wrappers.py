"""The programs that launch ccminer: the line that each starts it with, and how each reads it."""

import json
import os
import re

import pytest
from support.api import wait_for_reply
from support.miner import NADIR, Miner, proc, run
from support.pool import HARD, Pool
from support.server import free_port


def hive_values(reply, key):
    """HiveOS takes every field whose name ends in the key."""
    return [field.partition("=")[2] for field in re.split("[;|]", reply) if f"{key}=" in field]


def powershell_table(reply):
    """ConvertFrom-StringData, to which a backslash is an escape and a repeated key an error."""
    pairs = [field.split("=", 1) for field in reply.split(";")]
    assert "\\" not in reply and len(dict(pairs)) == len(pairs), reply
    return dict(pairs)


def nicehash_records(reply):
    records = [text.split(";") for text in reply.split("|") if "=" in text]
    return [dict(field.split("=") for field in record) for record in records]


def has_rates(reply):
    return "KHS=" in reply and ";KHS=0.00;" not in reply


class TestWrappers:
    """On the CPU, where -t stands in for the list of cards."""

    cards, env = [0], None

    def devices(self, flag):
        return ("--backend=cpu", "-t1")

    @pytest.fixture(autouse=True)
    def set_up(self):
        self.pool, self.port = Pool(difficulty=HARD), free_port()

    def test_hiveos(self, tmp_path):
        os.symlink(NADIR, tmp_path / "ccminer")
        pools = [{"user": "W.rig", "url": self.pool.url, "pass": "x", "algo": "sha256d"}]
        (tmp_path / "pools.conf").write_text(json.dumps({"api-bind": self.port, "pools": pools}))
        words = ("-c", "pools.conf", *self.devices("-d"))
        with Miner(*words, env=self.env, program="./ccminer", cwd=tmp_path) as miner:
            assert self.pool.next_login(miner) == ("W.rig", "x")
            assert proc(miner.process.pid, "comm") == "ccminer\n"
            threads = wait_for_reply(self.port, "threads\n", has_rates)
            summary = wait_for_reply(self.port, "summary\n", has_rates)
        assert "TEMP=0.0" not in threads
        for key in ("KHS", "TEMP", "FAN", "BUS"):
            values = [json.loads(value) for value in hive_values(threads, key)]
            assert len(values) == len(self.cards), key
        assert len(set(hive_values(threads, "BUS"))) == len(self.cards)
        assert re.search(r";UPTIME=\d+;", summary)
        found = [hive_values(summary, key) for key in ("ALGO", "ACC", "REJ", "VER")]
        assert found == [["sha256d"], ["0"], ["0"], [run("-V").stdout.split()[1]]]

    def test_rainbowminer_and_multipoolminer(self):
        words = ("-T", 50000, "-R", 1, "-b", self.port, *self.devices("-d"), "-a", "sha256d", "-q")
        words += (self.pool, "-u", "W", "-p", "c=BTC,d=8", "-N", 1, "--submit-stale")
        with Miner(*words, env=self.env) as miner:
            assert self.pool.next_login(miner) == ("W", "c=BTC,d=8")
            table = powershell_table(wait_for_reply(self.port, "summary\r\n", has_rates))
        assert (int(table["ACC"]), int(table["REJ"])) == (0, 0)
        rate = float(table["HS"])
        assert float(table["KHS"]) * 1000 == pytest.approx(rate, abs=6)

    def test_nicehash(self):
        words = ("--algo=sha256d", f"--url={self.pool.url}", "--user=W", f"--api-bind={self.port}")
        head = "HTTP/1.1\r\nHost: 127.0.0.1\r\nUser-Agent: NiceHashMiner/3\r\n\r\n"
        with Miner(*words, *self.devices("--devices"), env=self.env) as miner:
            assert self.pool.next_login(miner) == ("W", "")
            threads = wait_for_reply(self.port, f"GET /threads {head}", has_rates)
            summary = wait_for_reply(self.port, f"GET /summary {head}", has_rates)
        assert float(nicehash_records(summary)[0]["KHS"]) > 0
        cards = nicehash_records(threads)
        assert [int(card["GPU"]) for card in cards] == self.cards
        for card in cards:
            assert (int(card["POWER"]) > 0) == bool(self.env)

    def test_timed_benchmarks_of_nicehash_and_awesome_miner(self):
        words = ("--benchmark", "--time-limit", 1, *self.devices("--devices"), "-b", self.port)
        done = run("--algo=sha256d", *words, env=self.env, status=0)
        number, prefix = re.search(r"Benchmark: ([\d.]+) (.?)H/s", done.stdout).groups()
        rate = float(number) * 1000 ** ["", "k", "M", "G"].index(prefix)
        assert rate / int(done.stderr) == pytest.approx(1, abs=5e-3)
        assert "Unknown algo parameter" in run("--algo=x99", *words).stderr


@pytest.mark.simulator
class TestWrappersWithCuda(TestWrappers):
    cards, env = [2, 0], {"GPUSIM_DEVICES": 3}

    def devices(self, flag):
        return (flag, "2,0")
