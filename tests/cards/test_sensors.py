"""NVML, from the simulator and from a stand-in for an old driver."""

import os

from e2e.rig import ON_CPU, free_port, needs_simulator, run, run_json
from interface.client import port_of, records

from .pool import JudgingPool
from .watched import STAND_INS, UNTIMED, Watched, WithFolder, pci_address, simulated

SMALL = ("-a", "sha256d", "-i", 8, *UNTIMED)


def with_old_driver(count, fault=""):
    path = f"{STAND_INS}:{os.environ['LD_LIBRARY_PATH']}"
    return {**simulated(count), "LD_LIBRARY_PATH": path, "NVML_FAULT": fault}


def is_read(card):
    return card["sensors"]["celsius"] is not None


class NoSensors(WithFolder):
    def test_max_temp_says_that_it_cannot_protect_a_cpu(self):
        done = run("-a", "sha256d", "--demo", *ON_CPU, "--max-temp", 1, "--shares-limit", 1)
        self.assertEqual((done.returncode, done.stdout.count("--max-temp does nothing")), (0, 1))


@needs_simulator
class SimulatedCudaSensors(WithFolder):
    def heat(self, celsius):
        (self.folder / "draft").write_text(str(celsius))
        (self.folder / "draft").replace(self.folder / "celsius")

    def warm_rig(self, pool, *words):
        self.heat(70)
        cards = simulated(2, TEMPERATURE=f"0:{self.folder / 'celsius'}")
        return Watched(*pool.flags, *SMALL, "--max-temp", 80, *words, env=cards)

    def state_at(self, miner, celsius):
        self.heat(celsius)
        return miner.device_when(0, lambda card: card["sensors"]["celsius"] == celsius)["state"]

    def test_fault_21_sensors_are_matched_by_the_pci_address_that_is_shown_everywhere(self):
        places = [pci_address(card, 3) for card in range(3)]
        self.assertEqual([gpu["pci"] for gpu in run_json("-n", env=simulated(3))], places)
        with Watched("--demo", *SMALL, "-d", "2,0", "-b", free_port(), env=simulated(3)) as miner:
            report = miner.report_when(lambda report: all(map(is_read, report["devices"])))
            metrics, threads = miner.get("/metrics").text, records(port_of(miner), "threads")
            for card in (2, 0):  # the simulator's readings rise with the card's number
                line = f"GPU #{card} at {places[card]}: {50 + card} C, {300 + card} W, "
                miner.wait_for(line + f"fan {40 + card}%, core 1980 MHz, memory 2619 MHz")
        for card, shown, thread in zip((2, 0), report["devices"], threads, strict=True):
            self.assertEqual(shown["pci"], places[card])
            readings = [shown["sensors"][key] for key in ("celsius", "watts", "fan_percent")]
            self.assertEqual(readings, [50 + card, 300 + card, 40 + card])
            fields = [float(thread[key]) for key in ("GPU", "BUS", "TEMP", "POWER")]
            self.assertEqual(
                fields, [card, int(places[card][5:7], 16), 50 + card, readings[1] * 1e3]
            )
            labels = f'device="GPU #{card}",pci="{places[card]}"'
            self.assertRegex(metrics, rf"temperature_celsius{{.*{labels}}} {50 + card}\n")
            self.assertRegex(metrics, rf"fan_ratio{{.*{labels}}} {(40 + card) / 100}\n")

    def test_a_hot_card_rests_until_it_is_under_resume_temp(self):
        with JudgingPool(2**8) as pool, self.warm_rig(pool, "--resume-temp", 60) as miner:
            miner.finds_more(0)
            self.assertEqual(self.state_at(miner, 80), "mining")
            self.heat(81)
            resting = miner.device_in("cooling")
            self.assertEqual(self.state_at(miner, 60), "cooling")
            miner.finds_more(1)
            card = miner.report()["devices"][0]
            self.assertEqual((card["hashes"], card["hashrate"]), (resting["hashes"], 0))
            self.heat(59)
            self.assertEqual(miner.finds_more(0)["failures"], 0)
        self.assertRegex(miner.log, r"(?s)81 C is above --max-temp.*cooled to 59 C, resuming")
        self.assertEqual(set(pool.verdicts), {"good"})

    def test_a_hot_card_that_loses_its_sensors_rests_on_and_resumes_5_degrees_lower(self):
        with JudgingPool(2**8) as pool, self.warm_rig(pool) as miner:
            self.heat(90)
            miner.device_in("cooling")
            self.cure("celsius")
            miner.wait_for("its sensors do not answer, so under --max-temp it pauses")
            card = miner.report()["devices"][0]
            self.assertEqual((card["state"], is_read(card)), ("cooling", False))
            self.assertEqual(self.state_at(miner, 75), "cooling")
            self.heat(74)
            miner.finds_more(0)

    def test_an_old_driver_gives_what_it_has_and_a_stuck_query_holds_up_nothing(self):
        with Watched("--demo", *SMALL, env=with_old_driver(2, pci_address(0, 2))) as miner:
            sensors = miner.device_when(1, is_read)["sensors"]
            miner.device_when(0, lambda card: card["sensors"]["lost"])
            miner.finds_more(0)
            self.assertEqual(miner.report()["driver"], "470.1")
            self.assertNotIn("nadir_device_fan_ratio{", miner.get("/metrics").text)
            miner.process.terminate()
            self.assertEqual(miner.status(), 0)
        known = {key: value for key, value in sensors.items() if value is not None}
        self.assertEqual(known, {"lost": False, "celsius": 66})

    def test_under_max_temp_a_card_mines_only_while_its_temperature_is_known(self):
        cards = simulated(2, TEMPERATURE=f"0:{self.folder / 'celsius'}")
        with (
            JudgingPool(2**8) as pool,
            Watched(*pool.flags, *SMALL, "--max-temp", 80, env=cards) as miner,
        ):
            miner.finds_more(1)
            card = miner.report()["devices"][0]
            self.assertEqual((card["state"], card["hashes"]), ("cooling", 0))
            self.heat(79)
            miner.finds_more(0)
            self.cure("celsius")
            miner.device_in("cooling")
            self.heat(79)
            miner.finds_more(0)

    def test_without_nvml_the_cards_mine_unless_max_temp_is_given(self):
        words, driver = ("--demo", *SMALL, "--shares-limit", 1), with_old_driver(1, "init")
        self.assertEqual(run(*words, env=driver).returncode, 0)
        done = run(*words, "--max-temp", 80, env=driver)
        self.assertEqual((done.returncode, "accepted" in done.stdout), (3, False))
        self.assertRegex(done.stdout, "No card mines under --max-temp.*library version mismatch")
