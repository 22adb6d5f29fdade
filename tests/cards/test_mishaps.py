"""Old drivers, small cards, large intensities and noisy failures."""

import math
import re
import time

import pytest
from support.api import ask, port_of
from support.cards import UNTIMED, simulated
from support.dag import NO_HASH, SMALL_MODULES
from support.dag_pools import KawPowPool
from support.miner import ON_CPU, proc, run, watched
from support.node import bitcoin_node, template
from support.pool import HARD, Pool
from support.server import free_port


class TestIntensity:
    @pytest.mark.parametrize("more", [(), ON_CPU])
    def test_a_cards_intensity_does_not_hang_the_cpu(self, more):
        words = ("-a", "scrypt", "--demo", "-i", 28, "-t", 1, "--hang-timeout", 2, *more)
        no_card = {"CUDA_VISIBLE_DEVICES": "", "GPUSIM_DEVICES": 0}
        miner = watched(*words, "--max-restarts", 0, env=no_card)
        miner.wait_for("(yes!)").report_when(lambda report: report["uptime_seconds"] > 3)
        miner.finish()


class TestDriver:
    def test_its_cache_of_programs_is_bounded_unless_the_operator_has_set_that(self):
        for given, expected in (({}, 64 << 20), ({"CUDA_CACHE_MAXSIZE": 5}, 5)):
            with watched("-a", "sha256d", "--demo", *ON_CPU, env=given) as miner:
                miner.device_in("mining")
                settings = proc(miner.workers()[0], "environ").split("\0")
            assert f"CUDA_CACHE_MAXSIZE={expected}" in settings


@pytest.mark.simulator
class TestSimulatedMishaps:
    @pytest.mark.parametrize("command", ["--demo", "--selftest"])
    def test_a_driver_that_is_too_old_is_named_with_both_versions(self, command):
        done = run("-a", "sha256d", command, env=simulated(1, DRIVER_VERSION=11040), status=5)
        assert re.search(r"too old: it supports CUDA 11\.4, .* with CUDA 1[2-9]\.", done.stderr)

    def test_a_batch_of_any_intensity_ends_in_time(self):
        words = ("-a", "sha256d", "--demo", *UNTIMED, "-i", 31, "--hang-timeout", 8)
        with watched(*words, env={"GPUSIM_SMS": 1}) as miner:
            card = miner.device_when(0, lambda card: card["checked"] > 3 or card["failures"])
        assert card["failures"] == 0

    def test_a_pool_whose_dataset_fits_no_card_is_passed_over(self):
        """The next may be of the same algorithm, on a younger chain."""
        cards = {**SMALL_MODULES, "GPUSIM_DEVICES": 2, "GPUSIM_SMS": 1, "GPUSIM_MEMORY_MB": 7}
        large = KawPowPool("kawpow")
        small = KawPowPool("kawpow")
        other = Pool(difficulty=2**-24)
        large.announce(4_685_000, NO_HASH)
        small.announce(1, NO_HASH)
        for spare in (("-o", small.url), (*other.flags, "--pool-algo", "sha256d")):
            words = ("-a", "kawpow", "-O", "WALLET.rig:x", "-i", 8, *UNTIMED, "-r", 0)
            words += ("-o", "stratum+tcp://127.0.0.1:1", large, *spare)
            with watched(*words, env=cards) as miner:
                miner.wait_for("fits no card")
                report = miner.report_when(
                    lambda report: all(card["checked"] for card in report["devices"])
                )
                states = [pool["state"] for pool in report["pools"]]
                assert states == ["down", "down", "mining"]

    def test_a_block_from_a_batch_that_outlasts_its_nodes_turn_is_sent(self):
        words = ("-a", "sha256d", *UNTIMED, "-i", 13, "--coinbase-addr", "A")
        card = simulated(1, HANG_MS=2500)
        words += ("--api-remote", "-b", free_port())
        node = bitcoin_node(lambda _: template(target="00" + "f" * 62))
        pool = Pool(difficulty=HARD)
        miner = watched(*words, node, *pool.flags, env=card)
        miner.device_in("mining")
        ask(port_of(miner), "switchpool|1\n")
        miner.wait_for("Switch to pool 1")
        shares = miner.report_when(lambda report: report["shares"]["found"])["shares"]
        assert shares["lost"] == 0
        miner.wait_for("accepted: 1/1")

    def test_a_bad_cards_lines_come_ever_more_rarely(self):
        words = ("-a", "sha256d", "--demo", *UNTIMED, "-i", 8, "--max-log-rate", 1)
        with watched(*words, env=simulated(1, FLIP_RATE=0.01, HANG_MS=2)) as miner:
            miner.wait_for("computes wrongly")
            began = time.monotonic()
            time.sleep(8)
            miner.device_when(0, lambda card: card["wrong"] > 40)
        lines = 1 + math.log2(2 + (time.monotonic() - began) / 3)
        assert miner.log.count("computes wrongly") <= lines
        assert miner.log.count("does not validate") <= 1 + 3 * lines
