"""Every operation, on every type, in every kind of layout, against NumPy.

NADIR_TEST_SEED picks other data and parameters.
"""

import itertools
import os
import unittest
import warnings

import ml_dtypes
import numpy as np
import reference
from backends import BACKEND, FILLER, filled, owner, reduce
from binding import TYPE_NAMES, library
from reference import is_float

SEED = int(os.environ.get("NADIR_TEST_SEED", "1"))
OPS = [
    name.decode()
    for name in itertools.takewhile(bool, map(library.nadir_op_name, itertools.count(1)))
]
TYPES = [*TYPE_NAMES[1:], "quantised int8", "quantised uint8"]


def pick(rng, options):
    return options[rng.integers(len(options))]


def some_axes(rng, rank):
    axes = rng.permutation(rank)[: rng.integers(1, rank + 1)]
    return tuple(int(axis) - rank * int(rng.integers(2)) for axis in axes)


def segments(rng):
    count = pick(rng, [40, 700, 3000])
    cuts = rng.integers(0, count // pick(rng, [1, 8]), pick(rng, [2, 9, 70]))
    offsets = [*sorted(cuts.tolist()), count - int(rng.integers(2))]
    return pick(rng, [(count,), (2, count)]), {"axes": (-1,), "offsets": offsets}


def groups(rng):
    shape, axis = pick(rng, [((1300,), 0), ((3, 301), 1), ((150, 3), 0)])
    return shape, {"axes": (axis,), "group_size": pick(rng, [1, 7, 128, 2000])}


def small_shape(rng):
    return tuple(rng.integers(1, 7, rng.integers(1, 5)).tolist())


def tensor(rng):
    shape = small_shape(rng)
    return shape, {"axes": some_axes(rng, len(shape)), "keep_dims": pick(rng, [False, True])}


# Each gives a shape and the request's fields. The sizes straddle a vector, a warp, a leaf, a block
# and the CPU's step.
LAYOUTS = {
    "flat": lambda rng: ((pick(rng, [1, 2, 31, 64, 1023, 1024, 2049, 8192, 17011]),), {}),
    "rows": lambda rng: (pick(rng, [(70, 4), (9, 33), (5, 256), (2, 4100)]), {"axes": (1,)}),
    "columns": lambda rng: (pick(rng, [(3, 300), (40, 33), (5000, 3), (530, 34)]), {"axes": (0,)}),
    "columns of whole loads": lambda rng: (pick(rng, [(130, 8), (301, 40)]), {"axes": (0,)}),
    "packed tensor": tensor,
    "strided tensor": tensor,
    "broadcast tensor": tensor,
    "strided whole": lambda rng: (pick(rng, [(), (37, 41), (5, 6, 70)]), {}),
    "no axes": lambda rng: (small_shape(rng), {"axes": ()}),
    "empty": lambda rng: (pick(rng, [(3, 0), (0, 3), (2, 0, 2)]), {"axes": (1,)}),
    "groups": groups,
    "segments": segments,
}


def values(rng, op, dtype, count):
    style = pick(rng, ["ties", "spread", "spread", "special"])
    if dtype == "bool":
        return rng.random(count) < pick(rng, [0.001, 0.5, 0.999])
    if not is_float(dtype):
        info = np.iinfo(dtype)
        if op == "product":  # few large factors, so that exact products stay cheap
            data = rng.choice([1, -1] if info.min else [1], count).astype(dtype)
            data[rng.integers(0, count, min(count, 12))] = pick(rng, [0, 3, 101, info.max])
            return data
        if style == "special":
            return rng.choice(np.array([info.min, info.max, 0, 1], dtype), count)
        low, high = (max(info.min, -3), 3) if style == "ties" else (info.min, info.max)
        return rng.integers(low, high, count, dtype, endpoint=True)
    data = rng.integers(-3, 4, count) / 2 if style == "ties" else rng.normal(0.25, 1, count)
    if op == "product":
        data = np.sign(data) * (1 + data / 64)
    if op in ("entropy", "jaccard"):
        data = abs(data)
    if style == "special" and count:
        data[rng.integers(0, count, 3)] = rng.choice([np.nan, np.inf, -np.inf, -0.0], 3)
    return data.astype(dtype)


def strided(rng, shape, make):
    """A view of `make(count)` with permuted axes, gaps, reversals and an odd start."""
    order = rng.permutation(len(shape))
    steps = [pick(rng, [1, 1, -1, 2, -2]) for _ in shape]
    padded = [shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)]
    whole = make(int(np.prod(padded)) + 1)[1:].reshape(padded)
    return whole[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))


def operand(rng, op, dtype, layout, shape):
    def make(count):
        return values(rng, op, dtype, count)

    if layout.startswith("strided"):
        return strided(rng, shape, make)
    if layout.startswith("broadcast"):
        return np.broadcast_to(strided(rng, [pick(rng, [1, n]) for n in shape], make), shape)
    skip = pick(rng, [0, 0, 1])
    return make(int(np.prod(shape)) + skip)[skip:].reshape(shape)


def parameters(rng, op, dtype, quantised):
    fields = {
        "skip_nan": pick(rng, [False, False, True]),
        "saturate": pick(rng, [False, True]),
        "condition": pick(rng, reference.CONDITIONS),
        "comparand": pick(rng, [0, 1, -1, 0.5, -2.0, 2**40]),
        "tolerance": pick(rng, [0, 0, 0.5, 2]),
        "p": pick(rng, [0.9, 1, 3, 7.5]),
        "ddof": pick(rng, [0, 1, 2.5]),
    }
    if op not in reference.NO_INIT and rng.random() < 0.3:
        fields["init"] = pick(rng, [0, 1] if dtype == "bool" else [0, 1, 3])
    if quantised:
        for name in ("x_scale", "y_scale"):
            scale = 2**-7 if op == "product" else pick(rng, [0.125, 2.0])
            fields[name] = (scale, pick(rng, [0, 5, 127]))
    elif op in reference.TOTALS and not is_float(dtype) and rng.random() < 0.3:
        fields["dtype"] = pick(rng, ["int8", "uint16", "int32", "int64", "uint64"])
    return fields


def as_numbers(array, op, scale):
    if scale:
        return (array.astype(np.float64) - scale[1]) * scale[0]
    if is_float(array.dtype) or op not in reference.EXACT:
        return array.astype(np.float64)
    return (array.astype(np.uint8) if array.dtype == bool else array).astype(object)


def expect(op, x, y, fields):
    """The outputs in the result's shape, before they are given their types."""
    axes = fields.get("axes")
    axes = sorted(range(x.ndim) if axes is None else (axis % x.ndim for axis in axes))
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    kept_shape = [x.shape[axis] for axis in kept]
    count = int(np.prod([x.shape[axis] for axis in axes]))
    x_rows, y_rows = (
        array.transpose(kept + axes).reshape(int(np.prod(kept_shape)), count) for array in (x, y)
    )
    skips = fields["skip_nan"] and x.dtype != object and len(x_rows)
    evaluate = reference.evaluate_without_nan if skips else reference.evaluate

    cuts = fields.get("offsets")
    if "group_size" in fields:
        cuts = [*range(0, count, fields["group_size"]), count]
    if not cuts:
        shape = np.zeros(x.shape).sum(tuple(axes), keepdims=fields.get("keep_dims", False)).shape
        return {k: v.reshape(shape) for k, v in evaluate(op, x_rows, y_rows, fields).items()}
    pieces = [
        evaluate(op, x_rows[:, a:b], y_rows[:, a:b], fields) for a, b in itertools.pairwise(cuts)
    ]
    return {
        name: np.moveaxis(
            np.array([p[name].astype(object).reshape(kept_shape) for p in pieces]), 0, axes[0]
        )
        for name in pieces[0]
    }


def as_integers(expected, dtype, saturate):
    whole = [0 if value != value else int(value) for value in expected.flat]
    if dtype.kind == "b":
        return [value != 0 for value in whole]
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    if saturate:
        return [min(max(value, low), high) for value in whole]
    return [(value - low) % (high - low + 1) + low for value in whole]


def rounding_allowance(op, x, y, dtype):
    """What may be lost where terms cancel: a few roundings of the sum of their sizes."""
    if op in reference.EXTREMES | reference.ARGS | reference.MATCHES | {"product"}:
        return 0
    sizes = np.nan_to_num(abs((x * y if op == "dot" else x).astype(np.float64)), posinf=0)
    if op in ("sum", "dot") and dtype != np.float64:
        return sizes.sum() * 2.0**-24
    return 1e-12 * (1 + (sizes.max(initial=0) if x.dtype != object else 0)) + 1e-15 * sizes.size


class Property(unittest.TestCase):
    def check_case(self, rng, op, kind, layout):
        dtype, quantised = kind.split()[-1], kind.startswith("quantised")
        shape, fields = LAYOUTS[layout](rng)
        fields |= parameters(rng, op, dtype, quantised)
        if layout == "empty" and op in reference.EXTREMES:
            fields["init"] = 1
        elif layout == "empty" and op in reference.ARGS | {"min_max_mean"}:
            shape = (0, 3)
        elif quantised and op == "product" and np.prod(shape) > 64:
            fields["x_scale"] = (1.0, 0)
        x = operand(rng, op, dtype, layout, shape)
        y = operand(rng, op, dtype, layout, shape) if op in reference.BINARY else None
        if op in ("all_close", "hamming") and rng.random() < 0.5:
            y = np.where(rng.random(shape) < 0.01, y, x)
        if op == "dot" and layout in ("rows", "columns") and rng.random() < 0.5:
            y = np.broadcast_to(y[:1] if layout == "rows" else y[:, :1], shape)

        def scattered(shape, dtype):
            return strided(rng, shape, lambda count: filled(count, dtype))

        allocate = scattered if layout.startswith("strided") else filled
        got = reduce(BACKEND, op, x, y, allocate=allocate, **fields)

        wanted_type = fields.get("dtype") or reference.result_type(op, dtype, quantised)
        self.assertEqual(got["value"].dtype.name, wanted_type)
        x = as_numbers(x, op, fields.get("x_scale"))
        y = x if y is None else as_numbers(y, op, fields.get("y_scale"))
        expected = expect(op, x, y, fields)
        for name, array in got.items():
            note = f"{name} of {shape} with {fields}"
            self.assertEqual(array.shape, expected[name].shape, note)
            if is_float(array.dtype):
                info = ml_dtypes.finfo(array.dtype)
                np.testing.assert_allclose(
                    array.astype(np.float64),
                    expected[name].astype(np.float64).astype(array.dtype).astype(np.float64),
                    rtol={2: 1, 4: 4, 8: 4096}[array.itemsize] * float(info.eps),
                    atol=rounding_allowance(op, x, y, array.dtype) + float(info.smallest_subnormal),
                    err_msg=note,
                )
            else:
                wanted = as_integers(expected[name], array.dtype, fields["saturate"])
                self.assertEqual(array.ravel().tolist(), wanted, note)
            array[...] = filled((), array.dtype)
            if array.dtype != bool:
                self.assertTrue((owner(array).ravel().view(np.uint8) == FILLER).all(), note)

    def test_against_numpy(self):
        self.assertGreaterEqual(len(OPS), 40)
        warnings.simplefilter("ignore", RuntimeWarning)
        for number, case in enumerate(itertools.product(OPS, TYPES, LAYOUTS)):
            with self.subTest(case=case, seed=SEED):
                self.check_case(np.random.default_rng([SEED, number]), *case)
