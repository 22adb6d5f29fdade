"""Runs a reduction of NumPy arrays on either back end.

On the CPU, each one runs on every instruction set, with different threads, and must give the same
bytes. NADIR_TEST_BACKEND=cuda puts the tests on GPU 0, real or simulated. NADIR_TEST_DIGEST names a
file for a checksum of all results, by which machines can be compared.
"""

import atexit
import ctypes as c
import hashlib
import os
import re
import sys
from pathlib import Path

import numpy as np

CORE = Path(__file__).resolve().parents[2] / "cuda"
sys.path.insert(0, str(CORE / "python"))
os.environ.setdefault("NADIR_REDUCE_LIBRARY", str(CORE / "out/libnadir-reduce.so"))

from nadir_reduce import Call, Quantised, Reducer, abi, calls  # noqa: E402

try:
    from ml_dtypes import finfo  # which also gives NumPy its bfloat16
except ImportError:  # Debian has no package of it
    from numpy import finfo  # noqa: F401

TYPES = [name for name in abi.TYPES[1:] if name in np.sctypeDict]
FLOATS = [name for name in TYPES if "float" in name]
HEADER = (CORE / "nadir_reduce.h").read_text()
ENUM = {name: int(value, 0) for name, value in re.findall(r"\bNADIR_(\w+) = (\w+)", HEADER)}
ON_GPU = os.environ.get("NADIR_TEST_BACKEND", "cpu") == "cuda"
FILLER = 0xA5
library = abi.library
ISAS = [bit for bit in (1, 2, 4) if library.nadir_usable_isas() & bit]
HOST = Reducer(1)
ADDRESSES = [(name, "data") for name in ("x", "y", "value", "index", "min", "max", "mean")]
ADDRESSES += [(f"{name}_channels", array) for name in "xy" for array in ("scales", "zero_points")]

digest = hashlib.sha256()
if path := os.environ.get("NADIR_TEST_DIGEST"):
    atexit.register(lambda: Path(path).write_text(digest.hexdigest() + "\n"))


def owner(array):
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def fill(array):
    array.view(f"u{array.itemsize}")[...] = int.from_bytes(bytes([FILLER] * array.itemsize))
    return array


def filled(shape, dtype):
    return fill(np.empty(shape, dtype))


class Cpu:
    def __init__(self, settings):
        self.reducers = [Reducer(threads, isas=isa) for threads, isa in settings]
        self.handle = self.reducers[-1].handle

    def address(self, array):
        return array.ctypes.data

    def settle(self):
        pass

    def run(self, call, edit):
        edit(call.request)
        results = set()
        for reducer in self.reducers:
            outputs = [calls.bare(output) for output in call.results]
            if results:
                outputs = [fill(output) for output in outputs]
            abi.check(library.nadir_reduce(reducer.handle, c.byref(call.request)))
            results.add(b"".join(output.tobytes() for output in outputs))
        assert len(results) == 1, "the result depends on the instruction set or the threads"


class Gpu:
    """Gives each array an allocation of its own, so that the simulator sees any overrun."""

    def __init__(self):
        self.reducer = Reducer(gpu=0)
        self.handle = self.reducer.handle
        self.copies = {}
        self.driver = c.CDLL("libcuda.so.1")
        context = c.c_void_p()
        self.call("cuDevicePrimaryCtxRetain", c.byref(context), 0)
        self.call("cuCtxSetCurrent", context)

    def call(self, name, *arguments):
        error = getattr(self.driver, name)(*arguments)
        assert error == 0, f"{name} gave {error}"

    def address(self, array):
        whole = owner(array)
        if id(whole) not in self.copies:
            device, host = c.c_void_p(), c.c_void_p(whole.ctypes.data)
            self.call("cuMemAlloc_v2", c.byref(device), c.c_size_t(max(whole.nbytes, 1)))
            self.call("cuMemcpyHtoD_v2", device, host, c.c_size_t(whole.nbytes))
            self.copies[id(whole)] = whole, device, host
        _, device, host = self.copies[id(whole)]
        return device.value + array.ctypes.data - host.value

    def settle(self):
        status = library.nadir_reducer_wait(self.handle)
        while self.copies:
            whole, device, host = self.copies.popitem()[1]
            self.call("cuMemcpyDtoH_v2", host, device, c.c_size_t(whole.nbytes))
            self.call("cuMemFree_v2", device)
        abi.check(status, self.handle)

    def move(self, call):
        """Points the call at copies on the device."""
        arrays = {view.address: view.owner for view in call.views}
        places = [(getattr(call.request, part), name) for part, name in ADDRESSES]
        for part, name in [*places, (call.request, "offsets")]:
            if getattr(part, name):
                setattr(part, name, self.address(arrays[getattr(part, name)]))

    def run(self, call, edit):
        try:
            self.move(call)
            edit(call.request)
            abi.check(library.nadir_reduce(self.handle, c.byref(call.request)), self.handle)
        finally:
            self.settle()


def outputs_of(op):
    if op == "min_max_mean":
        return ("value", "min", "max")
    return ("value", "index") if op in calls.INDEXED else ("value",)


def reduce(backend, op, x, y=None, *, allocate=filled, edit=None, out_scale=None, **fields):
    """Returns the outputs by name. `edit` may change the request just before the call."""
    names = fields.pop("outputs", outputs_of(op))
    defaults = Call(op, x, y, outputs=names, reducer=HOST, **fields).results
    outputs = [allocate(array.shape, array.dtype) for array in defaults]
    out = (Quantised(outputs[0], *out_scale) if out_scale else outputs[0], *outputs[1:])
    backend.run(Call(op, x, y, outputs=names, out=out, reducer=HOST, **fields), edit or id)
    for output in outputs:
        digest.update(output.tobytes())
    return dict(zip(names, outputs, strict=True))


BACKEND = Gpu() if ON_GPU else Cpu(zip((3, 1, 2), ISAS, strict=False))
