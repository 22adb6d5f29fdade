"""Old drivers, small cards, large intensities and noisy failures."""

import math
import time
from pathlib import Path

from dialects.chains import NO_HASH, SMALL_MODULES
from dialects.pools import KawPowPool
from e2e.rig import ON_CPU, free_port, needs_simulator, run
from e2e.test_solo import node_with, template
from interface.client import ask, port_of

from .pool import JudgingPool
from .watched import UNTIMED, Watched, WithFolder, simulated


class Intensity(WithFolder):
    def test_a_cards_intensity_does_not_hang_the_cpu(self):
        no_card = {"CUDA_VISIBLE_DEVICES": "", "GPUSIM_DEVICES": 0}
        words = ("-a", "scrypt", "--demo", "-i", 28, "-t", 1, "--hang-timeout", 2)
        for more in ((), ON_CPU):
            with self.subTest(more):
                done = run(*words, *more, "--time-limit", 3, "--max-restarts", 0, env=no_card)
                self.assertEqual(done.returncode, 0, done.stdout)
                self.assertIn("(yes!)", done.stdout)


class Driver(WithFolder):
    def test_its_cache_of_programs_is_bounded_unless_the_operator_has_set_that(self):
        for given, expected in (({}, 64 << 20), ({"CUDA_CACHE_MAXSIZE": 5}, 5)):
            with Watched("-a", "sha256d", "--demo", *ON_CPU, env=given) as miner:
                miner.device_in("mining")
                settings = Path(f"/proc/{miner.workers()[0]}/environ").read_text().split("\0")
            self.assertIn(f"CUDA_CACHE_MAXSIZE={expected}", settings)


@needs_simulator
class SimulatedCudaMishaps(WithFolder):
    def test_a_driver_that_is_too_old_is_named_with_both_versions(self):
        for command in ("--demo", "--selftest"):
            done = run("-a", "sha256d", command, env=simulated(1, DRIVER_VERSION=11040))
            self.assertEqual(done.returncode, 5)
            self.assertRegex(done.stderr, r"too old: it supports CUDA 11\.4, .* with CUDA 1[2-9]\.")

    def test_a_batch_of_any_intensity_ends_in_time(self):
        words = ("-a", "sha256d", "--demo", *UNTIMED, "-i", 31, "--hang-timeout", 8)
        with Watched(*words, env={"GPUSIM_SMS": 1}) as miner:
            card = miner.device_when(0, lambda card: card["checked"] > 3 or card["failures"])
        self.assertEqual(card["failures"], 0)

    def test_a_pool_whose_dataset_fits_no_card_is_passed_over(self):
        """The next may be of the same algorithm, on a younger chain."""
        cards = {**SMALL_MODULES, "GPUSIM_DEVICES": 2, "GPUSIM_SMS": 1, "GPUSIM_MEMORY_MB": 7}
        with (
            KawPowPool("kawpow") as large,
            KawPowPool("kawpow") as small,
            JudgingPool(2**8) as other,
        ):
            large.announce(4_685_000, NO_HASH)
            small.announce(1, NO_HASH)
            for spare in (("-o", small.url), (*other.flags, "--pool-algo", "sha256d")):
                words = ("-a", "kawpow", "-O", "WALLET.rig:x", "-i", 8, *UNTIMED, "-r", 0)
                words += ("-o", "stratum+tcp://127.0.0.1:1", "-o", large.url, *spare)
                with self.subTest(spare), Watched(*words, env=cards) as miner:
                    miner.wait_for("fits no card")
                    report = miner.report_when(
                        lambda report: all(card["checked"] for card in report["devices"])
                    )
                    states = [pool["state"] for pool in report["pools"]]
                    self.assertEqual(states, ["down", "down", "mining"])

    def test_a_block_from_a_batch_that_outlasts_its_nodes_turn_is_sent(self):
        words = ("-a", "sha256d", *UNTIMED, "-i", 13, "--coinbase-addr", "A")
        card = simulated(1, HANG_MS=2500)
        words += ("--api-remote", "-b", free_port())
        with (
            node_with(lambda _: template(target="00" + "f" * 62)) as node,
            JudgingPool() as pool,
            Watched(*words, "-o", node.url, *pool.flags, env=card) as miner,
        ):
            miner.device_in("mining")
            ask(port_of(miner), "switchpool|1\n")
            miner.wait_for("Switch to pool 1")
            shares = miner.report_when(lambda report: report["shares"]["found"])["shares"]
            self.assertEqual(shares["lost"], 0)
            miner.wait_for("accepted: 1/1")

    def test_a_bad_cards_lines_come_ever_more_rarely(self):
        words = ("-a", "sha256d", "--demo", *UNTIMED, "-i", 8, "--max-log-rate", 1)
        with Watched(*words, env=simulated(1, FLIP_RATE=0.01, HANG_MS=2)) as miner:
            miner.wait_for("computes wrongly")
            began = time.monotonic()
            time.sleep(8)
            miner.device_when(0, lambda card: card["wrong"] > 40)
        lines = 1 + math.log2(2 + (time.monotonic() - began) / 3)
        self.assertLessEqual(miner.log.count("computes wrongly"), lines)
        self.assertLessEqual(miner.log.count("does not validate"), 1 + 3 * lines)
