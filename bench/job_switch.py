#!/usr/bin/env python3
"""The time from a pool sending a clean job to every CPU thread hashing on it. Both ends are read
from one clock: here before the job is written to the socket, and in a wrapper around the module's
engine. Run it in the build folder; on a busy machine, under `chrt -f 5`."""

import argparse
import json
import os
import random
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
BRANCHES = ["5a" * 32] * 12  # of a full Bitcoin block
WARM_UP_JOBS = 10  # until batches have their full size
PAUSE_SECONDS = (0.01, 0.04)  # so that jobs fall anywhere in a batch


def line_of(**message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


def job_line(number: int) -> bytes:
    previous = f"{number:08x}" + "00" * 28
    fields = [str(number), previous, "01" * 60, "02" * 200, BRANCHES, "20000000", "1703a30c"]
    return line_of(id=None, method="mining.notify", params=[*fields, "65000000", True])


def log_in(miner: socket.socket) -> None:
    with miner.makefile() as lines:
        for request in map(json.loads, lines):
            subscribes = request["method"] == "mining.subscribe"
            miner.sendall(line_of(id=request["id"], result=[[], "00", 4] if subscribes else True))
            if request["method"] == "mining.authorize":
                break
    miner.sendall(line_of(id=None, method="mining.set_difficulty", params=[2**40]))


def time_job(miner: socket.socket, stamps: Iterator[str], number: int, threads: int) -> float:
    """In milliseconds."""
    line = job_line(number)
    sent = time.monotonic_ns()
    miner.sendall(line)
    time.sleep(random.uniform(*PAUSE_SECONDS))
    ours = (int(stamp.split()[2]) for stamp in stamps if stamp.startswith(f"began {number} "))
    return (max(next(ours) for _ in range(threads)) - sent) / 1e6


def measure(probe: Path, algo: str, threads: int, jobs: int) -> list[float]:
    with socket.create_server(("127.0.0.1", 0)) as pool:
        pool.settimeout(30)
        words = ["./nadir", "-a", str(probe), "-b", "0", "--backend", "cpu", "-t", str(threads)]
        words += ["-o", f"stratum+tcp://127.0.0.1:{pool.getsockname()[1]}", "-u", "me"]
        words += ["--no-extranonce"]
        env = {**os.environ, "PROBED_MODULE": f"modules/{algo}.so", "all_proxy": ""}
        with subprocess.Popen(
            words, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as nadir:
            try:
                assert nadir.stderr
                with pool.accept()[0] as miner:
                    miner.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    log_in(miner)
                    numbers = range(1, 1 + WARM_UP_JOBS + jobs)
                    delays = [time_job(miner, nadir.stderr, number, threads) for number in numbers]
            finally:
                nadir.terminate()
    return sorted(delays[WARM_UP_JOBS:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algos", nargs="*", default=["sha256d", "scrypt"])
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.so")
        source = HERE / "job_switch_probe.c"
        compiler = ["cc", "-O2", "-shared", "-fPIC", f"-I{HERE.parent}"]
        subprocess.run([*compiler, "-o", probe, source, "-ldl"], check=True)
        for algo in arguments.algos:
            delays = measure(probe, algo, arguments.threads, arguments.jobs)
            print(
                f"{algo}: median {statistics.median(delays):.2f} ms, "
                f"95% within {delays[len(delays) * 95 // 100]:.2f} ms, "
                f"worst {delays[-1]:.2f} ms, of {len(delays)} jobs"
            )


if __name__ == "__main__":
    main()
