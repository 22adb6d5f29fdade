"""Every operation, on every type, in every kind of layout, against NumPy."""

import unittest
import warnings

import numpy as np
import reference
from backends import BACKEND, FILLER, TYPES, Quantised, abi, fill, filled, finfo, owner, reduce
from layouts import LAYOUTS, SEED, cases, laid_out, pick, rows_of, strided
from reference import is_float

OPS = abi.OPS[1:]
KINDS = [*TYPES, "quantised int8", "quantised uint8"]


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
        fields["initial"] = pick(rng, [0, 1] if dtype == "bool" else [0, 1, 3])
    if not quantised and op in reference.TOTALS and not is_float(dtype) and rng.random() < 0.3:
        fields["dtype"] = pick(rng, ["int8", "uint16", "int32", "int64", "uint64"])
    return fields


def quantise(rng, op, array):
    if op == "product":
        return Quantised(array, 1.0 if array.size > 64 else 2**-7, pick(rng, [0, 5, 127]))
    if array.ndim and rng.random() < 0.3:
        axis = int(rng.integers(-array.ndim, array.ndim))
        scales = rng.choice([0.125, 0.5, 2], array.shape[axis])
        return Quantised(array, scales, pick(rng, [0, rng.integers(0, 128, len(scales))]), axis)
    return Quantised(array, pick(rng, [0.125, 2.0]), pick(rng, [0, 5, 127]))


def as_numbers(array, op):
    if isinstance(array, Quantised):
        stored = np.swapaxes(array.array, array.axis, -1) if array.axis is not None else array.array
        real = (stored.astype(np.float64) - array.zero_point) * array.scale
        return np.swapaxes(real, array.axis, -1) if array.axis is not None else np.asarray(real)
    if is_float(array.dtype) or op not in reference.EXACT:
        return array.astype(np.float64)
    return (array.astype(np.uint8) if array.dtype == bool else array).astype(object)


def expect(op, x, y, fields):
    """The outputs in the result's shape, before they are given their types."""
    (x_rows, gather), (y_rows, _) = rows_of(x, fields), rows_of(y, fields)
    skips = fields["skip_nan"] and x.dtype != object and len(x_rows[0])
    evaluate = reference.evaluate_without_nan if skips else reference.evaluate
    pieces = [evaluate(op, *pair, fields) for pair in zip(x_rows, y_rows, strict=True)]
    return {name: gather([piece[name] for piece in pieces]) for name in pieces[0]}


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
            fields["initial"] = 1
        elif layout == "empty" and op in reference.ARGS | {"min_max_mean"}:
            shape = (0, 3)
        x, y = (laid_out(rng, layout, shape, lambda n: values(rng, op, dtype, n)) for _ in "xy")
        y = y if op in reference.BINARY else None
        if op in ("all_close", "hamming") and rng.random() < 0.5:
            y = np.where(rng.random(shape) < 0.01, y, x)
        if op == "dot" and layout in ("rows", "columns") and rng.random() < 0.5:
            y = np.broadcast_to(y[:1] if layout == "rows" else y[:, :1], shape)

        if quantised:
            x, y = quantise(rng, op, x), y if y is None else quantise(rng, op, y)

        def scattered(shape, dtype):
            return strided(rng, shape, lambda count: filled(count, dtype))

        allocate = scattered if layout.startswith("strided") else filled
        got = reduce(BACKEND, op, x, y, allocate=allocate, **fields)

        wanted_type = fields.get("dtype") or reference.result_type(op, dtype, quantised)
        self.assertEqual(got["value"].dtype.name, wanted_type)
        x = as_numbers(x, op)
        y = x if y is None else as_numbers(y, op)
        expected = expect(op, x, y, fields)
        for name, array in got.items():
            note = f"{name} of {shape} with {fields}"
            self.assertEqual(array.shape, expected[name].shape, note)
            if is_float(array.dtype):
                info = finfo(array.dtype)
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
            self.assertTrue((owner(fill(array)).ravel().view(np.uint8) == FILLER).all(), note)

    def test_against_numpy(self):
        self.assertGreaterEqual(len(OPS), 40)
        warnings.simplefilter("ignore", RuntimeWarning)
        for rng, case in cases(OPS, KINDS, LAYOUTS):
            with self.subTest(case=case, seed=SEED):
                self.check_case(rng, *case)
