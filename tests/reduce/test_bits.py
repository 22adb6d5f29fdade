"""Float results have the same bits whatever runs them."""

import itertools
import unittest

import numpy as np
from backends import BACKEND, FLOATS, ISAS, ON_GPU, TYPES, Cpu, abi, reduce
from layouts import cases, pick, some_axes
from reference import BINARY

COUNTS = (1, 2, 3, 7, 16, 29, 33, 64, 100, 700, 1023, 1024, 1025, 5000, 8192, 9217, 70001, 300_000)


def noise(seed, shape, dtype):
    """Of mixed sizes, so that any other order of adding shows."""
    rng = np.random.default_rng(seed)
    return (rng.normal(size=shape) * 2.0 ** rng.integers(-6, 6, shape)).astype(dtype)


def tree_sum(terms):
    """The manual's summation tree."""
    sums = np.append(terms, np.zeros(-len(terms) % 1024, terms.dtype)).reshape(-1, 32, 32)
    while sums.shape[1] > 1:
        sums = sums[:, ::2] + sums[:, 1::2]
    sums = sums[:, 0]
    while sums.shape[1] > 1:
        sums = np.add(*np.split(sums, 2, axis=1))
    sums = sums.ravel()
    while len(sums) > 1:
        sums = np.append(sums, np.zeros(len(sums) % 2, sums.dtype))
        sums = sums[::2] + sums[1::2]
    return sums[0]


def shifted(array, elements):
    """The same values at another address."""
    copy = np.empty(array.size + elements, array.dtype)[elements:].reshape(array.shape)
    copy[...] = array
    return copy


class Bits(unittest.TestCase):
    def check_tree(self, x, y):
        wide = "float64" if x.dtype == "float64" else "float32"
        expected = tree_sum(x.astype(wide)), tree_sum(x.astype(wide) * y.astype(wide))
        got = reduce(BACKEND, "sum", x, dtype=wide), reduce(BACKEND, "dot", x, y, dtype=wide)
        self.assertEqual(tuple(outputs["value"] for outputs in got), expected)

    def test_sums_and_dots_follow_the_tree(self):
        for dtype, count in itertools.product(FLOATS, COUNTS):
            with self.subTest(dtype=dtype, count=count):
                x, y = noise(1, 2 * count, dtype), noise(2, 2 * count, dtype)
                self.check_tree(x[:count], y[:count])
                self.check_tree(x[1 : count + 1], y[:count])
                self.check_tree(x[::2], y[1::2])

    def test_the_tree_runs_on_past_the_ends_of_rows(self):
        for shape in ((70, 37), (3, 2048), (5, 3001)):
            x = noise(1, shape, "float32")[:, 1:]
            self.assertEqual(reduce(BACKEND, "sum", x)["value"], tree_sum(x.ravel()))

    def test_the_tree_when_each_warp_has_many_leaves(self):
        count = 35_000_001
        x = np.resize(noise(1, 100_003, "float32"), count)
        self.assertEqual(reduce(BACKEND, "sum", x)["value"], tree_sum(x))

    def test_long_rows_and_segments_follow_the_tree(self):
        for shape in ((40, 513), (9, 1500), (1030, 3100)):
            x = noise(3, shape, "float32")
            got = reduce(BACKEND, "sum", x, axis=(1,))["value"]
            self.assertEqual(got.tolist(), [tree_sum(row) for row in x])
        x, offsets = noise(4, 30000, "float32"), [*range(0, 3000, 301), 30000]
        got = reduce(BACKEND, "sum", x, offsets=offsets)["value"]
        self.assertEqual(got.tolist(), [tree_sum(x[a:b]) for a, b in itertools.pairwise(offsets)])

    def test_column_sums_and_dots_of_whole_numbers_are_exact(self):
        """In every order, so each element must count once. The views cut rows short, start off a
        16-byte boundary, and keep two axes."""
        rng = np.random.default_rng(6)
        views = (np.s_[:, 0], np.s_[:, 0, :8], np.s_[:, 1, 1:41], np.s_[..., 8:32], np.s_[::-1])
        for dtype, rows in itertools.product(FLOATS, (128, 1001)):
            x, y = (rng.integers(-9, 10, (rows, 2, 264)).astype(dtype) for _ in range(2))
            for view in views:
                with self.subTest(dtype=dtype, rows=rows, view=view):
                    a, b = x[view], y[view]
                    sums = reduce(BACKEND, "sum", a, axis=(0,), dtype="float32")["value"]
                    np.testing.assert_array_equal(sums, a.astype(int).sum(0))
                    dots = reduce(BACKEND, "dot", a, b, axis=(0,), dtype="float32")["value"]
                    np.testing.assert_array_equal(dots, (a.astype(int) * b.astype(int)).sum(0))

    @unittest.skipIf(ON_GPU, "is for the CPU's threads")
    def test_threads_may_cut_a_task_of_any_middling_shape(self):
        """At these sizes there are about as many tiles as jobs, so threads share tiles."""
        team = Cpu([(threads, ISAS[-1]) for threads in (1, 2, 8)])  # which compares their bytes
        for rng, (op, dtype) in cases(abi.OPS[1:], TYPES):
            for _ in range(4):
                sizes = 2 ** (rng.dirichlet([1] * rng.integers(1, 5)) * rng.uniform(13, 18.5))
                shape = np.ceil(sizes).astype(int)
                fields = {"axis": some_axes(rng, len(shape)), "p": 3, "comparand": 7}
                if len(fields["axis"]) == 1 and rng.random() < 0.3:
                    cuts = rng.integers(0, shape[fields["axis"][0]], pick(rng, [1, 3, 50]))
                    fields["offsets"] = [0, *sorted(cuts), shape[fields["axis"][0]]]
                x, y = np.resize(rng.integers(0, 100, 4099).astype(dtype), (2, *shape))
                with self.subTest(op=op, dtype=dtype, shape=shape, **fields):
                    reduce(team, op, x, y if op in BINARY else None, **fields)

    def test_no_result_depends_on_threads_instruction_set_or_address(self):
        many = BACKEND if ON_GPU else Cpu([(7, ISAS[0]), (2, ISAS[0]), (16, ISAS[-1])])
        layouts = [((150_001,), None), ((3, 40_001), 1), ((3001, 50), 0), ((263, 532), 0)]
        layouts += [((130, 3, 300), (0, 2)), ((150_001,), [0, 9, 9, 100, 140_000, 150_000])]
        every = list(itertools.product(abi.OPS[1:], FLOATS[-2:], layouts))
        for op, dtype, (shape, axis) in every[:: 7 if ON_GPU else 1]:
            with self.subTest(op=op, dtype=dtype, shape=shape):
                x, y = abs(noise(5, shape, dtype)), noise(6, shape, dtype)
                fields = {"offsets" if isinstance(axis, list) else "axis": axis, "p": 3}
                results = [
                    reduce(backend, op, shifted(x, i), y if op in BINARY else None, **fields)
                    for i, backend in enumerate((BACKEND, many))
                ]
                self.assertEqual(*([a.tobytes() for a in got.values()] for got in results))
