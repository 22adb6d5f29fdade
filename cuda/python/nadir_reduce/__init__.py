"""Reductions of any DLPack array, on the CPU or on CUDA, without a copy.

The functions have NumPy's names and arguments, and also take those of `Call`.
"""

import math
from typing import Any

from .abi import RefusedError
from .calls import Axes, Call, Quantised, bare, reduce, with_axis_last
from .reducers import Reducer

__all__ = [
    "Call", "Quantised", "Reducer", "RefusedError", "all", "any", "argmax", "argmin",
    "count_nonzero", "logsumexp", "max", "mean", "min", "min_max_mean", "nanargmax", "nanargmin",
    "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum", "nanvar", "norm", "prod",
    "reduce", "std", "sum", "var", "vecdot",
]  # fmt: skip


def numpy_form(op: str, positional: str, **fixed: Any) -> Any:
    """`positional` is the order in which NumPy takes the arguments after the array."""
    names = positional.split()

    def function(a: Any, *values: Any, **arguments: Any) -> Any:
        if len(values) > len(names):
            raise TypeError(f"after the array come at most: {', '.join(names)}")
        if "correction" in arguments and "ddof" in names and "ddof" not in arguments:
            arguments["ddof"] = arguments.pop("correction")
        return reduce(op, a, **dict(zip(names, values, strict=False)), **fixed, **arguments)

    function.__doc__ = f"Takes (a, {', '.join(names)}), and the other arguments of `Call`."
    return function


def both_forms(op: str, positional: str) -> tuple[Any, Any]:
    return numpy_form(op, positional), numpy_form(op, positional, skip_nan=True)


sum, nansum = both_forms("sum", "axis dtype out keepdims initial")
prod, nanprod = both_forms("product", "axis dtype out keepdims initial")
mean, nanmean = both_forms("mean", "axis dtype out keepdims")
var, nanvar = both_forms("variance", "axis dtype out ddof keepdims")
std, nanstd = both_forms("std", "axis dtype out ddof keepdims")
min, nanmin = both_forms("min", "axis out keepdims initial")
max, nanmax = both_forms("max", "axis out keepdims initial")
argmin, nanargmin = both_forms("argmin", "axis out")
argmax, nanargmax = both_forms("argmax", "axis out")
any = numpy_form("any", "axis out keepdims")
all = numpy_form("all", "axis out keepdims")
count_nonzero = numpy_form("count_nonzero", "axis")
logsumexp = numpy_form("log_sum_exp", "axis")
min_max_mean = numpy_form("min_max_mean", "axis")


def norm(
    x: Any, ord: float | None = None, axis: Axes = None, keepdims: bool = False, **more: Any
) -> Any:
    """As numpy.linalg.vector_norm, for an `ord` of 0 or more, or -inf."""
    op = {0: "count_nonzero", -math.inf: "min_abs"}.get(2 if ord is None else ord, "norm_p")
    return reduce(op, x, p=2 if ord is None else ord, axis=axis, keepdims=keepdims, **more)


def vecdot(x1: Any, x2: Any, out: Any = None, *, axis: int = -1, **more: Any) -> Any:
    """`axis` is counted in each input. The others broadcast, as for a matrix and a vector."""
    moved = [with_axis_last(x, axis, more.get("stream")) for x in (x1, x2)]
    first, second = (bare(x).shape for x in moved)
    if first[-1] != second[-1]:
        raise ValueError(f"the vectors have {first[-1]} and {second[-1]} elements")
    if axis < 0 or len(first) == len(second):
        return reduce("dot", x1, x2, out=out, axis=axis, **more)
    if more.get("keepdims"):
        raise ValueError("with keepdims, inputs of different ranks need a negative axis")
    return reduce("dot", *moved, out=out, axis=-1, **more)
