"""nadir_reduce.h, through ctypes.

The library is the file that NADIR_REDUCE_LIBRARY names, or the package's own, or the system's.
"""

import ctypes as c
import itertools
import os
from pathlib import Path

SONAME = "libnadir-reduce.so.1"
BUNDLED = Path(__file__).with_name(SONAME)
LIBRARY_PATH = os.environ.get("NADIR_REDUCE_LIBRARY", str(BUNDLED) if BUNDLED.exists() else SONAME)
library = c.CDLL(LIBRARY_PATH)
library.nadir_status_message.restype = c.c_char_p
library.nadir_reducer_error.restype = c.c_char_p
library.nadir_op_name.restype = c.c_char_p

# Each name's position is its value in the header.
OPS = [
    "",
    *(n.decode() for n in itertools.takewhile(bool, map(library.nadir_op_name, range(1, 999)))),
]
TYPES = ["default", "bool"]
TYPES += [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
TYPES += ["float16", "bfloat16", "float32", "float64"]
ORDERINGS = ["less", "less_equal", "greater", "greater_equal"]
CONDITIONS = [
    "equal",
    "not_equal",
    *ORDERINGS,
    *(f"abs_{name}" for name in ORDERINGS),
    "inf",
    "nan",
]
ROUNDINGS = ["nearest_even", "toward_zero", "half_away"]
KEEP_DIMS, SKIP_NAN, SATURATE = 1, 2, 4
ALL_ISAS = 0x7FFFFFFF
MAX_RANK = 32

Extents = c.POINTER(c.c_int64)


class Number(c.Union):
    _fields_ = (("i64", c.c_int64), ("u64", c.c_uint64), ("f64", c.c_double))


class Scalar(c.Structure):
    _fields_ = (("type", c.c_int), ("number", Number))


class Quantisation(c.Structure):
    _fields_ = (("scale", c.c_double), ("zero_point", c.c_int32))


class Channels(c.Structure):
    _fields_ = (("scales", c.c_void_p), ("zero_points", c.c_void_p), ("axis", c.c_int32))


class Tensor(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("type", c.c_int),
        ("rank", c.c_int32),
        ("shape", Extents),
        ("strides", Extents),
        ("quantisation", Quantisation),
    )


class Output(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("type", c.c_int),
        ("strides", Extents),
        ("quantisation", Quantisation),
    )


class Reduction(c.Structure):
    _fields_ = (
        ("size", c.c_uint32),
        ("op", c.c_int),
        ("x", Tensor),
        ("y", Tensor),
        ("value", Output),
        ("index", Output),
        ("min", Output),
        ("max", Output),
        ("axes", c.POINTER(c.c_int32)),
        ("axis_count", c.c_int32),
        ("flags", c.c_uint32),
        ("group_size", c.c_int64),
        ("offsets", c.c_void_p),
        ("segment_count", c.c_int64),
        ("init", Scalar),
        ("comparand", Scalar),
        ("condition", c.c_int),
        ("rounding", c.c_int),
        ("tolerance", c.c_double),
        ("p", c.c_double),
        ("ddof", c.c_double),
        ("mean", Output),
        ("x_channels", Channels),
        ("y_channels", Channels),
        ("stream", c.c_void_p),
    )


class ResultShape(c.Structure):
    _fields_ = (("type", c.c_int), ("rank", c.c_int32), ("shape", c.c_int64 * MAX_RANK))


class RefusedError(ValueError):
    """The library returned `status`, a value of enum nadir_status."""

    def __init__(self, status: int, detail: str = "") -> None:
        message = library.nadir_status_message(status).decode()
        super().__init__(f"{message}: {detail}" if detail else message)
        self.status = status


def check(status: int, reducer: c.c_void_p | None = None) -> None:
    if status:
        raise RefusedError(status, library.nadir_reducer_error(reducer).decode())
