"""Cases that other libraries got wrong, and the rules that random data seldom reaches."""

import ctypes as c
import itertools
import math
import os
import unittest
from fractions import Fraction

import numpy as np
from backends import BACKEND, ENUM, ON_GPU, Quantised, abi, filled, library, reduce

INT64_MAX = 2**63 - 1


def value(op, x, y=None, **fields):
    return reduce(BACKEND, op, x, y, **fields)["value"].tolist()


def index(op, x, **fields):
    return reduce(BACKEND, op, x, **fields)["index"].tolist()


def f32(*values):
    return np.array(values, np.float32)


def i64(*values):
    return np.array(values, np.int64)


class OthersGotWrong(unittest.TestCase):
    def test_argmin_of_infinities(self):
        x = np.full(10, np.inf, np.float32)
        self.assertEqual((index("argmin", x), value("argmin", x)), (0, np.inf))

    @unittest.skipIf(
        ON_GPU and not os.environ.get("NADIR_TEST_HUGE"),
        "too slow for the simulator; on a card, set NADIR_TEST_HUGE=1",
    )
    def test_sum_of_ten_billion_ones(self):
        self.assertEqual(value("sum", np.broadcast_to(i64(1), 10**10)), 10**10)

    def test_argmax_ties(self):
        x = i64([2, 3, 0, 3, 3], [1, 3, 1, 3, 1])
        self.assertEqual(index("argmax", x, axis=(1,)), [1, 1])

    def test_mean_of_float16_ones(self):
        self.assertEqual(value("mean", np.ones(100_000, np.float16)), 1)

    def test_indices_of_column_major_data(self):
        x = np.asfortranarray(i64([3, 1], [4, 2]))
        self.assertEqual((index("argmax", x), index("argmin", x)), (2, 1))

    def test_sum_of_two_axes_keeping_them(self):
        x = np.ones((64, 64), np.float32)
        self.assertEqual(value("sum", x, axis=(0, 1), keepdims=True), [[4096]])

    def test_norm_of_a_ramp(self):
        self.assertEqual(value("norm2", np.arange(1, 10001, dtype="f")), np.float32(577393.57))

    def test_quantised_mean(self):
        x, fields = Quantised(np.array([1, 2, 2], np.int8), 1), {"out_scale": (1, 0)}
        self.assertEqual(value("mean", x, dtype="int8", **fields), 2)
        self.assertEqual(value("mean", x, dtype="int8", rounding="toward_zero", **fields), 1)


class ResultsThatFit(unittest.TestCase):
    """Each of these has a step that overflows, cancels or wraps if it is taken plainly."""

    def test_norm_of_huge_doubles(self):
        self.assertAlmostEqual(
            value("norm2", np.array([1e200, 1e200])) / math.hypot(1e200, 1e200), 1, 15
        )

    def test_distance_between_huge_integers(self):
        self.assertEqual(value("euclidean", 2**60 + i64(0, 0), 2**60 + i64(3, 4)), 5)

    def test_product_with_a_zero(self):
        x = np.arange(2000, dtype=np.float32)
        self.assertEqual((value("product", x), value("product", np.roll(x, -1))), (0, 0))

    def test_mean_into_a_narrow_integer(self):
        self.assertEqual(value("mean", i64(300, 301), dtype="uint8"), 255)
        self.assertEqual(value("max", i64(300, -1), dtype="uint8"), 255)
        self.assertEqual(value("count_zero", np.zeros(300), dtype="int8"), 127)

    def test_cosine_of_a_vector_with_itself(self):
        for dtype in ("int8", "int64", "float32", "float64"):
            for x in (np.ones(3, dtype), np.arange(1, 100).astype(dtype)):
                self.assertEqual(value("cosine_similarity", x, x, dtype="float64"), 1)
                self.assertEqual(value("cosine_distance", x, -x, dtype="float64"), 2)

    def test_variance_of_a_constant(self):
        for shape in ((3, 2), (1000, 7), (3001, 64)):
            for axis in (0, 1, None):
                self.assertFalse(
                    np.any(value("variance", np.full(shape, 6715266981.538051), axis=axis))
                )


class Quantisation(unittest.TestCase):
    def test_a_matrix_of_i8_with_a_scale_for_each_row_times_a_vector_of_u8(self):
        rng = np.random.default_rng(1)
        weights, inputs = (
            rng.integers(-128, 128, (70, 9000), np.int8),
            rng.integers(0, 256, 9000, np.uint8),
        )
        weights[0], inputs[:5000] = -128, 255  # which saturates a 16-bit sum of two products
        scales = rng.random(70, np.float32) + 0.5
        for matrix in (weights, np.asfortranarray(weights)):
            self.assertEqual(
                value("dot", matrix, inputs, axis=1), (weights @ inputs.astype(int)).tolist()
            )
            got = value(
                "dot", Quantised(matrix, scales, axis=0), Quantised(inputs, 0.02, 9), axis=1
            )
            np.testing.assert_allclose(got, weights @ (inputs - 9.0) * 0.02 * scales, rtol=1e-7)


class Rules(unittest.TestCase):
    def test_searches_find_the_right_match_among_many(self):
        """They stop early, and a thread or block with a later match may get there first."""
        rng = np.random.default_rng(1)
        for shape, axis in (((1 << 21,), 0), ((3, 400_000), 1), ((300_000, 4), 0)):
            for density in (2e-6, 1e-4, 0.1):
                x = (rng.random(shape) < density).astype(np.int8)
                found, last = x.any(axis), shape[axis] - 1 - np.flip(x, axis).argmax(axis)
                for op, expected in (("first_match", x.argmax(axis)), ("last_match", last)):
                    self.assertEqual(
                        index(op, x, axis=axis, comparand=1), np.where(found, expected, -1).tolist()
                    )
                self.assertEqual(value("any", x, axis=axis), found.tolist())
                self.assertEqual(value("all", 1 - x, axis=axis), (~found).tolist())

    def test_searches_stop_early(self):
        """Otherwise they would take days."""
        x = np.broadcast_to(f32(1), 1 << (36 if ON_GPU else 52))
        self.assertEqual(
            (value("any", x), value("all", np.broadcast_to(f32(0), x.shape))), (True, False)
        )
        self.assertEqual(index("first_match", x, comparand=1), 0)
        self.assertEqual(index("last_match", x, comparand=1), x.size - 1)

    def test_signed_zeros(self):
        for dtype in ("float16", "float32", "float64"):
            for shape, axes in (((3,), None), ((5000,), None), ((300, 2), (0,))):
                for common, rare, op in ((0.0, -0.0, "min"), (-0.0, 0.0, "max")):
                    x = np.full(shape, common, dtype)
                    x[-2] = rare
                    signs = np.signbit(value(op, x, axis=axes))
                    self.assertTrue((signs == np.signbit(rare)).all())
                    self.assertFalse(np.any(index("arg" + op, x, axis=axes)))

    def test_first_nan_wins(self):
        x = np.arange(20000, dtype=np.float32)
        x[[9000, 17000]] = -np.nan, np.nan
        self.assertEqual((index("argmin", x), index("argmax", x)), (9000, 9000))
        self.assertEqual(index("argmax", x, skip_nan=True), 19999)

    def test_saturation_clamps_the_total_once(self):
        x = i64(INT64_MAX, INT64_MAX, -INT64_MAX, -5)
        self.assertEqual(value("sum", x, saturate=True), INT64_MAX - 5)
        self.assertEqual(value("sum", x[:2], saturate=True), INT64_MAX)
        self.assertEqual(value("sum", x[:2]), -2)
        self.assertEqual(value("max_abs", i64(-(2**63))), 2**63)

    def test_integer_means_are_rounded_once(self):
        modes = {
            "nearest_even": round,
            "toward_zero": math.trunc,
            "half_away": lambda mean: math.trunc(mean + Fraction(1 if mean > 0 else -1, 2)),
        }
        big = INT64_MAX
        for row in ([1, 2], [2, 3], [-2, -3], [-1, 0, 0], [big, big - 1], [-big, -big, 2 - big]):
            for mode, rounded in modes.items():
                expected = rounded(Fraction(sum(row), len(row)))
                self.assertEqual(value("mean", i64(*row), dtype="int64", rounding=mode), expected)
                if abs(row[0]) < 100:  # a scale that is no binary fraction must not break a tie
                    x = Quantised(np.array(row, np.int8) + np.int8(7), 0.1, 7)
                    fields = {"out_scale": (0.1, 7), "rounding": mode}
                    self.assertEqual(value("mean", x, dtype="int8", **fields), expected + 7)

    def test_quantised_results_clamp(self):
        fields = {"out_scale": (0.5, 3), "dtype": "uint8", "axis": (1,)}
        x = Quantised(np.array([[100, 100], [-9, 1], [4, 1]], np.int8), 1)
        self.assertEqual(value("sum", x, **fields), [255, 0, 13])

    def test_a_quantised_result_is_rounded_once(self):
        for scale, rows in itertools.product((49, 98, 103, 107), (1, 9)):
            fields = {"out_scale": (scale, 0), "dtype": "int8", "axis": (1,)}
            x, fives = np.full((rows, 1), float(scale)), np.full((rows, 1), 5, np.int8)
            self.assertEqual(value("max", 1.5 * x, **fields), [2] * rows)
            fields["rounding"] = "toward_zero"
            self.assertEqual(value("max", x, **fields), [1] * rows)
            self.assertEqual(value("max", Quantised(fives, x[:, 0], 0, 0), **fields), [5] * rows)
        fields["out_scale"], every = (0.1, 0), np.arange(128, dtype=np.int8).reshape(-1, 1)
        self.assertEqual(value("max", Quantised(every, 0.1), **fields), [*range(128)])

    def test_an_init_that_wins_is_written_as_it_was_given(self):
        for op, x, scale, init, expected in (
            ("max", [1, 2], 0.1, 7.3, 7.3),
            ("min", [100, 120], 1e-300, -1e100, -1e100),
            ("max", [-100, 0], 1e300, 1e-100, 1e-100),
            ("min", [100, 0], 1e300, 1e-100, 0),
        ):
            x = Quantised(np.array(x, np.int8), scale)
            self.assertEqual(value(op, x, initial=init, dtype="float64"), expected)
        x = Quantised(np.array([1, 2], np.int8), 0.07)
        self.assertEqual(value("max", x, initial=21, dtype="int32", rounding="toward_zero"), 21)

    def test_every_float16_and_the_gaps_between(self):
        halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
        exact = halves.astype(np.float64)
        np.testing.assert_array_equal(value("min", halves, axis=(), dtype="float64"), exact)
        with np.errstate(all="ignore"):
            ties = (exact[1:] + exact[:-1]) / 2
            x = np.concatenate([ties, np.nextafter(ties, 0), [65519.9, 65520, 1e300]])
            np.testing.assert_array_equal(value("min", x, axis=(), dtype="float16"), x.astype("e"))

    def test_range(self):
        self.assertAlmostEqual(value("norm2", f32(3e30, 4e30)) / 5e30, 1, 6)
        self.assertAlmostEqual(value("norm_p", f32(1e30, 1e30), p=50) / 1e30, 2**0.02, 6)
        self.assertEqual(value("norm_p", f32(1, -3, 3), p=np.inf), 3)
        self.assertEqual(value("mean", f32(2.0**127, 2.0**127)), 2.0**127)
        self.assertAlmostEqual(value("log_sum_exp", np.array([1e3, 1e3])), 1e3 + math.log(2))
        self.assertEqual(value("log_sum_exp", f32(-np.inf, -np.inf)), -np.inf)
        x = 1e9 + np.tile([0.0, 1.0], 5000)
        self.assertAlmostEqual(value("variance", x), 0.25, 6)

    def test_sums_keep_no_running_total(self):
        x = np.full((1 << 19, 2), 0.1, np.float32)  # a running total is off by 0.5%
        for axes in (None, (0,)):
            np.testing.assert_allclose(value("sum", x, axis=axes), x.sum(axes, "d"), rtol=2e-6)

    def test_conditions_are_exact_for_large_integers(self):
        x = i64(2**62, 2**62 + 1)
        self.assertEqual(index("first_match", x, comparand=2**62 + 1), 1)
        self.assertEqual(value("count_match", x, comparand=2.0**62, condition="greater"), 1)
        self.assertEqual(value("count_match", x, comparand=2**62, tolerance=0.9), 1)
        self.assertEqual(value("count_match", x, comparand=2**62 + 1, tolerance=0.9), 1)
        self.assertEqual(value("count_match", x, comparand=2**62, tolerance=1), 2)

    def test_rank_32(self):
        x = np.arange(1 << 10, dtype=np.int32).reshape((2,) * 10 + (1,) * 22).T
        axes = tuple(range(1, 32, 2))
        self.assertEqual(value("sum", x, axis=axes), x.sum(axes).tolist())

    def test_results_that_several_blocks_or_threads_share(self):
        rng = np.random.default_rng(1)
        for shape, axis in (((3, 70001), 1), ((2100, 70), 0), ((40000, 5), 0)):
            for dtype in ("int16", "int32", "float32"):
                x = rng.integers(-99, 99, shape).astype(dtype)
                self.assertEqual(value("sum", x, axis=(axis,)), x.sum(axis).tolist())
                self.assertEqual(index("argmax", x, axis=(axis,)), x.argmax(axis).tolist())
                np.testing.assert_allclose(
                    value("std", x, axis=(axis,)), x.std(axis, np.float64), rtol=1e-6
                )
        x = rng.integers(0, 9, 200_000).astype(np.float32)
        for offsets in ([0, 0, 5, 190_000, 200_000], [*range(5000), 200_000]):
            expected = np.diff(np.append(0, x.cumsum())[offsets]).tolist()
            self.assertEqual(value("sum", x, offsets=offsets), expected)

    def test_the_short_calls(self):
        x, y = np.array([5, -7, 100, -7], np.int8), np.array([1, 2, 100, 3], np.int8)
        outputs = [filled((), dtype) for dtype in ("int64", "int8", "int64", "int64")]
        x_at, y_at, total, least, where, dot = (
            c.c_void_p(BACKEND.address(array)) for array in (x, y, *outputs)
        )
        start, count = (BACKEND.handle, ENUM["I8"], x_at), c.c_int64(4)
        abi.check(library.nadir_sum(*start, count, total))
        abi.check(library.nadir_min(*start, count, least))
        abi.check(library.nadir_argmin(*start, count, None, where))
        abi.check(library.nadir_dot(*start, y_at, count, dot))
        BACKEND.settle()
        self.assertEqual([array.item() for array in outputs], [91, -7, 1, 9970])
