"""/metrics and the files of contrib/, as Prometheus and systemd read them."""

import json
import re
from urllib.parse import quote

import pytest
from support.cards import UNTIMED, simulated
from support.miner import NADIR, ON_CPU, SOURCE, Miner, fetch, run, watched
from support.pool import Pool
from support.server import free_port

ALERTS_TEST = SOURCE / "tests/monitor/alerts_test.yml"
CONTRIB = SOURCE / "contrib"
AWKWARD_NAME = 'a"b\\n} 1 é'


def complaints(metrics):
    done = run("check", "metrics", program="promtool", input=metrics)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.needs("prometheus", "promtool")
class TestPrometheus:
    def scrape(self, miner, tmp_path):
        """Returns a function that asks the server a query."""
        port = free_port()
        job = {"job_name": "nadir", "static_configs": [{"targets": [f"127.0.0.1:{miner.port}"]}]}
        config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}
        (tmp_path / "config").write_text(json.dumps(config))
        words = [f"--config.file={tmp_path}/config", f"--storage.tsdb.path={tmp_path}/data"]
        words += [f"--web.listen-address=127.0.0.1:{port}", "--log.level=error"]

        def ask(query):
            reply = fetch(port, f"/api/v1/query?query={quote(query)}")
            return reply and reply.status == 200 and json.loads(reply.text)["data"]["result"]

        server = Miner(*words, program="prometheus")
        return lambda query: server.until(lambda: ask(query))

    def test_it_scrapes_a_miner_and_names_come_through_as_they_are(self, tmp_path):
        words = ("-a", "sha256d", *ON_CPU, "--pool-name", AWKWARD_NAME, "--max-log-rate", 60)
        with Pool(difficulty=2**-10) as pool, watched(*pool.flags, *words) as miner:
            assert complaints(miner.get("/metrics").text) == (0, "")
            ask = self.scrape(miner, tmp_path)
            (accepted,) = ask('nadir_pool_shares_total{result="accepted"} > 0')
            (state,) = ask("nadir_device_state == 1")
            ask("nadir_hashes_per_second > 0 and on(instance) up == 1")
            assert complaints(miner.get("/metrics").text) == (0, "")
        assert accepted["metric"]["name"] == AWKWARD_NAME
        assert int(accepted["value"][1]) <= pool.accepted
        assert (state["metric"]["device"], state["metric"]["state"]) == ("CPU", "mining")

    def test_each_alert_fires_on_its_fault_and_none_on_a_healthy_rig(self):
        run("test", "rules", ALERTS_TEST, program="promtool", status=0)
        alerts = set(re.findall(r"alert: (\w+)", (CONTRIB / "alerts.yml").read_text()))
        tested = set(re.findall(r'alertname="(\w+)"', ALERTS_TEST.read_text()))
        assert alerts == tested


@pytest.mark.needs("prometheus", "promtool")
@pytest.mark.simulator
class TestSimulatedMetrics:
    def test_they_are_clean_distinct_and_hold_all_that_the_alerts_use(self):
        words = ("-a", "sha256d", *UNTIMED, "-i", 8, "-d", "0,0,1")
        pool = Pool(difficulty=2**-24)
        with watched(*pool.flags, *words, env=simulated(2)) as miner:
            miner.finds_more(2)
            miner.report_when(lambda report: report["devices"][2]["sensors"]["celsius"])
            metrics = miner.get("/metrics").text
        assert complaints(metrics) == (0, "")
        series = re.findall(r"^(nadir_.*) \S+$", metrics, re.MULTILINE)
        assert len(series) == len(set(series))
        used = set(re.findall(r"nadir_\w+", (CONTRIB / "alerts.yml").read_text()))
        assert used - {name.partition("{")[0] for name in series} == set()


class TestSystemd:
    @pytest.mark.needs("systemd-analyze")
    def test_the_unit_is_valid(self, tmp_path):
        unit = tmp_path / "nadir.service"
        unit.write_text((CONTRIB / unit.name).read_text().replace("/usr/local/bin/nadir", NADIR))
        done = run("verify", unit, program="systemd-analyze")
        assert (done.returncode, done.stderr) == (0, "")
