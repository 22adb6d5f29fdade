"""Says which of the CUDA reductions are bound by DRAM, by a count of their machine code.

The figures are computed, not timed. Each is the busiest other resource over DRAM's, so under 1 a
kernel is bound by DRAM. It exits with 1 if any that should be is not.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import ml_dtypes
import numpy as np
from nadir_reduce import Call, Quantised, Reducer, abi

TYPES = {
    "bool": np.bool_, "u8": np.uint8, "i8": np.int8, "u16": np.uint16, "i16": np.int16,
    "u32": np.uint32, "i32": np.int32, "u64": np.uint64, "i64": np.int64, "f16": np.float16,
    "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64, "quantised": np.uint8,
    "two scales": np.int8,
}  # fmt: skip
BINARY = abi.OPS[abi.OPS.index("dot") :]
EVERYWHERE = (
    "sum",
    "mean",
    "sum_abs",
    "min",
    "max",
    "min_abs",
    "argmin",
    "argmax_abs",
    "min_max_mean",
    "dot",
)
WITH_LOGS = ("norm_p", "log_sum_exp", "entropy", "square_entropy", "log_energy")
# These share their folds with others in every way but the finish.
ALIKE = (
    "norm1",
    "norm_max",
    "max_abs",
    "argmax",
    "argmin_abs",
    "std",
    "all",
    "count_zero",
    "cosine_distance",
)
# The first three have whole 16-byte loads, in rows of 4096 elements.
LAYOUTS = (
    "flat",
    "rows",
    "columns",
    "odd rows",
    "odd columns",
    "round rows",
    "round columns",
    "short rows",
    "3 channels",
)
# Operations that are sure to run different kernels can share a run of the counter.
KERNELS = {
    "EXTREME": "min|max|min_abs|max_abs|norm_max|arg.*",
    "SPAN_": "min_max_mean",
    "MOMENTS": "variance|std",
    "PRODUCT": "product",
    "MATCHES": "any|all|count.*|.*_match|hamming|all_close",
    "SUMS": "cosine.*|jaccard",
    "LOG_SUM": "log_sum_exp|norm_p",
    "SUM_": ".*entropy|sum.*|mean.*|norm[12]|dot|manhattan|euclidean",
    "": "log_energy",
}


class Case(NamedTuple):
    op: str
    type: str
    layout: str

    @property
    def kernel(self) -> str:
        return next(name for name, ops in KERNELS.items() if re.fullmatch(ops, self.op))

    def is_promised(self, card: str) -> bool:
        if self.layout not in LAYOUTS[:3]:
            return False
        narrow = np.dtype(TYPES[self.type]).itemsize < 8
        return self.op in EVERYWHERE if card == "h200" else narrow and self.op not in WITH_LOGS


def run_case(reducer: Reducer, case: Case, power: int) -> None:
    dtype = np.dtype(TYPES[case.type])
    count = (1 << power) // dtype.itemsize
    width = {"short rows": 256 // dtype.itemsize, "3 channels": 3}.get(case.layout, 4096)
    width = 1001 if "odd" in case.layout else 2000 if "round" in case.layout else width
    inputs = []
    for seed in range(2 if case.op in BINARY else 1):
        x = reducer.empty((count // width, width), dtype.name)
        # Searches must find nothing, or they would stop.
        pattern = np.random.default_rng(0 if case.op == "all_close" else seed).integers(
            1, 100, 4099
        ) * (case.op != "any")
        x[...] = np.resize(pattern.astype(dtype), x.shape)
        scale = {"quantised": 0.05, "two scales": 0.05 + seed / 77}.get(case.type)
        inputs.append(Quantised(x, scale, 0 if case.op == "any" else 3) if scale else x)
    axis = None if case.layout == "flat" else int("rows" in case.layout)
    tolerance = 9 if case.op == "all_close" and case.type == "two scales" else 0
    Call(
        case.op,
        *inputs,
        axis=axis,
        condition="greater",
        comparand=200,
        p=3,
        tolerance=tolerance,
        reducer=reducer,
    ).run()


def batches(cases: list[Case]) -> Iterator[list[Case]]:
    queues: dict[tuple[str, bool], list[Case]] = defaultdict(list)
    for case in cases:
        queues[case.kernel, "rows" in case.layout or case.layout == "flat"].append(case)
    for along in (True, False):
        yield from ([case] for case in queues.pop(("", along), []))
    for batch in itertools.zip_longest(*queues.values()):
        yield [case for case in batch if case]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel_cost", help="a program that bounds a command's kernels on a card")
    parser.add_argument("--card", choices=["h200", "3070"], default="h200")
    parser.add_argument("--power", type=int, default=26, help="of two bytes in each input")
    parser.add_argument("--only", default="", help='a pattern in "operation type layout"')
    parser.add_argument("--all", action="store_true", help="also the cases that need not be")
    parser.add_argument("--run", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        reducer = Reducer(gpu=0)
        for case in json.loads(options.run):
            run_case(reducer, Case(*case), options.power)
        return

    cases = [
        case
        for case in itertools.starmap(Case, itertools.product(abi.OPS[1:], TYPES, LAYOUTS))
        if re.search(options.only, " ".join(case))
        and (case.type != "two scales" or case.op in BINARY)
        and (options.all or (case.is_promised(options.card) and case.op not in ALIKE))
    ]
    missed = 0
    for batch in batches(cases):
        command = [
            sys.executable,
            __file__,
            "",
            "--power",
            str(options.power),
            "--run",
            json.dumps(batch),
        ]
        report = subprocess.check_output(
            [options.kernel_cost, "--card", options.card, "--json", "--", *command]
        )
        for case in batch:
            direction = "rows" if "rows" in case.layout or case.layout == "flat" else "columns"
            (kernel,) = (
                k
                for k in json.loads(report)["kernels"]
                if k["name"].startswith(f"nadir_{direction}_{case.kernel}")
            )
            slots = kernel["slots"]
            dram = slots.pop("dram")
            busiest = max(slots, key=slots.get)
            # Bytes that are read twice must not make it look better.
            needed = (1 << options.power) * (2 if case.op in BINARY else 1)
            load, traffic = slots[busiest] / dram, kernel["dram_bytes"] / needed
            fails = case.is_promised(options.card) and (load > 1 or traffic > 1.15)
            missed += fails
            print(
                f"{' '.join(case):44} {load:5.2f} by {busiest:8}",
                f"{traffic:4.2f}x the bytes {'MISSED' * fails}",
                flush=True,
            )
    print(
        f"{len(cases) - missed} of {len(cases)} cases are as they should be on the {options.card}"
    )
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
