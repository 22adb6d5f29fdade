"""A bad argument gives the status that names it, and nothing is written."""

import ctypes as c
import functools
import itertools
import re
import subprocess
import unittest

import numpy as np
from backends import (
    BACKEND,
    CORE,
    ENUM,
    FILLER,
    HEADER,
    HOST,
    ON_GPU,
    Call,
    Quantised,
    abi,
    filled,
    library,
    reduce,
)
from nadir_reduce.calls import extents

X = np.ones((4, 6), np.float32)
BYTES = X.astype(np.int8)


def setting(path, value):
    """An edit that sets a field of the request, to `value` or to `value(old)`."""

    def edit(request):
        *parents, name = path.split(".")
        for parent in parents:
            request = getattr(request, parent)
        setattr(request, name, value(getattr(request, name)) if callable(value) else value)

    return edit


class Arguments(unittest.TestCase):
    def refused(self, error, path=None, value=None, *, op="sum", x=X, y=None, **fields):
        outputs = []

        def allocate(shape, dtype):
            outputs.append(filled(shape, dtype))
            return outputs[-1]

        with self.subTest(error=error, path=path, fields=fields):
            with self.assertRaises(abi.RefusedError) as caught:
                edit = setting(path, value) if path else fields.pop("edit", None)
                reduce(BACKEND, op, x, y, allocate=allocate, edit=edit, **fields)
            self.assertEqual(caught.exception.status, ENUM["ERROR_" + error])
            for array in outputs:
                self.assertEqual(set(array.tobytes()), {FILLER})

    def test_the_request(self):
        self.refused("STRUCT_SIZE", "size", 0)
        self.refused("STRUCT_SIZE", "size", 1 << 30)
        for op in (0, -1, 1000):
            self.refused("OPERATION", "op", op)
        self.assertEqual(library.nadir_reduce(BACKEND.handle, None), ENUM["ERROR_NULL"])
        self.assertEqual(library.nadir_reduce(None, None), ENUM["ERROR_NULL"])

    def test_requests_from_other_versions(self):
        class Later(c.Structure):
            _fields_ = (("known", abi.Reduction), ("unknown", c.c_int64))

        call, shape = Call("sum", X, reducer=HOST), abi.ResultShape()
        later = Later(call.request)
        later.known.size = c.sizeof(Later)
        for later.unknown, status in ((0, "OK"), (1, "ERROR_STRUCT_SIZE")):
            got = library.nadir_reduce_describe(c.byref(later), c.byref(shape))
            self.assertEqual(got, ENUM[status])

        def shorten(request):
            request.size, request.stream, request.mean.data = abi.Reduction.mean.offset, 1, 1

        self.assertEqual(reduce(BACKEND, "sum", X, edit=shorten)["value"], 24)

    def test_tensors(self):
        self.refused("NULL", "x.data", None)
        self.refused("NULL", "x.shape", None)
        self.refused("NULL", "y.data", None, op="dot", y=X)
        for path, value in (("x.type", 0), ("x.type", 14), ("value.type", -1)):
            self.refused("TYPE", path, value)
        self.refused("TYPE", "index.type", ENUM["I32"], op="argmin")
        self.refused("SHAPE", "x.rank", 33)
        self.refused("SHAPE", "x.rank", -1)
        self.refused("SHAPE", "x.shape", extents([4, -6]))
        self.refused("OVERFLOW", "x.shape", extents([1 << 32, 1 << 31]))
        self.refused("OVERFLOW", "x.strides", extents([1 << 60, 1]))
        self.refused("OVERFLOW", "x.strides", extents([-(1 << 63), 1]))
        self.refused("OVERFLOW", "value.strides", extents([1 << 61]), axis=(0,))
        self.refused("ALIGNMENT", "x.data", lambda address: address + 2)
        self.refused("ALIGNMENT", "value.data", lambda address: address + 1)

    def test_axes(self):
        for axes in ((2,), (-3,), (0, 0), (1, -1)):
            self.refused("AXIS", "axes", (c.c_int32 * 2)(*axes), axis=(0, 1)[: len(axes)])
        self.refused("AXIS", "axis_count", 1)
        self.refused("AXIS", "axis_count", -1, axis=(0,))

    def test_mismatched_inputs(self):
        self.refused("MISMATCH", "y.shape", extents([4, 5]), op="dot", y=X)
        self.refused("MISMATCH", "y.rank", 1, op="dot", y=X)
        self.refused("MISMATCH", "y.type", ENUM["I32"], op="dot", y=X)
        self.refused("MISMATCH", "op", ENUM["DOT"])
        self.refused("MISMATCH", "op", ENUM["SUM"], op="dot", y=X)

    def test_empty_input(self):
        for op in ("min", "max_abs", "argmin", "argmax_abs", "min_max_mean"):
            self.refused("EMPTY", op=op, x=X[:0], axis=(0,))

    def test_parameters(self):
        for p in (0, -1, np.nan):
            self.refused("PARAMETER", op="norm_p", p=p)
        for name, value in (("tolerance", -1), ("ddof", np.nan), ("condition", 12), ("flags", 8)):
            self.refused("PARAMETER", name, value)
        self.refused("PARAMETER", "rounding", 3)
        self.refused("INIT", op="variance", initial=0)
        self.refused("INIT", x=BYTES, initial=0.5)
        self.refused("INIT", x=BYTES.view(np.uint8), initial=-1)

    def test_scales(self):
        self.refused("QUANTISATION", x=Quantised(X, 1))
        for scale in ((-1, 0), (np.inf, 0), (1, 128), (0, 1)):
            self.refused("QUANTISATION", "x.quantisation", scale, x=BYTES)
        by_row = Quantised(BYTES, [1, 2, 3, 4], axis=0)
        self.refused("AXIS", "x_channels.axis", 2, x=by_row)
        self.refused("QUANTISATION", "x.quantisation", (1, 0), x=by_row)
        for bad, axis in itertools.product((0, -1, np.inf, np.nan), (0, 1)):
            with self.subTest(bad=bad, axis=axis), self.assertRaises(abi.RefusedError) as caught:
                reduce(BACKEND, "sum", Quantised(BYTES, [1, 2, bad, 4], axis=0), axis=axis)
            self.assertEqual(caught.exception.status, ENUM["ERROR_QUANTISATION"])

    def test_outputs(self):
        self.refused("OUTPUT", "value.data", None)
        self.refused("OUTPUT", "op", ENUM["MIN"], op="argmin")
        self.refused("OUTPUT", "op", ENUM["MEAN"], op="min_max_mean")
        self.refused("OUTPUT", "op", ENUM["SUM"], op="variance", outputs=("value", "mean"))

    def test_an_output_is_refused_just_where_it_overlaps(self):
        """NumPy's exact test says where. Views of one array can interleave without touching."""
        rng, verdicts = np.random.default_rng(1), []
        for _ in range(400):
            memory = rng.integers(0, 9, 160).astype(np.float32)
            x, out = (
                np.ndarray(
                    shape,
                    "f",
                    memory,
                    4 * rng.integers(60, 100),
                    4 * rng.choice([-7, -2, -1, 1, 2, 5, 12], len(shape)),
                )
                for shape in ((3, 4), (3,))
            )
            before, expected = memory.copy(), x.sum(1)
            verdicts.append(np.shares_memory(x, out))
            try:
                BACKEND.run(Call("sum", x, axis=1, out=out, reducer=HOST), id)
            except abi.RefusedError as error:
                self.assertEqual((error.status, verdicts[-1]), (ENUM["ERROR_OVERLAP"], True))
                np.testing.assert_array_equal(memory, before)
            else:
                self.assertEqual((out.tolist(), verdicts[-1]), (expected.tolist(), False))
        self.assertTrue(50 < sum(verdicts) < 350)

    def test_outputs_over_other_arrays(self):
        def over(output, *source):
            def edit(request):
                getattr(request, output).data = functools.reduce(getattr, source, request)

            return edit

        by_row = Quantised(BYTES, [1, 2, 3, 4], axis=0)
        self.refused("OVERLAP", edit=over("value", "y", "data"), op="dot", y=X.copy())
        self.refused("OVERLAP", edit=over("value", "index", "data"), op="argmin")
        self.refused("OVERLAP", edit=over("max", "min", "data"), op="min_max_mean")
        self.refused("OVERLAP", edit=over("value", "offsets"), axis=1, offsets=[0, 1, 6], x=X[:1])
        self.refused("OVERLAP", edit=over("value", "x_channels", "scales"), x=by_row)

    def test_groups_and_segments(self):
        self.refused("SEGMENTS", "group_size", 2)
        self.refused("SEGMENTS", "group_size", -2, axis=(1,))
        self.refused("SEGMENTS", "segment_count", 2, axis=(1,))
        self.refused("SEGMENTS", "group_size", 2, axis=(1,), offsets=[0, 6])

    def test_bad_offsets(self):
        """A GPU reports them from the wait, and only once."""
        long = np.ones(100_000, np.float32)
        for offsets in ([0, 3, 1, 4], [-1, 3], [2, 7], [5, 4], [0, 2**63 - 1, -(2**63), 6]):
            self.refused("SEGMENTS", axis=1, offsets=offsets)
        for offsets in ([0, 100_001], [*range(70_000), 69_998], [0, 90_000, 5, 100_000]):
            self.refused("SEGMENTS", x=long, offsets=offsets)
        self.assertEqual(reduce(BACKEND, "sum", long, offsets=[1, 4])["value"], 3)

    @unittest.skipUnless(ON_GPU, "needs the CUDA back end")
    def test_memory_that_the_gpu_cannot_reach(self):
        host = np.zeros(24, np.int64)
        for path in ("x.data", "y.data", "value.data", "offsets"):
            self.refused(
                "HOST_POINTER", path, host.ctypes.data, op="dot", y=X, axis=(1,), offsets=[0, 6]
            )
        self.refused("HOST_POINTER", "x.shape", extents([1 << 40, 6]))
        self.assertFalse(host.any())
        reducer = c.c_void_p(1)
        status = library.nadir_reducer_open_cuda(c.byref(reducer), 99, None)
        self.assertEqual((status, reducer.value), (ENUM["ERROR_DEVICE"], None))


class Interface(unittest.TestCase):
    def test_each_status_has_its_own_message(self):
        statuses = [value for name, value in ENUM.items() if name.startswith("ERROR_")]
        messages = {library.nadir_status_message(status) for status in [0, *statuses, 999]}
        self.assertEqual(len(messages - {None}), len(statuses) + 2)

    def test_the_package_has_the_values_of_the_header(self):
        short = {"default": "default_type", "bfloat16": "bf16"}
        types = [
            short.get(name, re.sub("int|loat", "", name.replace("int", "iint", name[0] == "i")))
            for name in abi.TYPES
        ]
        for prefix, names in (("", types), ("IF_", abi.CONDITIONS), ("ROUND_", abi.ROUNDINGS)):
            self.assertEqual([ENUM[prefix + name.upper()] for name in names], [*range(len(names))])

    def test_only_the_header_is_exported(self):
        listing = subprocess.check_output(["nm", "-D", abi.LIBRARY_PATH], text=True)
        symbols = [line.split()[-2:] for line in listing.splitlines()]
        declared = HEADER + (CORE / "nadir_searcher.h").read_text()
        for kind, name in symbols:
            if kind in "Uw":
                self.assertNotRegex(name, r"^(cuda|exit|abort|printf|fprintf|puts)")
            else:
                self.assertRegex(declared, rf"\b(?=nadir_){name}\(")
