"""Times libnadir-reduce beside NumPy and Thrust's OpenMP back end, and checks its results.

Each is called as its users call it: NumPy from Python, which is most of its time on the smallest
inputs, and the others from C. A time is the best of several rounds, taken in turns.
NumPy uses threads only in `dot`, through its BLAS.
"""

import argparse
import ctypes as c
import os
import resource
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
parser.add_argument("--powers", type=int, nargs="+", default=[10, 13, 16, 19, 22, 25, 27])
parser.add_argument("--types", nargs="+", choices=["float32", "float64"], default=["float32"])
parser.add_argument("--only", default="", help="run the cases whose name holds this")
parser.add_argument("--peers", default=str(HERE / "out/cpu_peers.so"))
OPTIONS = parser.parse_args()

# The peers read these as they load.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = str(OPTIONS.threads)
os.environ["OPENBLAS_THREAD_TIMEOUT"] = (
    "20"  # 2^20 cycles, so that it spins through no other's turn
)

import numpy as np  # noqa: E402
from nadir_reduce import Call, Reducer, abi  # noqa: E402
from numpy_forms import Array  # noqa: E402
from timing import race, repeat  # noqa: E402

PEERS = c.CDLL(OPTIONS.peers)
# The pause is for the last contender's threads to stop spinning.
in_turns = partial(race, rounds=15, seconds=0.004, pause=0.008)


@dataclass
class Case:
    name: str
    op: str
    peer: str
    x: Array
    numpy: Callable[[], object]
    expected: Callable[[], object]
    axis: int | None = None


def variance_in_pieces(x: Array) -> float:
    mean = x.mean(dtype=np.float64)
    return float(sum(np.square(piece - mean).sum() for piece in np.split(x, 64)) / x.size)


def cases(x: Array, y: Array) -> Iterator[Case]:
    wide = np.float64
    yield Case("sum", "sum", "sum", x, partial(np.add.reduce, x), partial(x.sum, dtype=wide))
    yield Case("argmin", "argmin", "argmin", x, x.argmin, x.argmin)
    yield Case("variance", "variance", "variance", x, x.var, partial(variance_in_pieces, x))
    exact_dot = partial(np.einsum, "i,i", x, y, dtype=wide)
    yield Case("dot", "dot", "dot", x, partial(x.dot, y), exact_dot)
    for width_name, width in (("16 wide", 16), ("square", 1 << x.size.bit_length() // 2)):
        matrix = x.reshape(-1, width)
        for name, axis in (("rows", 1), ("columns", 0)):
            out = np.empty(matrix.shape[1 - axis], x.dtype)
            numpy = partial(np.add.reduce, matrix, axis, None, out)
            expected = partial(matrix.sum, axis, wide)
            yield Case(f"{name}, {width_name}", "sum", name, matrix, numpy, expected, axis)


def address(array: Array) -> c.c_void_p:
    return c.c_void_p(array.ctypes.data)


def run_case(reducer: Reducer, case: Case, y: Array) -> list[float]:
    call = Call(case.op, case.x, y if case.op == "dot" else None, axis=case.axis, reducer=reducer)
    (out,) = call.run()
    request = c.byref(call.request)
    ours = partial(PEERS.repeat_nadir, abi.library.nadir_reduce, reducer.handle, request)
    expected = np.asarray(case.expected())
    np.testing.assert_allclose(out, expected, rtol=0 if case.op == "argmin" else 1e-5)

    height, width = map(c.c_int64, np.atleast_2d(case.x).shape)
    peer = getattr(PEERS, f"thrust_{case.peer}_{case.x.dtype.name}")
    thrust = partial(peer, address(case.x), address(y), height, width, address(out))
    if case.x.size <= 1 << 19:  # beyond that, its running float32 totals drift
        out[...] = 0
        thrust(1)
        np.testing.assert_allclose(out, expected, rtol=1e-3)
    return in_turns([ours, partial(repeat, case.numpy), thrust])


def report_bandwidth(reducer: Reducer, x: Array) -> None:
    ours = Call("sum", x, reducer=reducer).run
    words = c.c_int64(x.nbytes // 8)
    readers = [partial(PEERS.read_all, address(x), words, c.c_int64(n)) for n in (1, 2, 4)]
    peak_before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    ours()
    growth = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak_before
    sum_time, *read_times = in_turns(
        [partial(repeat, ours), *(partial(repeat, r) for r in readers)]
    )
    print(
        f"{x.dtype.name} sum of {x.nbytes >> 20} MiB: {x.nbytes / sum_time / 1e9:.1f} GB/s,"
        f" {min(read_times) / sum_time:.0%} of the fastest plain read; {growth} KiB more memory"
    )


def main() -> None:
    reducer = Reducer(OPTIONS.threads)
    print(f"NumPy {np.__version__}, {OPTIONS.threads} thread(s). Times in microseconds.")
    ratios = []
    for dtype in OPTIONS.types:
        x, y = np.random.default_rng(1).random((2, 1 << max(OPTIONS.powers)), dtype)
        report_bandwidth(reducer, x)
        print(f"{dtype:17} size {'nadir':>10} {'NumPy':>10} {'Thrust':>10}  over the faster")
        for power in OPTIONS.powers:
            for case in cases(x[: 1 << power], y[: 1 << power]):
                if OPTIONS.only not in case.name:
                    continue
                times = run_case(reducer, case, y[: 1 << power])
                ratios.append(min(times[1:]) / times[0])
                columns = " ".join(f"{seconds * 1e6:10.2f}" for seconds in times)
                print(f"{case.name:17} 2^{power} {columns} {ratios[-1]:6.2f}x", flush=True)
    print(f"lowest {min(ratios):.2f}x, geometric mean {statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()
