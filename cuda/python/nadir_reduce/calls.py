"""Turns arrays and arguments into a nadir_reduction, and runs it."""

import ctypes as c
import numbers
import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import abi
from .reducers import Reducer, shared_reducer
from .views import View, view_of

Axes = int | Sequence[int] | None
INDEXED = {"argmin", "argmax", "argmin_abs", "argmax_abs", "first_match", "last_match"}


@dataclass(frozen=True)
class Quantised:
    """Bytes q that stand for (q - zero_point) * scale. With `axis`, an input has an array of
    scales along it, and may have one of zero points."""

    array: Any
    scale: Any
    zero_point: Any = 0
    axis: int | None = None


def extents(values: Sequence[int]) -> Any:
    return (c.c_int64 * len(values))(*values)


def within(value: Any, bits: int) -> int:
    """ctypes would silently drop the high bits."""
    if not -(1 << bits - 1) <= operator.index(value) < 1 << bits - 1:
        raise OverflowError(f"{value} does not fit {bits} bits")
    return operator.index(value)


def scalar(value: Any) -> abi.Scalar:
    if value is None:
        return abi.Scalar()
    value = np.asarray(value).item()  # a Python number, whatever held it
    if not isinstance(value, int) or not -(1 << 63) <= value < 1 << 64:
        if isinstance(value, int) and float(value) != value:
            raise OverflowError(f"{value} fits neither 64 bits nor a float")
        return abi.Scalar(abi.TYPES.index("float64"), abi.Number(f64=float(value)))
    if int(value) < 0:
        return abi.Scalar(abi.TYPES.index("int64"), abi.Number(i64=int(value)))
    return abi.Scalar(abi.TYPES.index("uint64"), abi.Number(u64=int(value)))


def choice(names: list[str], name: str) -> int:
    if not name or name not in names:
        raise ValueError(f"{name!r} is not one of {', '.join(filter(None, names))}")
    return names.index(name)


def broadcast(view: View, shape: tuple[int, ...]) -> View:
    strides = [stride if n != 1 else 0 for n, stride in zip(view.shape, view.strides, strict=True)]
    return replace(view, shape=shape, strides=(0,) * (len(shape) - len(strides)) + tuple(strides))


def bare(array: Any) -> Any:
    return array.array if isinstance(array, Quantised) else array


def with_axis_last(array: Any, axis: int, stream: int | None) -> Any:
    view = view_of(bare(array), stream)
    order = list(range(len(view.shape)))
    if not -len(order) <= axis < len(order):
        raise ValueError(f"an input has no axis {axis}")
    order.append(order.pop(axis))
    shape, strides = (tuple(values[i] for i in order) for values in (view.shape, view.strides))
    view = replace(view, shape=shape, strides=strides)
    if not isinstance(array, Quantised):
        return view
    channels = None if array.axis is None else order.index(range(len(order))[array.axis])
    return replace(array, array=view, axis=channels)


class Call:
    """A reduction that is ready to run, any number of times. It keeps its arrays alive.

    `outputs` names the results that are wanted, from value, index, min, max and mean. `out` is an
    array for the first, or a tuple with one for each. `dtype` is that of value and mean.
    """

    def __init__(
        self,
        op: str,
        a: Any,
        b: Any = None,
        *,
        axis: Axes = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: float | None = None,
        outputs: Sequence[str] | None = None,
        skip_nan: bool = False,
        saturate: bool = False,
        rounding: str = "nearest_even",
        group_size: int | None = None,
        offsets: Any = None,
        condition: str = "equal",
        comparand: float | None = None,
        tolerance: float = 0,
        p: float = 2,
        ddof: float = 0,
        stream: int | None = None,
        reducer: Reducer | None = None,
    ) -> None:
        self.stream = stream
        self.views = [view_of(bare(array), stream) for array in ([a] if b is None else [a, b])]
        self.reducer = reducer or shared_reducer(self.views[0].gpu)
        if group_size is not None and group_size < 1:
            raise ValueError("group_size must be 1 or more")
        self.request = request = abi.Reduction(
            size=c.sizeof(abi.Reduction),
            op=choice(abi.OPS, op),
            flags=abi.KEEP_DIMS * bool(keepdims)
            | abi.SKIP_NAN * bool(skip_nan)
            | abi.SATURATE * bool(saturate),
            group_size=within(group_size or 0, 64),
            init=scalar(initial),
            comparand=scalar(comparand),
            condition=choice(abi.CONDITIONS, condition),
            rounding=choice(abi.ROUNDINGS, rounding),
            tolerance=tolerance,
            p=p,
            ddof=ddof,
            stream=stream,
        )
        shape = np.broadcast_shapes(*(view.shape for view in self.views))
        for name, array, view in zip("xy", (a, b), self.views[:], strict=False):
            self.set_input(name, array, broadcast(self.reachable(view), shape), len(view.shape))
        if axis is not None:
            axes = [within(number, 32) for number in np.ravel(axis).tolist()]
            request.axes, request.axis_count = (c.c_int32 * (len(axes) + 1))(*axes), len(axes)
        if offsets is not None:
            request.offsets, count = self.list_of(offsets, "int64")
            request.segment_count = count - 1
        if outputs is None:
            outputs = ("min", "max", "value") if op == "min_max_mean" else ("value",)
            outputs = ("index",) if op in INDEXED else outputs
        if len(set(outputs)) < len(outputs):
            raise ValueError("an output is named twice")
        given = out if isinstance(out, tuple) else (out, *[None] * (len(outputs) - 1))
        self.results = [self.set_output(*pair, dtype) for pair in zip(outputs, given, strict=True)]

    def reachable(self, view: View) -> View:
        if view.gpu not in (None, self.reducer.gpu):
            raise ValueError("the arrays are not all on the reducer's device")
        self.views.append(view)
        return view

    def list_of(self, values: Any, dtype: str, length: int | None = None) -> tuple[int, int]:
        """The address and length of offsets or scales. Those on the host are copied if need be."""
        view = view_of(values, self.stream)
        if view.gpu is None and (
            self.reducer.gpu is not None or view.dtype != dtype or not view.is_packed()
        ):
            copy = self.reducer.empty(view.shape, dtype)
            source = view.owner if isinstance(view.owner, np.ndarray) else np.from_dlpack(values)
            np.copyto(copy, source, "same_kind")
            if copy.dtype.kind == "i" and (copy != source).any():
                raise OverflowError(f"an offset or a zero point does not fit {dtype}")
            view = view_of(copy)
        if view.dtype != dtype or len(view.shape) != 1 or not view.is_packed():
            raise ValueError(f"offsets, scales and zero points are flat, packed and here {dtype}")
        if length not in (None, view.shape[0]) or (length is None and not view.shape[0]):
            raise ValueError(
                f"there are {view.shape[0]} offsets, scales or zero points, which is wrong"
            )
        return self.reachable(view).address, view.shape[0]

    def set_input(self, name: str, array: Any, view: View, own_rank: int) -> None:
        kind, rank = abi.TYPES.index(view.dtype), len(view.shape)
        tensor = abi.Tensor(view.address, kind, rank, extents(view.shape), extents(view.strides))
        if isinstance(array, Quantised) and array.axis is None:
            tensor.quantisation = self.quantisation(array)
        elif isinstance(array, Quantised) and array.axis is not None:
            axis = range(-own_rank, 0)[array.axis]  # from the end, which broadcasting keeps
            channels = getattr(self.request, f"{name}_channels")
            channels.axis, count = axis, view.shape[axis]
            channels.scales, _ = self.list_of(array.scale, "float32", count)
            zero_points = array.zero_point
            if isinstance(zero_points, numbers.Integral):
                zero_points = np.full(count, zero_points) if zero_points else None
            if zero_points is not None:
                channels.zero_points, _ = self.list_of(zero_points, "int32", count)
        setattr(self.request, name, tensor)

    @staticmethod
    def quantisation(array: Quantised) -> abi.Quantisation:
        if array.axis is not None or np.ndim(array.scale) or not array.scale > 0:
            raise ValueError("a scale is one number above 0; only an input with `axis` has several")
        return abi.Quantisation(array.scale, within(array.zero_point, 32))

    def default_type(self, name: str, dtype: Any, value_type: str) -> str:
        if name in ("value", "mean"):
            return value_type if dtype is None else str(np.dtype(dtype).name)
        if name in ("min", "max"):
            quantised = self.request.x.quantisation.scale or self.request.x_channels.scales
            return "float32" if quantised else self.views[0].dtype
        return "int64"

    def set_output(self, name: str, out: Any, dtype: Any) -> Any:
        choice(["value", "index", "min", "max", "mean"], name)
        result = abi.ResultShape()
        abi.check(abi.library.nadir_reduce_describe(c.byref(self.request), c.byref(result)))
        shape = tuple(result.shape[: result.rank])
        if out is None:
            out = self.reducer.empty(shape, self.default_type(name, dtype, abi.TYPES[result.type]))
        elif not hasattr(bare(out), "__dlpack__"):
            raise TypeError("out must be an array")
        view = self.reachable(view_of(bare(out), self.stream))
        if view.shape != shape or not view.writable:
            raise ValueError(f"out must be writable, and have the shape {shape}")
        output = abi.Output(view.address, abi.TYPES.index(view.dtype), extents(view.strides))
        if isinstance(out, Quantised):
            output.quantisation = self.quantisation(out)
        setattr(self.request, name, output)
        return out

    def run(self) -> list[Any]:
        """Returns the outputs, once they are written."""
        handle = self.reducer.handle
        abi.check(abi.library.nadir_reduce(handle, c.byref(self.request)), handle)
        abi.check(abi.library.nadir_reducer_wait(handle), handle)
        return self.results


def reduce(op: str, a: Any, b: Any = None, **arguments: Any) -> Any:
    """Runs any operation, by its name in lower case, with the arguments of `Call`.

    It returns the one output, or a tuple of several. Those not given as `out` are NumPy's.
    """
    results = Call(op, a, b, **arguments).run()
    if arguments.get("out") is None:
        results = [result[()] for result in results]
    return results[0] if len(results) == 1 else tuple(results)
