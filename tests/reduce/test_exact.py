"""Extreme magnitudes, against exact arithmetic: a result that fits its type must be right."""

import math
import unittest
from fractions import Fraction

import exact
import numpy as np
import reference
from backends import BACKEND, FLOATS, ON_GPU, TYPES, Quantised, abi, finfo, outputs_of, reduce
from layouts import LAYOUTS, SEED, cases, laid_out, pick, rows_of
from reference import is_float

LIKE_OTHERS = reference.ARGS | reference.MATCHES | reference.BOOLS
LIKE_OTHERS |= {"max_abs", "count_zero", "count_match"}
OPS = [op for op in abi.OPS[1:] if op not in LIKE_OTHERS]
# Floats have the most to go wrong.
KINDS = [*TYPES[1:], *FLOATS[1:], "float64", "quantised", "mixed bytes"]
POOL = 5
LONG = [((300_001,), None), ((3, 90_001), (1,)), ((70_001, 3), (0,)), ((2100, 130), (0,))]


def long_layout(rng):
    shape, axis = pick(rng, LONG)
    if axis is None and rng.random() < 0.5:
        return shape, {"offsets": [0, 0, 3, 250_000, 250_100, 300_000]}
    return shape, {"axis": axis}


SHAPES = {name: LAYOUTS[name] for name in LAYOUTS if name not in ("empty", "packed tensor")}


def real_pool(rng, dtype):
    info = finfo(dtype)
    top, bottom = int(info.maxexp) - 1, int(info.minexp) - int(info.nmant)
    anywhere = int(rng.integers(bottom, top))
    centre = pick(rng, [top, top // 2, top // 3, 0, bottom // 2, bottom + 9, anywhere])
    spread = pick(rng, [0, 0, 4, 40, 4000])
    exponents = np.clip(centre + rng.integers(-spread, spread + 1, POOL), bottom, top)
    steps = 1 << int(info.nmant)
    fractions = rng.integers(0, steps, POOL)
    if spread == 0:  # alike, or nearly
        fractions = np.minimum(pick(rng, [0, *fractions]) + rng.integers(0, 3, POOL), steps - 1)
    signs = pick(rng, [1, -1, rng.choice([1, -1], POOL), np.append(np.ones(POOL - 1), 0)])
    return (signs * np.ldexp(1 + fractions / steps, exponents)).astype(dtype)


def integer_pool(rng, dtype):
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    near = pick(rng, [low, high - 7, high // 8, high // 2 - 3, high // 7 * 5, 0])
    pools = [
        [low, high, low + 1, high - 1, 0],
        [near + int(step) for step in rng.integers(0, 8, POOL)],
        rng.integers(low, high, POOL, dtype),
    ]
    return np.array(pick(rng, pools), dtype)


def draw(rng, op, dtype, layout, shape, pool=None):
    """An array of few different values, the place of each element among them, and those values."""
    if pool is None:
        pool = (real_pool if is_float(dtype) else integer_pool)(rng, dtype)
    if op in ("entropy", "jaccard"):
        pool = abs(pool) if is_float(dtype) else np.where(pool < 0, ~pool, pool)
    pool = np.unique(pool.astype(np.float64)).astype(dtype) if is_float(dtype) else np.unique(pool)
    weights = rng.permutation(pick(rng, [0, 1e-3, 0.1, 1]) ** np.sqrt(np.arange(len(pool))))
    array = laid_out(rng, layout, shape, lambda n: rng.choice(pool, n, p=weights / weights.sum()))
    wide = np.float64 if is_float(dtype) else dtype
    return array, np.searchsorted(pool.astype(wide), array.astype(wide)), pool


def plain(array, keys, pool):
    return array, keys, [Fraction(float(x) if is_float(pool.dtype) else int(x)) for x in pool]


def quantise(rng, op, array, keys, pool):
    """Scales have a float's digits, so that a byte's value is a double."""

    def scale(most):
        exponent = pick(rng, [0, -7, -most, most, int(rng.integers(-most, most))])
        return math.ldexp(int(rng.integers(1 << 23, 1 << 24)), exponent - 24)

    def zero_point():
        return 0 if op in ("entropy", "jaccard") else pick(rng, [0, int(pool[0]), 100])

    if not array.ndim or rng.random() < 0.5:
        kinds = [(scale(pick(rng, [20, 1000])), zero_point())]
        array, channels = Quantised(array, *kinds[0]), 0
    else:
        has_zero_points = rng.random() < 0.5
        kinds = [(scale(120), zero_point() * has_zero_points) for _ in range(2)]
        axis = int(rng.integers(array.ndim))
        channels = rng.integers(0, 2, array.shape[axis])
        scales, zero_points = np.array(kinds)[channels].T
        array = Quantised(array, scales, zero_points.astype(int) if has_zero_points else 0, axis)
        channels = channels.reshape(-1, *[1] * (keys.ndim - 1 - axis))
    values = [(int(q) - zero) * Fraction(size) for size, zero in kinds for q in pool]
    return array, keys + len(pool) * channels, values


def error_allowed(op, dtype, output, plain_integers):
    """As the manual has it, in units of the sum of the terms' sizes."""
    if plain_integers and "int" in output.name and op in reference.EXACT - {"product"}:
        return 0
    if output.itemsize == 8 or (output.itemsize == 4 and not is_float(output)):
        return 2.0**-46
    return 2.0**-20 if op in reference.TOTALS and is_float(dtype) else 2.0**-22


class ExtremeMagnitudes(unittest.TestCase):
    def check_case(self, rng, op, kind, layout):
        shape, fields = (SHAPES.get(layout) or long_layout)(rng)
        fields |= {"saturate": True, "p": pick(rng, [0.05, 0.9, 3, 50]), "ddof": pick(rng, [0, 1])}
        fields["skip_nan"] = pick(rng, [False, False, True])
        fields["dtype"] = pick(rng, [None] * 6 + ["float64", "float32", "uint8", "int64"])
        fields["outputs"] = ("value", "mean") if op in ("variance", "std") else outputs_of(op)
        types = [kind] * 2
        if kind in ("quantised", "mixed bytes"):
            types = rng.choice(["int8", "uint8"], 2, replace=kind == "quantised").tolist()
        x = draw(rng, op, types[0], layout, shape)
        same_pool = types[0] == types[1] and rng.random() < 0.6
        y = draw(rng, op, types[1], layout, shape, x[2] if same_pool else None)
        x, y = (quantise(rng, op, *one) if kind == "quantised" else plain(*one) for one in (x, y))
        if op not in reference.BINARY:
            y = None, 0, [0]
        got = reduce(BACKEND, op, x[0], y[0], **fields)

        matrices, gather = rows_of(np.asarray(x[1] * len(y[2]) + y[1]), fields)
        rows = [row for matrix in matrices for row in matrix]
        numbers = gather(np.split(np.arange(len(rows)), len(matrices))).ravel().astype(int)
        for place in {0, len(rows) - 1, *rng.integers(0, len(rows), 4)}:
            terms = [
                (x[2][key // len(y[2])], y[2][key % len(y[2])], int(times))
                for key, times in enumerate(np.bincount(rows[numbers[place]]))
                if times
            ]
            for name, array in got.items():
                expected = exact.evaluate(op if name == "value" else name, terms, **fields)
                is_plain = kind != "quantised" and not is_float(types[0])
                error = error_allowed(op, types[0], array.dtype, is_plain)
                error *= 32 if name == "mean" else 1
                if expected.size == 0 and not (is_plain and error == 0):
                    expected, error = exact.relative(expected.value), 2.0**-52
                ends = exact.allowed(expected, array.dtype, error)
                value = (float if is_float(array.dtype) else int)(array.flat[place])
                if not (ends[0] <= value <= ends[1] if ends else math.isnan(value)):
                    shown = [(float(a), float(b), times) for a, b, times in terms]
                    ends = ends and [float(end) for end in ends]
                    self.fail(f"{name} is {value!r}, not in {ends}: {shown}, {shape}, {fields}")

    def test_against_exact_arithmetic(self):
        for rng, case in cases(OPS, KINDS, SHAPES):
            with self.subTest(case=case, seed=SEED):
                self.check_case(rng, *case)

    def test_inputs_that_threads_and_blocks_share(self):
        for rng, case in cases(OPS, KINDS, ["long"]):
            if not ON_GPU or rng.random() < 0.25:
                with self.subTest(case=case, seed=SEED):
                    self.check_case(rng, *case)
