#!/usr/bin/env python3
"""Prints the CUDA kernels' issue slots a hash on sm_90, and fails if any kernel spills.

Run it in the build folder after `make bench`, with cuobjdump and nvdisasm on PATH. Slots are
computed from the machine code, with each loop weighted by its trips and both arms of each branch
counted: they are a bound on speed, not a timing. The simulator runs PTX, so it checks the trips:
the PTX, weighted alike, must come to the instructions that it counts. Of the memory accesses, one
shared and two global are for listing a hit, which is rare.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

RUN_ENGINE = Path("bench/run-engine")
MEMORIES = ("shared", "global", "local")
TOLERANCE = 0.03  # for the arms of branches that are not taken
SIMULATED_HASHES = 6144  # whole blocks, and enough to fill one multiprocessor


@dataclass(frozen=True)
class Subject:
    name: str
    ccminer: int  # 2.3.1's kernel (for gostd, GOSTSec's), counted in the same way
    target: int
    trips: tuple[int, ...] = ()  # of the loops within one hash, in the order of their starts
    is_stage: bool = False

    @property
    def fatbin(self) -> Path:
        folder = "algos/chain/stages" if self.is_stage else "algos/modules"
        return Path(folder) / f"{self.name}.fatbin"

    def variant_of(self, kernel: str) -> str | None:
        """None for a kernel that the table leaves out."""
        stem = f"{self.name}_of_messages" if self.is_stage else "nadir_search"
        if not kernel.startswith(stem):
            return None
        return ("stage" if self.is_stage else "cuda") + kernel.removeprefix(stem).replace(
            "_", "-", 1
        )


SUBJECTS = (
    Subject("sha256d", 4902, 3700),
    Subject("sha256t", 7430, 5800),
    Subject("blake", 2278, 1850),
    Subject("blake2s", 1252, 1200),
    Subject("blake2b", 3594, 3000),
    Subject("keccak", 8176, 7200, trips=(11,)),
    Subject("skein512", 6664, 5500, is_stage=True),
    Subject("bmw512", 5468, 4400, is_stage=True),
    Subject("gostd", 60758, 40000, trips=(2, 12, 3, 11)),
)


@dataclass(frozen=True)
class Loop:
    start: int
    end: int
    counts: Counter[str]  # with inner loops counted once

    def holds(self, other: "Loop") -> bool:
        return other is not self and self.start <= other.start and other.end <= self.end


def run(*words: object, **settings: str) -> subprocess.CompletedProcess[str]:
    command = list(map(str, words))
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | settings)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed: {done.stderr.strip()}")
    return done


def machine_loops(sass_cost: str, fatbin: Path) -> dict[str, list[Loop]]:
    columns, *rows = (line.split() for line in run(sass_cost, fatbin).stdout.splitlines())
    kernels: dict[str, list[Loop]] = {}
    for row in rows:
        if row[len(columns)] != "loop":
            loops = kernels[row[-1]] = []
        else:
            start, end = (int(address, 16) for address in row[-1].split(".."))
            counts = {name: int(cell) for name, cell in zip(columns, row, strict=False)}
            loops.append(Loop(start, end, Counter(counts)))
    return kernels


def ptx_loops(fatbin: Path, kernel: str) -> list[Loop]:
    text = run("cuobjdump", "-ptx", fatbin).stdout.partition(f".entry {kernel}(")[2]
    body = re.sub(r"//.*", "", text.partition(".entry ")[0])
    labels: dict[str, int] = {}
    loops = []
    place = 0
    for label, statement in re.findall(r"(\$\w+):|([.@a-z][^;]*);", body):
        if label:
            labels[label] = place
        elif not statement.startswith("."):
            place += 1
            start = labels.get(statement.split()[-1])
            if start is not None:
                loops.append(Loop(start, place, Counter(total=place - start)))
    return loops


def counts_a_hash(loops: list[Loop], subject: Subject) -> Counter[str]:
    """The longest loop is the one over nonces."""
    outer = max(loops, key=lambda loop: loop.end - loop.start)
    inner = sorted(filter(outer.holds, loops), key=lambda loop: (loop.start, -loop.end))
    if inner and len(inner) != len(subject.trips):
        sys.exit(f"{subject.name} has {len(inner)} loops in a hash: correct its trips in SUBJECTS")
    counts = outer.counts.copy()
    for loop, trips in zip(inner, subject.trips, strict=False):
        repeats = trips - 1
        for around, its_trips in zip(inner, subject.trips, strict=True):
            repeats *= its_trips if around.holds(loop) else 1
        counts.update({name: repeats * count for name, count in loop.counts.items()})
    return counts


def simulated_a_hash(simulator: str, subject: Subject, kernel: str) -> float:
    """The difference between two batches leaves out what a launch costs."""

    def instructions(hashes: int) -> int:
        module = f"modules/{subject.name}.so"
        words = (simulator, RUN_ENGINE, module, subject.variant_of(kernel), hashes)
        stats = run(*words, GPUSIM_STATS="1", GPUSIM_SMS="1").stderr
        return int(re.findall(rf"stats: {kernel}\n.*thread_instructions=(\d+)", stats)[0])

    return (instructions(2 * SIMULATED_HASHES) - instructions(SIMULATED_HASHES)) / SIMULATED_HASHES


def print_row(name: str, *cells: object) -> None:
    print(f"{name:24}" + "".join(f"{cell:>10}" for cell in cells), flush=True)


def report(subject: Subject, sass_cost: str, simulator: str | None) -> list[str]:
    """Prints a row for each of the subject's kernels, and returns the faults."""
    faults = []
    for kernel, loops in sorted(machine_loops(sass_cost, subject.fatbin).items()):
        variant = subject.variant_of(kernel)
        if not variant:
            continue
        name = f"{subject.name} {variant}"
        counts = counts_a_hash(loops, subject)
        slots = max(counts["total"], 2 * counts["alu"], 2 * counts["imad"])
        ptx = counts_a_hash(ptx_loops(subject.fatbin, kernel), subject)["total"]
        simulated = None
        if simulator and not subject.is_stage:  # a stage here has no loops, so no trips to check
            simulated = round(simulated_a_hash(simulator, subject, kernel))
        verdict = "met" if slots <= subject.target else "missed"
        accesses = (counts[memory] for memory in MEMORIES)
        print_row(
            name, subject.ccminer, subject.target, slots, verdict, *accesses, ptx, simulated or "-"
        )
        if simulated is not None and abs(ptx - simulated) > TOLERANCE * simulated:
            faults.append(f"{name}: the simulator disagrees; correct its trips in SUBJECTS")
    return faults


def spills(folder: Path) -> list[str]:
    faults = []
    kernel_count = 0
    for fatbin in sorted(folder.rglob("*.fatbin")):
        usage = run("cuobjdump", "-res-usage", fatbin).stdout
        for kernel, stack, local in re.findall(
            r"Function (\S+):\s.*STACK:(\d+).*LOCAL:(\d+)", usage
        ):
            kernel_count += 1
            if size := int(stack) + int(local):
                faults.append(f"{kernel} of {fatbin} has {size} bytes of local memory")
    print(f"{len(faults)} of {kernel_count} kernels spill or use local memory")
    return faults if kernel_count else [f"{folder} has no machine code"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sass_cost", help="a program that counts a fatbin's instructions by pipe")
    parser.add_argument("--simulator", help="a program that runs a command on a simulated card")
    parser.add_argument("--only", nargs="+", choices=[subject.name for subject in SUBJECTS])
    parser.add_argument("--spills-in", type=Path, default=".", help="only this folder's kernels")
    args = parser.parse_args()
    subjects = [subject for subject in SUBJECTS if not args.only or subject.name in args.only]
    for path in [subject.fatbin for subject in subjects] + [RUN_ENGINE] * bool(args.simulator):
        if not path.exists():
            parser.error(f"{path} is missing: configure with CUDA, and `make bench`")

    print_row("kernel", "ccminer", "target", "slots", "", *MEMORIES, "PTX", "simulated")
    try:
        faults = [
            fault for one in subjects for fault in report(one, args.sass_cost, args.simulator)
        ]
        faults += spills(args.spills_in)
    except OSError as error:
        sys.exit(f"cannot run {error.filename}: {error.strerror}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
