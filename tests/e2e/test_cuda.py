"""GPUs, and what happens when they fail. The faults need the simulator."""

import signal
import time
import unittest

from .rig import GENESIS, PATIENCE, Miner, gpus, needs_gpu, needs_simulator, run, run_json

UNTIMED = ("--cuda-variant", "cuda")  # or timing the kernels would use up the counted launches
DEMO = ("-a", "sha256d", "--demo", "--max-restarts", 0, *UNTIMED)
BENCHMARK = ("-a", "sha256d", "--benchmark", "--time-limit", 1)


@needs_gpu
class Cuda(unittest.TestCase):
    def test_the_selftest_passes(self):
        done = run("--selftest", "--backend", "cuda", timeout=3 * PATIENCE)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn("ok   scrypt on GPU #0", done.stdout)
        self.assertIn("ok   sha256d on GPU #0 with cuda-plain", done.stdout)
        self.assertIn("ok   x16r on GPU #0 with sha512-multiply", done.stdout)
        self.assertIn("ok   kawpow on GPU #0 with compact", done.stdout)

    def test_the_card_is_listed_in_ccminers_words(self):
        self.assertRegex(run("-n").stderr, r"^GPU #0: SM \d+\.\d .+ @ \d+ MHz \(MEM \d+\)")

    def test_the_demo_mines_on_it_by_default(self):
        done = run(*DEMO, "--shares-limit", 3, "-i", 12.5)
        self.assertEqual(done.returncode, 0)
        self.assertIn("GPU #0: Intensity set to 12.5, 6144 cuda threads", done.stdout)
        self.assertIn("accepted: 3/3", done.stdout)

    def test_a_missing_card_exits_4(self):
        done = run(*DEMO, "-d", "0,63")
        self.assertEqual(done.returncode, 4)
        self.assertIn("Non-existant CUDA device #63", done.stderr)


@needs_simulator
class SimulatedCuda(unittest.TestCase):
    def test_cards_are_chosen_by_number_name_and_count(self):
        name = gpus()[0]["name"][:9].swapcase()
        for words, wanted in (((), [0, 1, 2]), (("-d", f"2, {name}#2"), [2, 1]), (("-t", 1), [0])):
            results = run_json(*BENCHMARK, *words, env={"GPUSIM_DEVICES": 3})
            self.assertEqual([result["device"] for result in results], wanted)

    def test_the_selftest_fails_when_results_are_corrupted(self):
        done = run(
            "--selftest", "-a", "sha256d", "--backend", "cuda", env={"GPUSIM_FLIP_RATE": 0.02}
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("FAIL sha256d on GPU #0", done.stdout)
        self.assertIn("FAIL core on GPU #0", done.stdout)

    def test_a_card_that_fails_its_known_answer_does_not_mine(self):
        done = run(*DEMO, env={"GPUSIM_FLIP_RATE": 1})
        self.assertEqual(done.returncode, 5)
        self.assertNotIn("accepted", done.stdout)

    def test_one_cards_fault_leaves_the_other_mining(self):
        with Miner(*DEMO, env={"GPUSIM_DEVICES": 2, "GPUSIM_FAIL_LAUNCH": "0:4"}) as miner:
            miner.wait_for("GPU #0: Cuda error in func")
            miner.wait_for("(yes!)", miner.log.count("(yes!)") + 2)

    def test_the_last_cards_fault_exits_5(self):
        for fault in ("FAIL_LAUNCH", "FAIL_ALLOC", "UNAVAILABLE"):
            done = run(*DEMO, env={f"GPUSIM_{fault}": 1})
            self.assertEqual(done.returncode, 5)
            self.assertIn("GPU #0: Cuda error in func", done.stdout)

    def test_a_scan_that_loses_a_card_prints_no_result(self):
        env = {"GPUSIM_DEVICES": 2, "GPUSIM_FAIL_LAUNCH": "1:3"}
        done = run(
            "-a", "sha256d", "--scan", GENESIS, "--count", 10**7, "--json", *UNTIMED, env=env
        )
        self.assertEqual((done.returncode, done.stdout), (5, ""))

    def test_a_card_with_too_little_memory_says_so(self):
        done = run("-a", "scrypt", "--benchmark", env={"GPUSIM_MEMORY_MB": 8})
        self.assertEqual(done.returncode, 5)
        self.assertRegex(done.stdout, r"GPU #0: needs \d+ MiB of memory, and \d+ MiB is usable")

    def test_a_hung_card_does_not_hold_up_a_signal(self):
        with Miner(*DEMO, "-i", 10, env={"GPUSIM_HANG_LAUNCH": 2}) as miner:
            miner.wait_for("Intensity set")
            time.sleep(0.3)
            start = time.monotonic()
            miner.process.send_signal(signal.SIGINT)
            self.assertEqual(miner.status(), 0)
            self.assertLess(time.monotonic() - start, 1)

    def test_no_driver_and_no_card_fall_back_to_the_cpu(self):
        for env in ({"GPUSIM_NO_DRIVER": 1}, {"GPUSIM_DEVICES": 0}):
            (result,) = run_json(*BENCHMARK, env=env)
            self.assertEqual(result["backend"], "cpu")
            self.assertEqual(run(*BENCHMARK, "--backend", "cuda", env=env).returncode, 1)
