"""A fault, a hang or a crash costs one worker."""

import os
import re
import signal
import time

import pytest
from support.api import ask, port_of
from support.cards import UNTIMED, pci_address, simulated
from support.miner import ON_CPU, run, wait_until, watched
from support.pool import Pool
from support.server import free_port

SMALL = ("-a", "sha256d", "-i", 10, *UNTIMED)


class TestBrokenModules:
    @pytest.mark.parametrize(
        "fault, cause, words",
        [
            ("crash-once", "the worker ended: Aborted", ()),
            ("hang-once", "hung for 2 s while mining", ("--hang-timeout", 2)),
            ("hang-once", "a thread hung for 2 s", ("--hang-timeout", 2, "-t", 2)),
        ],
        ids=["crash", "hang", "one_hung_thread"],
    )
    def test_a_fault_costs_a_restart_and_not_the_connection(self, unruly, fault, cause, words):
        with Pool(difficulty=2**-14) as pool, unruly.mine(*pool.flags, *ON_CPU, *words) as miner:
            miner.finds_more()
            unruly.plant(fault)
            miner.wait_for("CPU: restarted")
            device = miner.finds_more()
        assert re.search(rf"CPU: {cause}.*; it restarts in 1 s \(1 of 5\)", miner.log)
        assert re.search(cause, device["last_failure"])
        assert pool.got_only_good_shares() and len(pool.logins) == 1

    def test_a_module_that_keeps_crashing_ends_the_run(self, unruly):
        with unruly.mine("--demo", *ON_CPU, "--max-restarts", 2) as miner:
            miner.device_in("mining")
            unruly.plant("crash")
            assert miner.status() == 5
        assert miner.pauses() == [1, 2]

    def test_nothing_but_wrong_results_brings_a_restart(self, unruly):
        with unruly.mine("--demo", *ON_CPU, "-i", 10) as miner:
            miner.device_in("mining")
            unruly.plant("lie")
            miner.wait_for("100 batches in a row were wrong")
        assert "CPU computes wrongly: 1 of " in miner.log
        assert miner.log.count("does not validate on CPU!") <= 11

    def test_time_in_which_nadir_was_suspended_is_no_hang(self, unruly):
        miner = unruly.mine("--demo", *ON_CPU, "--hang-timeout", 2)
        miner.finds_more()
        os.killpg(miner.process.pid, signal.SIGSTOP)
        time.sleep(3)
        os.killpg(miner.process.pid, signal.SIGCONT)
        assert miner.finds_more()["failures"] == 0


@pytest.mark.simulator
class TestSimulatedFailures:
    def test_one_card_faults_one_hangs_and_one_flips_bits(self):
        cards = simulated(3, FAIL_LAUNCH="0:6", HANG_LAUNCH="1:6", HANG_MS=0, FLIP_RATE="2:0.01")
        words = (*SMALL, "--hang-timeout", 3, "--max-restarts", 1)
        with Pool(difficulty=2**-23) as pool, watched(*pool.flags, *words, env=cards) as miner:
            stalled = miner.device_in("stalled", 1)
            pool.announce()
            miner.device_in("parked", 0)
            miner.device_in("parked", 1)
            miner.device_when(2, lambda card: card["wrong"] >= 5)
            miner.finds_more(2)
            report = miner.report_when(lambda report: report["devices"][2]["state"] == "mining")
            metrics = miner.get("/metrics").text
        assert pool.got_only_good_shares()
        assert pool.accepted > 20

        faulty, hung, flipping = report["devices"]
        assert (stalled["hashrate"], faulty["hashrate"], hung["hashrate"]) == (0, 0, 0)
        assert report["hashrate"] == flipping["hashrate"]
        assert re.search(r"Cuda error in func .*\(719\)", faulty["last_failure"])
        assert "hung for 3 s" in hung["last_failure"]
        for card in (faulty, hung):
            assert (card["failures"], card["wrong"]) == (2, 0)
            assert card["found"] > 0
            assert f"the card at {card['pci']} is parked, and the rest mine on" in miner.log
            assert f'pci="{card["pci"]}",state="parked"}} 1' in metrics
        assert flipping["wrong"] < flipping["checked"] / 2

        named = re.findall(r"] (.*) computes wrongly: (\d+) of (\d+) batches \((.*)%\)", miner.log)
        assert {name for name, *_ in named} == {f"GPU #2 at {pci_address(2, 3)}"}
        for _, wrong, checked, percent in named:
            assert float(percent) == pytest.approx(100 * int(wrong) / int(checked), abs=0.06)

    def test_fault_18_an_illegal_access_shows_as_zero_and_the_card_recovers(self, tmp_path):
        cards = simulated(2, FAIL_LAUNCH="0:12", FAIL_ERROR=700, COUNT_FILE=tmp_path / "count")
        with Pool(difficulty=2**-23) as pool, watched(*pool.flags, *SMALL, env=cards) as miner:
            down = miner.device_in("restarting")
            miner.finds_more(1)
            miner.wait_for(f"GPU #0 at {pci_address(0, 2)}: restarted")
            assert miner.finds_more(0)["failures"] == 1
            assert miner.report()["devices"][1]["failures"] == 0
        assert "(700)" in down["last_failure"]
        # The first launch was for the known answer.
        assert down["hashrate"] == 0
        assert down["hashes"] in (9 * 1024, 10 * 1024)
        assert pool.got_only_good_shares()

    def test_fault_19_a_card_that_always_faults_backs_off_and_is_parked(self):
        cards = simulated(2, FAIL_LAUNCH="1:3")
        with watched("--demo", *SMALL, "--max-restarts", 3, env=cards) as miner:
            assert miner.device_in("parked", 1)["failures"] == 4
            assert len(miner.workers()) == 1
            miner.finds_more(0)
        assert miner.pauses() == [1, 2, 4]

    def test_fault_19_or_the_run_ends_with_status_5(self):
        words = ("--demo", *SMALL, "--max-restarts", 1, "--on-card-failure", "exit")
        done = run(*words, env=simulated(2, FAIL_LAUNCH="1:3"), status=5)
        assert re.search(rf"(?s)restarts in 1 s.*{pci_address(1, 2)} has failed", done.stdout)

    def test_fault_20_a_card_newer_than_the_build_runs_its_ptx(self):
        done = run("--demo", *SMALL, "--shares-limit", 1, env=simulated(1, CC=121), status=0)
        assert re.search(r"(?s)sm_121.*accepted: 1/1", done.stdout)

    def test_fault_20_a_card_without_code_gets_one_line_and_the_rest_mine(self):
        with watched("--demo", *SMALL, env=simulated(2, CC="90,0:50")) as miner:
            miner.device_in("parked", 0)
            miner.finds_more(1)
        (line,) = [line for line in miner.log.splitlines() if "no code" in line]
        assert re.search(rf"GPU #0.*\(sm_50\).*--with-cuda-arch=50.*{pci_address(0, 2)}", line)
        assert miner.pauses() == []

    def test_a_parked_card_gets_another_chance_with_another_algorithm(self, tmp_path, unruly):
        cards = simulated(2, FAIL_LAUNCH="1:3", COUNT_FILE=tmp_path / "count")
        words = ("-i", 10, *UNTIMED, "--max-restarts", 0, "-b", free_port(), "--api-remote")
        first, second = Pool(difficulty=2**-23), Pool(difficulty=2**-23)
        pools = (*first.flags, *second.flags, "--pool-algo", "sha256d")
        with unruly.mine(*pools, *words, env=cards) as miner:
            miner.device_in("parked", 1)
            assert "ok" in ask(port_of(miner), "switchpool|1")
            miner.finds_more(1)
            report = miner.report_when(lambda report: report["pools"][1]["shares"]["accepted"])
        assert report["algo"] == "sha256d"
        assert [card["failures"] for card in report["devices"]] == [0, 1]
        assert first.accepted == len(first.shares) and second.got_only_good_shares()

    def test_a_killed_worker_is_replaced(self):
        miner = watched("--demo", *SMALL, env=simulated(1))
        miner.device_in("mining")
        (worker,) = miner.workers()
        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: set(miner.workers()) - {worker})
        assert miner.finds_more()["last_failure"] == "the worker ended: Killed"
