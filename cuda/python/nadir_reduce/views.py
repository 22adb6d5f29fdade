"""Borrows the memory of NumPy arrays and of anything with __dlpack__. Nothing is copied."""

import ctypes as c
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import abi

# From the DLPack specification.
CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat"}
BOOL_KIND = 6
READ_ONLY = 1
LEGACY_STREAM = 1


class DLTensor(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("device_type", c.c_int32),
        ("device_id", c.c_int32),
        ("ndim", c.c_int32),
        ("kind", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", abi.Extents),
        ("strides", abi.Extents),
        ("byte_offset", c.c_uint64),
    )


class DLManagedTensorVersioned(c.Structure):
    _fields_ = (
        ("major", c.c_uint32),
        ("minor", c.c_uint32),
        ("manager", c.c_void_p),
        ("deleter", c.c_void_p),
        ("flags", c.c_uint64),
        ("tensor", DLTensor),
    )


capsule_name = c.PYFUNCTYPE(c.c_char_p, c.py_object)(("PyCapsule_GetName", c.pythonapi))
capsule_pointer = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)(
    ("PyCapsule_GetPointer", c.pythonapi)
)


@dataclass(frozen=True)
class View:
    address: int
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements
    gpu: int | None
    writable: bool
    owner: object  # keeps the memory alive

    def is_packed(self) -> bool:
        return all(
            n <= 1 or a == b
            for n, a, b in zip(self.shape, self.strides, packed(self.shape), strict=True)
        )


def packed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def view_of_numpy(array: Any) -> View:
    """NumPy's own DLPack has no bfloat16."""
    if not array.dtype.isnative or any(stride % array.itemsize for stride in array.strides):
        raise ValueError("the array's bytes are swapped, or its strides are not whole elements")
    strides = tuple(stride // array.itemsize for stride in array.strides)
    writable = array.flags.writeable
    return View(array.ctypes.data, array.dtype.name, array.shape, strides, None, writable, array)


def view_of_dlpack(array: Any, stream: int | None) -> View:
    device, number = array.__dlpack_device__()
    if device not in (CPU, CUDA, CUDA_HOST, CUDA_MANAGED):
        raise ValueError(f"DLPack device type {int(device)} is neither the CPU nor CUDA")
    on_gpu = device in (CUDA, CUDA_MANAGED)
    wanted = {"stream": stream or LEGACY_STREAM} if on_gpu else {}
    try:
        capsule = array.__dlpack__(max_version=(1, 0), **wanted)
    except TypeError:  # the specification's way to find a producer from before version 1
        capsule = array.__dlpack__(**wanted)
    # The capsule is left unconsumed, so it gives the memory back when it goes.
    name = capsule_name(capsule)
    pointer = capsule_pointer(capsule, name)
    tensor, writable = DLTensor.from_address(pointer), True
    if name == b"dltensor_versioned":
        managed = DLManagedTensorVersioned.from_address(pointer)
        if managed.major != 1:
            raise BufferError(f"DLPack {managed.major} is not known")
        tensor, writable = managed.tensor, not managed.flags & READ_ONLY
    dtype = (
        "bool" if tensor.kind == BOOL_KIND else f"{KINDS.get(tensor.kind, 'other')}{tensor.bits}"
    )
    shape = tuple(tensor.shape[: tensor.ndim]) if tensor.ndim else ()
    return View(
        (tensor.data or 0) + tensor.byte_offset,
        dtype if tensor.lanes == 1 else f"{dtype}x{tensor.lanes}",
        shape,
        tuple(tensor.strides[: tensor.ndim]) if tensor.strides else packed(shape),
        number if on_gpu else None,
        writable,
        (array, capsule),
    )


def view_of(array: Any, stream: int | None = None) -> View:
    """`stream` is where a CUDA array will be used. A list or a number becomes an array."""
    if isinstance(array, View):
        return array
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError("a mask would be ignored; fill the array with NaN, and use skip_nan")
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack__"):
        view = view_of_numpy(np.asarray(array))
    else:
        view = view_of_dlpack(array, stream)
    if view.dtype not in abi.TYPES:
        raise TypeError(f"{view.dtype} cannot be reduced")
    return view
