"""NVML, from the simulator and from a stand-in for an old driver."""

import os
import re

import pytest
from support.api import port_of, records
from support.cards import STAND_INS, UNTIMED, pci_address, simulated
from support.miner import ON_CPU, run, run_json, watched
from support.pool import Pool
from support.server import free_port

SMALL = ("-a", "sha256d", "-i", 8, *UNTIMED)


def with_old_driver(count, fault=""):
    path = f"{STAND_INS}:{os.environ['LD_LIBRARY_PATH']}"
    return {**simulated(count), "LD_LIBRARY_PATH": path, "NVML_FAULT": fault}


def is_read(card):
    return card["sensors"]["celsius"] is not None


def heat(folder, celsius):
    (folder / "draft").write_text(str(celsius))
    (folder / "draft").replace(folder / "celsius")


def state_at(miner, folder, celsius):
    heat(folder, celsius)
    return miner.device_when(0, lambda card: card["sensors"]["celsius"] == celsius)["state"]


def under_max_temp(pool, folder, *words):
    cards = simulated(2, TEMPERATURE=f"0:{folder / 'celsius'}")
    return watched(*pool.flags, *SMALL, "--max-temp", 80, *words, env=cards)


class TestNoSensors:
    def test_max_temp_says_that_it_cannot_protect_a_cpu(self):
        done = run("-a", "sha256d", "--demo", *ON_CPU, "--max-temp", 1, "--shares-limit", 1)
        assert (done.returncode, done.stdout.count("--max-temp does nothing")) == (0, 1)


@pytest.mark.simulator
class TestSimulatedSensors:
    def test_fault_21_sensors_are_matched_by_the_pci_address_that_is_shown_everywhere(self):
        places = [pci_address(card, 3) for card in range(3)]
        assert [gpu["pci"] for gpu in run_json("-n", env=simulated(3))] == places
        with watched("--demo", *SMALL, "-d", "2,0", "-b", free_port(), env=simulated(3)) as miner:
            report = miner.report_when(lambda report: all(map(is_read, report["devices"])))
            metrics, threads = miner.get("/metrics").text, records(port_of(miner), "threads")
            for card in (2, 0):  # the simulator's readings rise with the card's number
                line = f"GPU #{card} at {places[card]}: {50 + card} C, {300 + card} W, "
                miner.wait_for(line + f"fan {40 + card}%, core 1980 MHz, memory 2619 MHz")
        for card, shown, thread in zip((2, 0), report["devices"], threads, strict=True):
            assert shown["pci"] == places[card]
            readings = [shown["sensors"][key] for key in ("celsius", "watts", "fan_percent")]
            assert readings == [50 + card, 300 + card, 40 + card]
            fields = [float(thread[key]) for key in ("GPU", "BUS", "TEMP", "POWER")]
            assert fields == [card, int(places[card][5:7], 16), 50 + card, readings[1] * 1e3]
            labels = f'device="GPU #{card}",pci="{places[card]}"'
            assert re.search(rf"temperature_celsius{{.*{labels}}} {50 + card}\n", metrics)
            assert re.search(rf"fan_ratio{{.*{labels}}} {(40 + card) / 100}\n", metrics)

    def test_a_hot_card_rests_until_it_is_under_resume_temp(self, tmp_path):
        heat(tmp_path, 70)
        pool = Pool(difficulty=2**-24)
        with under_max_temp(pool, tmp_path, "--resume-temp", 60) as miner:
            miner.finds_more(0)
            assert state_at(miner, tmp_path, 80) == "mining"
            heat(tmp_path, 81)
            resting = miner.device_in("cooling")
            assert state_at(miner, tmp_path, 60) == "cooling"
            miner.finds_more(1)
            card = miner.report()["devices"][0]
            assert (card["hashes"], card["hashrate"]) == (resting["hashes"], 0)
            heat(tmp_path, 59)
            assert miner.finds_more(0)["failures"] == 0
        assert re.search(r"(?s)81 C is above --max-temp.*cooled to 59 C, resuming", miner.log)
        assert pool.got_only_good_shares()

    def test_a_hot_card_that_loses_its_sensors_rests_on_and_resumes_5_degrees_lower(self, tmp_path):
        heat(tmp_path, 70)
        with Pool(difficulty=2**-24) as pool, under_max_temp(pool, tmp_path) as miner:
            heat(tmp_path, 90)
            miner.device_in("cooling")
            (tmp_path / "celsius").unlink()
            miner.wait_for("its sensors do not answer, so under --max-temp it pauses")
            card = miner.report()["devices"][0]
            assert (card["state"], is_read(card)) == ("cooling", False)
            assert state_at(miner, tmp_path, 75) == "cooling"
            heat(tmp_path, 74)
            miner.finds_more(0)

    def test_an_old_driver_gives_what_it_has_and_a_stuck_query_holds_up_nothing(self):
        with watched("--demo", *SMALL, env=with_old_driver(2, pci_address(0, 2))) as miner:
            sensors = miner.device_when(1, is_read)["sensors"]
            miner.device_when(0, lambda card: card["sensors"]["lost"])
            miner.finds_more(0)
            assert miner.report()["driver"] == "470.1"
            assert "nadir_device_fan_ratio{" not in miner.get("/metrics").text
            miner.process.terminate()
            assert miner.status() == 0
        known = {key: value for key, value in sensors.items() if value is not None}
        assert known == {"lost": False, "celsius": 66}

    def test_under_max_temp_a_card_mines_only_while_its_temperature_is_known(self, tmp_path):
        pool = Pool(difficulty=2**-24)
        with under_max_temp(pool, tmp_path) as miner:
            miner.finds_more(1)
            card = miner.report()["devices"][0]
            assert (card["state"], card["hashes"]) == ("cooling", 0)
            heat(tmp_path, 79)
            miner.finds_more(0)
            (tmp_path / "celsius").unlink()
            miner.device_in("cooling")
            heat(tmp_path, 79)
            miner.finds_more(0)

    def test_without_nvml_the_cards_mine_unless_max_temp_is_given(self):
        words, driver = ("--demo", *SMALL, "--shares-limit", 1), with_old_driver(1, "init")
        assert run(*words, env=driver).returncode == 0
        done = run(*words, "--max-temp", 80, env=driver)
        assert (done.returncode, "accepted" in done.stdout) == (3, False)
        assert re.search("No card mines under --max-temp.*library version mismatch", done.stdout)
