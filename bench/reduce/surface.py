"""Times every operation, type and layout beside NumPy, on one thread, and checks the results.

Both are called from Python, libnadir-reduce with a request and outputs that were made beforehand.
A time is the best of several rounds, taken in turns; close cases get more. Searches find nothing
early, so that neither side can stop.
"""

import argparse
import csv
import ctypes as c
import itertools
import os
import re
import statistics
import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read as NumPy loads

import heat_map
import ml_dtypes
import numpy as np
import numpy_forms
from heat_map import Result
from nadir_reduce import Call, Quantised, Reducer, abi
from numpy_forms import Array, Over, Segments
from timing import Contender, race, repeat

TYPES = {
    "u8": np.uint8, "i8": np.int8, "i16": np.int16, "i32": np.int32, "i64": np.int64,
    "f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64,
    "quantised": np.uint8,
}  # fmt: skip
OPS = abi.OPS[1:]
BINARY = OPS[OPS.index("dot") :]
GROUP = 128


class Layout(NamedTuple):
    shape: tuple[int, ...]
    axis: int | tuple[int, ...] | None = None


def layouts(power: int) -> dict[str, Layout]:
    def even(rank: int) -> tuple[int, ...]:
        return tuple(1 << (power + i) // rank for i in range(rank))

    flat = Layout((1 << power,))
    return {
        "flat": flat,
        "rows": Layout(even(2), 1),
        "columns": Layout(even(2), 0),
        "3 channels": Layout(((1 << power) // 3, 3), 0),
        **{f"3-D, axis {axis}": Layout(even(3), axis) for axis in range(3)},
        **{f"4-D, axis {axis}": Layout(even(4), axis) for axis in range(4)},
        "axes 0 and 2": Layout(even(3), (0, 2)),
        "stride 2": flat,
        "skipping NaN": flat,
        "groups of 128": Layout(((1 << power) // GROUP, GROUP), 1),
        "uneven segments": flat,
    }


@cache
def uneven_offsets(count: int) -> Array:
    """One segment has half the elements, and the others' lengths have a heavy tail."""
    lengths = np.ceil(8 * np.random.default_rng(2).pareto(1.1, count // 2)).astype(np.int64)
    ends = lengths.cumsum()
    ends = ends[ends < count // 2]
    middle = len(ends) // 2
    return np.concatenate([[0], ends[:middle], ends[middle:] + count // 2, [count]])


def style_of(op: str) -> str:
    if op in ("entropy", "jaccard", "square_entropy", "log_energy", "all"):
        return "positive"
    return op if op in ("product", "any") else "spread"


@cache
def elements(style: str, kind: str, count: int, seed: int, with_nans: bool) -> Array:
    rng, dtype = np.random.default_rng(seed), np.dtype(TYPES[kind])
    zero = numpy_forms.ZERO_POINT if kind == "quantised" else 0
    if style == "any":
        data = np.full(count, zero)
    elif dtype.kind not in "iu":
        data = rng.standard_normal(count, np.float32)
        data = (
            1 + data / 4096
            if style == "product"
            else abs(data) + 0.01
            if style == "positive"
            else data
        )
    elif style == "product":
        one = zero + round(1 / numpy_forms.SCALE) if zero else 1
        data = np.full(count, one) if dtype.kind == "u" else rng.choice([-1, 1], count)
    else:
        top = min(np.iinfo(dtype).max, 1 << 20)
        data = rng.integers(
            zero + 1 if style == "positive" else -top * (dtype.kind == "i"), top, count
        )
    data = data.astype(dtype)
    if with_nans:
        data[np.random.default_rng(3).random(count) < 0.01] = np.nan
    return data


def check(op: str, ours: list[Array], theirs: Any) -> None:
    for got, expected in zip(ours, theirs if isinstance(theirs, tuple) else (theirs,), strict=True):
        if op.endswith("_match") and op != "count_match":
            assert (got == -1).all()  # NumPy's argmax has no word for none
            continue
        expected = np.asarray(expected, np.float64).reshape(got.shape)
        if got.dtype.name == "float16":  # which some totals overflow
            expected = expected.astype(np.float16).astype(np.float64)
        exact = got.dtype.kind in "iub"
        typical = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        # NumPy's running totals of floats drift this far.
        np.testing.assert_allclose(
            got.astype(np.float64),
            expected,
            0 if exact else 0.02,
            0 if exact else typical / 500 + 1e-6,
        )


def run_case(reducer: Reducer, op: str, kind: str, name: str, power: int, rounds: int) -> Result:
    layout, skips = layouts(power)[name], name == "skipping NaN"
    count, step = int(np.prod(layout.shape)), 2 if name == "stride 2" else 1
    x, y = (
        elements(style_of(op), kind, 2 << power, seed, skips)[: count * step : step].reshape(
            layout.shape
        )
        for seed in (0, 1)
    )
    y = (
        None
        if op not in BINARY
        else y
        if op != "all_close"
        else np.repeat(x, step, -1)[..., ::step]
    )
    # Half the elements are counted, and none is found.
    beyond = min(np.iinfo(x.dtype).max, 1 << 20) - 1 if x.dtype.kind in "iu" else 100
    comparand = (
        beyond
        if op != "count_match"
        else 100
        if kind == "u8"
        else 6.01
        if kind == "quantised"
        else 0
    )
    arguments: dict[str, Any] = {"axis": layout.axis, "skip_nan": skips, "p": numpy_forms.P}
    over = Over(layout.axis, layout.shape)
    if name == "uneven segments":
        over, arguments["offsets"] = Segments(uneven_offsets(count)), uneven_offsets(count)
    inputs = [array for array in (x, y) if array is not None]
    if name == "groups of 128":
        inputs, arguments["axis"], arguments["group_size"] = [a.ravel() for a in inputs], 0, GROUP
    if kind == "quantised":
        inputs = [Quantised(a, numpy_forms.SCALE, numpy_forms.ZERO_POINT) for a in inputs]
        comparand = 12.56 if op != "count_match" else comparand
        forms = numpy_forms.quantised_forms(over, comparand)
    elif skips:
        forms = numpy_forms.skipping_forms(x.dtype, layout.shape, comparand)
    else:
        forms = numpy_forms.forms(over, x.dtype, comparand)
    call = Call(op, *inputs, condition="greater", comparand=comparand, reducer=reducer, **arguments)
    theirs = partial(forms[op], x, y)
    check(op, call.run(), theirs())
    ours = partial(abi.library.nadir_reduce, reducer.handle, c.byref(call.request))
    contenders: list[Contender] = [partial(repeat, ours), partial(repeat, theirs)]
    times = race(contenders, rounds, 0.0003)
    if times[1] < 1.25 * times[0]:  # where it is close, a busy machine could decide
        times = list(map(min, times, race(contenders, 6 * rounds, 0.0003)))
    return Result(op, kind, name, power, *times)


def cases(powers: list[int], only: str) -> Iterator[tuple[str, str, str, int]]:
    for power, kind in itertools.product(powers, TYPES):
        elements.cache_clear()
        for op, name in itertools.product(OPS, layouts(power)):
            has_nan = np.dtype(TYPES[kind]).kind not in "iu"
            if (has_nan or name != "skipping NaN") and re.search(only, f"{op} {kind} {name}"):
                yield op, kind, name, power


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--powers", type=int, nargs="+", default=[16, 22], help="of two elements")
    parser.add_argument("--only", default="", help='a pattern in "operation type layout"')
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--isas", type=int, default=abi.ALL_ISAS, help="a mask of enum nadir_isa")
    parser.add_argument("--csv", type=Path, help="write every case's times here")
    parser.add_argument("--svg", type=Path, help="draw the heat map here")
    options = parser.parse_args()
    reducer = Reducer(1, isas=options.isas)
    np.seterr(all="ignore")
    results = []
    for case in cases(options.powers, options.only):
        try:
            results.append(run_case(reducer, *case, options.rounds))
        except AssertionError as error:
            sys.exit(f"{case} is wrong: {error}")
    for i, first in enumerate(results):  # a busy spell can outlast all of a case's rounds
        if first.ratio < 0.85:
            again = run_case(reducer, first.op, first.type, first.layout, first.power, 9)
            results[i] = first._replace(
                ours=min(first.ours, again.ours), numpy=min(first.numpy, again.numpy)
            )
    if options.csv:
        with options.csv.open("w", newline="") as file:
            csv.writer(file).writerows([Result._fields, *results])
    if options.svg:
        options.svg.write_text(heat_map.draw(results))
    print("The lowest, with our time and NumPy's in microseconds:")
    for low in sorted(results, key=lambda result: result.ratio)[:20]:
        case_name = f"{low.op} {low.type} {low.layout} 2^{low.power}"
        print(f"{case_name:50} {low.ours * 1e6:9.1f} {low.numpy * 1e6:9.1f} {low.ratio:6.2f}x")
    ratios = [result.ratio for result in results]
    print(
        f"NumPy {np.__version__}, {len(ratios)} cases: geometric mean"
        f" {statistics.geometric_mean(ratios):.2f}x, {sum(r < 1 for r in ratios) / len(ratios):.1%}"
        f" under 1x, {sum(r < 0.7 for r in ratios)} under 0.7x, lowest {min(ratios):.2f}x"
    )


if __name__ == "__main__":
    main()
