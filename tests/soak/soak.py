#!/usr/bin/env -S python3 -B
"""A long run in a few minutes: jobs, disconnects and failovers among a plain pool, one
with TLS and one of another algorithm. Run it in the build folder. It fails unless the share counts
balance and agree with the pools', and memory and descriptors stay flat."""

import argparse
import contextlib
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from support.certificate import Certificate
from support.lifetime import scope
from support.miner import mining, proc
from support.pool import Pool

ALLOWED_GROWTH_KIB = 256
SECONDS_BETWEEN_JOBS = 0.01
OUTAGE_CHANCE = 0.1
# The run is cut into parts, and the last is held against an early one. The other algorithm's pool
# closes halfway, so that from then on one worker lives.
PARTS, SUPERVISOR_WARM, WORKER_WARM = 10, 1, 6


def footprint(pids):
    """Resident KiB and open descriptors."""
    pages = sum(int(proc(pid, "statm").split()[1]) for pid in pids)
    descriptors = sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in pids)
    return pages * os.sysconf("SC_PAGE_SIZE") // 1024, descriptors


def pool_in_use(rig, pools):
    """Checks the counts on the way."""
    status = rig.report()
    for pool, entry in zip(pools, status["pools"], strict=True):
        if entry["state"] == status["devices"][0]["state"] == "mining" and pool.clients:
            return pool
    return None


def send_jobs(pool, count, chance):
    for _ in range(count):
        job = pool.new_job("ab" * chance.randrange(1, 2000))
        pool.announce(job, clean=chance.random() < 0.5)
        time.sleep(chance.expovariate(1 / SECONDS_BETWEEN_JOBS))


def soak(rig, pools, arguments):
    """Returns the supervisor's and the worker's footprints before each disconnect."""
    chance, samples, dead = random.Random(arguments.seed), [], None
    for turn in range(1, arguments.disconnects + 1):
        pool = rig.until(lambda: pool_in_use(rig, pools))
        retired = pools[-1] if 2 * turn > arguments.disconnects else None
        if dead and dead is not retired:
            dead.come_up()
        send_jobs(pool, -(-arguments.jobs // arguments.disconnects), chance)
        with contextlib.suppress(OSError):  # a change of algorithm replaces the worker
            samples.append((*footprint([rig.process.pid]), *footprint(rig.workers())))
        dead = pool if chance.random() < OUTAGE_CHANCE else None
        clients = list(pool.clients)
        (pool.go_down if dead else pool.drop_connections)()
        if retired:
            retired.go_down()
        rig.until(lambda p=pool, old=clients: not any(client in p.clients for client in old))
        if turn % 50 == 0:
            print(f"{turn} disconnects: {samples[-1]}", flush=True)
    return samples


def judge_footprints(samples):
    """The late median against the early peak, since spare connections come and go."""
    size = len(samples) // PARTS
    for column, (name, warm, slack) in enumerate(
        (
            ("supervisor KiB", SUPERVISOR_WARM, ALLOWED_GROWTH_KIB),
            ("supervisor descriptors", SUPERVISOR_WARM, 0),
            ("worker KiB", WORKER_WARM, ALLOWED_GROWTH_KIB),
            ("worker descriptors", WORKER_WARM, 0),
        )
    ):
        before = max(sample[column] for sample in samples[warm * size :][:size])
        after = statistics.median(sample[column] for sample in samples[-size:])
        yield after <= before + slack, f"{name}: at most {before} early, {after:g} typically late"


def judge_shares(counts, pools):
    taken = sum(pool.accepted for pool in pools)
    yield counts["rejected"] == 0 < counts["accepted"], f"the miner's counts: {counts}"
    agrees = counts["accepted"] <= taken <= counts["accepted"] + counts["unanswered"]
    yield agrees, f"the pools accepted {taken}: {[pool.accepted for pool in pools]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=10_000)
    parser.add_argument("--disconnects", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.disconnects < 2 * PARTS:
        parser.error(f"--disconnects must be at least {2 * PARTS}")
    with tempfile.TemporaryDirectory() as folder, scope():
        certificate = Certificate(folder, "soak")
        plain = Pool(difficulty=2**-15, resumes=True, mask=0x1FFFE000)
        pools = (plain, Pool(difficulty=2**-15, tls=certificate.context), Pool("scrypt"))
        rig = mining(*pools, "--pool-algo", "scrypt", "--cert", certificate.path)
        samples = soak(rig, pools, arguments)
        counts = rig.finish()
    print(f"{sum(len(pool.jobs) - 1 for pool in pools)} jobs, {arguments.disconnects} disconnects,")
    print(f"{rig.log.count('Switch to pool')} changes of pool")
    verdicts = [*judge_shares(counts, pools), *judge_footprints(samples)]
    for passed, text in verdicts:
        print("ok  " if passed else "FAIL", text)
    return not all(passed for passed, _ in verdicts)


if __name__ == "__main__":
    sys.exit(main())
