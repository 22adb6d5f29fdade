"""The Python package, as a NumPy user would try it."""

import ctypes as c
import itertools
import unittest

import numpy as np
from backends import BACKEND, ON_GPU

import nadir_reduce as nr  # isort: skip
from nadir_reduce import views  # isort: skip

X = np.random.default_rng(1).normal(size=(4, 5, 6))


class Foreign:
    """Another library's array, which has only DLPack. On a GPU, its memory is the device's."""

    def __init__(self, array, legacy=False):
        self.array, self.legacy = array, legacy

    def __dlpack_device__(self):
        return (views.CUDA, 0) if ON_GPU else self.array.__dlpack_device__()

    def __dlpack__(self, stream=None, **newer):
        if self.legacy and newer:
            raise TypeError
        assert stream == (views.LEGACY_STREAM if ON_GPU else None)
        capsule = self.array.__dlpack__(**newer)
        if ON_GPU:
            pointer = views.capsule_pointer(capsule, views.capsule_name(capsule))
            data = c.c_void_p.from_address(pointer + (0 if self.legacy else 32))
            data.value = BACKEND.address(self.array)
        return capsule


@unittest.skipIf(np.lib.NumpyVersion(np.__version__) < "2.1.0", "needs the DLPack of NumPy 2.1")
class Package(unittest.TestCase):
    def tearDown(self):
        BACKEND.settle()

    def test_the_functions_agree_with_numpy(self):
        with_nans = np.where(X > 1, np.nan, X)
        names = [name for name in nr.__all__ if hasattr(np, name) and name != "vecdot"]
        self.assertGreater(len(names), 20)
        for name, axis, keepdims in itertools.product(names, (None, -1, (0, 2)), (False, True)):
            if "arg" in name and axis == (0, 2):
                continue
            with self.subTest(name=name, axis=axis, keepdims=keepdims):
                x = with_nans if "nan" in name else X
                expected = getattr(np, name)(x, axis, keepdims=keepdims)
                got = getattr(nr, name)(Foreign(x), axis, keepdims=keepdims)
                np.testing.assert_allclose(got, expected, 1e-13, strict=True)

    def test_numpy_arguments(self):
        x, row = Foreign(X), Foreign(X[0, 0])
        np.testing.assert_allclose(nr.var(x, axis=1, ddof=1), X.var(axis=1, ddof=1))
        np.testing.assert_allclose(nr.std(x, correction=1), X.std(ddof=1))
        np.testing.assert_allclose(nr.vecdot(x, row), X @ X[0, 0])
        for order in (0, 1, 2, 3.5, np.inf, -np.inf):
            np.testing.assert_allclose(nr.norm(x, order, 0), np.linalg.norm(X, order, 0))
        self.assertEqual(nr.max(x, initial=99), 99)
        self.assertEqual(nr.sum(x, None, np.float32).dtype, np.float32)
        self.assertEqual(nr.sum([[1, 2], [3, 4]], 0).tolist(), [4, 6])

    def test_vecdot_counts_the_axis_in_each_input(self):
        for other, axis in ((X[:, 0, 0], 0), (X[:, 0], 0), (X[0].T, 1), (X[0], -2), (X[:1], 1)):
            got = nr.vecdot(Foreign(X), Foreign(other.copy()), axis=axis)
            np.testing.assert_allclose(got, np.vecdot(X, other, axis=axis), strict=True)
        with self.assertRaises(ValueError):
            nr.vecdot(X, X[..., :1])

    def test_no_integer_is_narrowed_on_its_way_in(self):
        self.assertEqual(nr.max([1, 2], initial=np.array(2**60 + 1)), 2**60 + 1)
        with self.assertRaises(OverflowError):
            nr.reduce("count_match", [2.0**70], comparand=2**70 + 1)
        with self.assertRaises(OverflowError):
            nr.sum(nr.Quantised(np.ones(1, np.int8), [1.0], [2**32 + 1], axis=0))

    def test_nothing_is_copied(self):
        for legacy in (False, True):
            x, memory = X.copy(), np.zeros(12)
            view, out = x[::-1, 1:, ::2].T, memory[::-4]
            call = nr.Call("sum", Foreign(view, legacy), axis=(1, 2), out=Foreign(out, legacy))
            self.assertEqual(call.request.x.data, BACKEND.address(view))
            call.run()
            BACKEND.settle()
            np.testing.assert_allclose(out, view.sum((1, 2)))

    def test_refusals(self):
        frozen = np.zeros(())
        frozen.flags.writeable = False
        for error, arguments in (
            (nr.RefusedError, {"axis": 3}),
            (OverflowError, {"axis": 1 << 32}),
            (ValueError, {"out": Foreign(frozen)}),
            (ValueError, {"out": Foreign(np.zeros(2))}),
            (TypeError, {"where": True}),
        ):
            with self.subTest(arguments), self.assertRaises(error):
                nr.sum(Foreign(X), **arguments)
        for array in (Foreign(X.astype(complex)), np.ma.masked_less(X, 0)):
            with self.assertRaises(TypeError):
                nr.sum(array)
