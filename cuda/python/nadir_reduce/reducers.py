"""Open reducers, and memory that both they and NumPy can reach."""

import ctypes as c
import functools
import math
import weakref
from typing import Any

import numpy as np

from . import abi

PORTABLE_AND_MAPPED = 3


def numpy_dtype(name: str) -> Any:
    if name == "bfloat16":
        import ml_dtypes  # which gives NumPy the type

        return np.dtype(ml_dtypes.bfloat16)
    return np.dtype(name)


class Reducer:
    """On the CPU, with `threads` (0 is one for each CPU), or else on the CUDA device `gpu`."""

    def __init__(
        self, threads: int = 0, *, gpu: int | None = None, isas: int = abi.ALL_ISAS
    ) -> None:
        if threads < 0:
            raise ValueError("threads must be 0 or more")
        self.gpu = gpu
        self.handle = c.c_void_p()
        if gpu is None:
            abi.check(abi.library.nadir_reducer_open_cpu(c.byref(self.handle), threads, isas))
        else:
            abi.check(abi.library.nadir_reducer_open_cuda(c.byref(self.handle), gpu, None))
        weakref.finalize(self, abi.library.nadir_reducer_close, self.handle)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        """A NumPy array that this reducer can read and write. For a GPU, its memory is mapped."""
        kind = numpy_dtype(dtype)
        if self.gpu is None:
            return np.empty(shape, kind)
        size = math.prod(shape) * kind.itemsize
        pointer = c.c_void_p()
        self.in_context(
            "cuMemHostAlloc", c.byref(pointer), c.c_size_t(size + 1), PORTABLE_AND_MAPPED
        )
        memory = (c.c_char * size).from_address(pointer.value or 0)
        freeing: Any = weakref.finalize(memory, self.in_context, "cuMemFreeHost", pointer)
        freeing.atexit = False  # by then the driver may have gone
        return np.ndarray(shape, kind, memory)

    def in_context(self, name: str, *arguments: object) -> None:
        """Calls the driver, in the device's primary context."""
        driver, device, context = cuda_driver(), c.c_int(), c.c_void_p()
        driver.cuDeviceGet(c.byref(device), self.gpu)
        driver.cuDevicePrimaryCtxRetain(c.byref(context), device)
        driver.cuCtxPushCurrent_v2(context)
        error = getattr(driver, name)(*arguments)
        driver.cuCtxPopCurrent_v2(c.byref(context))
        driver.cuDevicePrimaryCtxRelease_v2(device)
        if error:
            raise MemoryError(f"{name} failed with CUDA error {error}")


@functools.cache
def cuda_driver() -> c.CDLL:
    return c.CDLL("libcuda.so.1")


@functools.cache
def shared_reducer(gpu: int | None) -> Reducer:
    return Reducer(gpu=gpu)
