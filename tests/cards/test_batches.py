"""The size of batches, the change of jobs, and what both cost the host."""

import os
import re
import time
from pathlib import Path

from e2e.rig import ON_CPU, needs_simulator, wait_until

from .pool import JudgingPool
from .watched import UNTIMED, Watched, WithFolder, simulated


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Switching(WithFolder):
    def change_job(self, pool):
        """Returns the launches on the old job, split at the new one's sending, and its first."""
        old = pool.block
        wait_until(lambda: sum(launch.block == old for launch in self.launches()) > 4)
        new, sent = pool.next_block(), time.monotonic()
        first = wait_until(lambda: next((at for at in self.launches() if at.block == new), None))
        launches = [launch for launch in self.launches() if launch.block == old]
        early = [launch for launch in launches if launch.time < sent]
        return early, launches[len(early) :], first


class OnTheCpu(Switching):
    def test_a_clean_job_ends_even_a_long_batch_within_5_ms_of_hashing(self):
        """In the worker's own time, and for the best half, as a busy machine holds up the news."""
        with JudgingPool() as pool, self.unruly(*pool.flags, *ON_CPU, "-i", 26) as miner:
            miner.device_in("mining")
            changes = [self.change_job(pool) for _ in range(20)]
        wasted = sorted(first.cpu_time - early[-1].cpu_time for early, _, first in changes)
        self.assertLess(wasted[len(wasted) // 2], 0.005, wasted)

    def slowed_down(self, window):
        """Returns the reports after the first batch, two seconds into a slowdown, and after the
        next batch."""
        with self.unruly("--benchmark", *ON_CPU, "-N", window, "-i", 8) as miner:
            first = miner.report_when(lambda report: report["hashrate"])
            time.sleep(1)
            self.plant("slow")
            time.sleep(2)
            slow = miner.report()
            hashes = slow["devices"][0]["hashes"]
            last = miner.report_when(lambda report: report["devices"][0]["hashes"] > hashes)
            self.cure("slow")
        return first, slow, last

    def test_statsavg_is_the_window_of_the_rate(self):
        *_, last = self.slowed_down(1)
        self.assertLess(last["hashrate"] / last["average_hashrate"], 0.6)
        first, slow, last = self.slowed_down(600)
        self.assertGreater(last["hashrate"] / last["average_hashrate"], 0.7)
        # However busy the machine is, the batches span at least the time between those two reports.
        spanned = slow["uptime_seconds"] - first["uptime_seconds"]
        self.assertLessEqual(last["hashrate"], last["devices"][0]["hashes"] / spanned)


@needs_simulator
class SimulatedCudaBatches(Switching):
    def test_a_clean_job_waits_for_one_batch_at_most(self):
        words, card = (*UNTIMED, "-i", 13), simulated(1, HANG_MS=100)
        with JudgingPool() as pool, self.unruly(*pool.flags, *words, env=card) as miner:
            miner.device_in("mining")
            changes = [self.change_job(pool) for _ in range(5)]
        # Two launches are in flight. One more may start while the job is on its way.
        wasted = sorted(sum(at.nonces for at in early[-2:] + late) for early, late, _ in changes)
        self.assertLessEqual(wasted[len(wasted) // 2], 2**13, wasted)

    def test_intensities_follow_the_order_of_d_and_the_last_fills_the_rest(self):
        words = ("-a", "sha256d", *UNTIMED, "-d", "1,0,0", "-i", "9,10.5")
        with JudgingPool(2**8) as pool, Watched(*pool.flags, *words, env=simulated(2)) as miner:
            cards = [miner.finds_more(index) for index in range(3)]
        shown = [(card["label"], card["hashes"] / card["checked"]) for card in cards]
        self.assertEqual(shown, [("GPU #1", 512), ("GPU #0", 1536), ("GPU #0", 1536)])
        self.assertRegex(miner.log, r"GPU #1 at \S+: -i 9 starves it")
        self.assertEqual(set(pool.verdicts), {"good"})

    def test_fault_22_thirteen_cards_take_a_few_percent_of_a_core_each(self):
        """The figure includes the simulator's own work, on 256 nonces in every 100 ms."""
        words = ("-a", "sha256d", *UNTIMED, "-i", 8)
        cards = simulated(13, HANG_MS=100)
        with JudgingPool() as pool, Watched(*pool.flags, *words, env=cards) as miner:
            miner.report_when(lambda report: all(card["checked"] for card in report["devices"]))
            processes = [miner.process.pid, *miner.workers()]
            before, since = sum(map(cpu_seconds, processes)), time.monotonic()
            time.sleep(2)
            load = (sum(map(cpu_seconds, processes)) - before) / (time.monotonic() - since)
        self.assertEqual(len(processes), 14)
        self.assertLess(load / 13, 0.03)

    def test_fault_22_no_wait_for_a_card_is_of_the_kind_that_spins(self):
        with self.unruly("--demo", *UNTIMED, "-i", 8, env=simulated(1, STATS=1)) as miner:
            miner.device_when(0, lambda card: card["checked"] > 10)
            self.plant("exit")  # at which the simulator prints its counts
            miner.wait_for("host waits")
        spinning, sleeping = re.search(r"spinning=(\d+) sleeping=(\d+)", miner.log).groups()
        self.assertEqual(int(spinning), 0)
        self.assertGreater(int(sleeping), 10)
