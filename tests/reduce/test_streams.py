"""A stream for each call, graphs, and threads that share a CUDA reducer."""

import ctypes as c
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from backends import BACKEND, ENUM, ON_GPU, Call, abi, library

NON_BLOCKING, CAPTURE_GLOBAL = 1, 0


def made_by(name, *arguments):
    handle = c.c_void_p()
    BACKEND.call(name, c.byref(handle), *arguments)
    return handle


def mapped(values):
    array = BACKEND.reducer.empty(np.shape(values), np.asarray(values).dtype.name)
    array[...] = values
    return array


def queue(call):
    abi.check(library.nadir_reduce(BACKEND.handle, c.byref(call.request)), BACKEND.handle)


@unittest.skipUnless(ON_GPU, "needs the CUDA back end")
class Streams(unittest.TestCase):
    def new_stream(self):
        stream = made_by("cuStreamCreate", NON_BLOCKING)
        self.addCleanup(BACKEND.call, "cuStreamDestroy_v2", stream)
        return stream

    def sums(self, x, stream):
        """Calls of every kind that needs a workspace, or none, with what each should give."""
        offsets = mapped([0, 5, 50_000, x.size])
        cases = [
            (x, {}, lambda: x.sum()),
            (x[:9], {}, lambda: x[:9].sum()),
            (x.reshape(-1, 16), {"axis": 0}, lambda: x.reshape(-1, 16).sum(0)),
            (x, {"offsets": offsets}, lambda: np.add.reduceat(x, offsets[:-1])),
            (many := x.reshape(4, 4, 4, 4, -1), {"axis": (0, 2, 4)}, lambda: many.sum((0, 2, 4))),
        ]
        return [
            (Call("sum", array, stream=stream.value, reducer=BACKEND.reducer, **fields), expected)
            for array, fields, expected in cases
        ]

    def check(self, sums):
        for call, expected in sums:
            np.testing.assert_array_equal(call.results[0], expected())

    def test_a_call_follows_the_work_on_its_stream(self):
        x, stream = mapped(np.zeros(1 << 16, np.int32)), self.new_stream()
        sums = self.sums(x, stream)
        BACKEND.call("cuMemsetD32Async", c.c_void_p(x.ctypes.data), 7, c.c_size_t(x.size), stream)
        for call, _ in sums:
            queue(call)
        BACKEND.call("cuStreamSynchronize", stream)
        self.assertEqual(sums[0][0].results[0], 7 * x.size)
        self.check(sums)

    def test_more_streams_than_workspaces_from_several_threads(self):
        sums = []
        for number in range(12):
            sums += self.sums(
                mapped(np.arange(1 << 16, dtype=np.int32) + number), self.new_stream()
            )
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(queue, [call for call, _ in sums]))
        BACKEND.settle()
        self.check(sums)

    def test_a_graph_can_be_replayed_on_new_data(self):
        x, stream, other = mapped(np.zeros(1 << 16, np.int32)), self.new_stream(), self.new_stream()
        sums, graph = self.sums(x, stream), c.c_void_p()
        BACKEND.call("cuStreamBeginCapture_v2", stream, CAPTURE_GLOBAL)
        for call, _ in sums:
            queue(call)
        BACKEND.call("cuStreamEndCapture", stream, c.byref(graph))
        replay = made_by("cuGraphInstantiateWithFlags", graph, c.c_uint64(0))
        for seed in range(3):
            x[:] = np.random.default_rng(seed).integers(-99, 99, x.size)
            BACKEND.call("cuGraphLaunch", replay, other)
            BACKEND.call("cuStreamSynchronize", other)
            self.check(sums)
        sums[3][0].views[2].owner[1] = -1
        BACKEND.call("cuGraphLaunch", replay, other)
        BACKEND.call("cuStreamSynchronize", other)
        self.assertEqual(library.nadir_reducer_wait(BACKEND.handle), ENUM["ERROR_SEGMENTS"])
