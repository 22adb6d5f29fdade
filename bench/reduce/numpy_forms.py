"""What a NumPy user would write for each operation, taking the faster way where there are two.

Integers are widened where NumPy would otherwise wrap in the input's type. Quantised bytes stay
integers where the scale can wait. NaN is skipped by NumPy's own nan* functions, or by a mask.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
Form = Callable[[Array, Array], Any]

SCALE, ZERO_POINT = 0.05, 3
P = 3


@dataclass
class Over:
    """NumPy's reductions, over some axes."""

    axis: int | tuple[int, ...] | None
    shape: tuple[int, ...]

    def reduce(self, ufunc: Any, x: Array, dtype: Any = None) -> Array:
        return ufunc.reduce(x, self.axis, dtype)

    def sum(self, x: Array, dtype: Any = None) -> Array:
        return self.reduce(np.add, x, dtype)

    def mean(self, x: Array, dtype: Any = None) -> Array:
        return x.mean(self.axis, dtype)

    def var(self, x: Array) -> Array:
        return x.var(self.axis)

    def count(self, x: Array) -> Array:
        return np.count_nonzero(x, self.axis)

    def spread(self, totals: Array) -> Array:
        """Gives each element its result's total."""
        return totals if self.axis is None else np.expand_dims(totals, self.axis)

    def in_rows(self, x: Array) -> tuple[Array, int | None]:
        if not isinstance(self.axis, tuple):
            return x, self.axis
        moved = np.moveaxis(x, self.axis, range(-len(self.axis), 0))
        return moved.reshape(*moved.shape[: -len(self.axis)], -1), -1

    def arg(self, name: str, x: Array, backwards: bool = False) -> Array:
        x, axis = self.in_rows(x)
        if backwards:
            return (x.size if axis is None else x.shape[axis]) - 1 - np.flip(x, axis).argmax(axis)
        return getattr(np, name)(x, axis) if name.startswith("nan") else getattr(x, name)(axis)

    def dot(self, x: Array, y: Array, dtype: Any = None) -> Array:
        if dtype is None and x.ndim == 1:
            return x @ y
        if dtype is None and self.axis == x.ndim - 1 and x.shape[-1] >= 64:
            return np.vecdot(x, y)
        axes = np.arange(x.ndim)
        kept = [] if self.axis is None else np.delete(axes, self.axis).tolist()
        return np.einsum(x, axes.tolist(), y, axes.tolist(), kept, dtype=dtype, casting="unsafe")


class Segments(Over):
    """The same, through reduceat. No segment is empty."""

    def __init__(self, offsets: Array) -> None:
        self.starts, self.lengths = offsets[:-1], np.diff(offsets)

    def reduce(self, ufunc: Any, x: Array, dtype: Any = None) -> Array:
        return ufunc.reduceat(x, self.starts, dtype=dtype)

    def mean(self, x: Array, dtype: Any = None) -> Array:
        return self.sum(x, dtype) / self.lengths

    def var(self, x: Array) -> Array:
        return self.mean(np.square(x - self.spread(self.mean(x))))

    def count(self, x: Array) -> Array:
        return self.sum(x.astype(bool, copy=False), np.int64)

    def spread(self, totals: Array) -> Array:
        return np.repeat(totals, self.lengths)

    def arg(self, name: str, x: Array, backwards: bool = False) -> Array:
        best = self.reduce(np.minimum if name == "argmin" else np.maximum, x)
        places = np.flatnonzero(x == self.spread(best))
        if backwards:
            return places[places.searchsorted(self.starts + self.lengths) - 1] - self.starts
        return places[places.searchsorted(self.starts)] - self.starts

    def dot(self, x: Array, y: Array, dtype: Any = None) -> Array:
        return self.sum(np.multiply(x, y, dtype=dtype))


def forms(over: Over, dtype: Any, comparand: float) -> dict[str, Form]:
    integer, half = dtype.kind in "iu", dtype.kind not in "iu" and dtype.itemsize == 2
    total = np.float32 if half else None
    product = np.int64 if integer else total
    real = np.float64 if integer else total
    signed = {1: np.int16, 2: np.int32}.get(dtype.itemsize, np.int64) if integer else None

    def reals(x: Array) -> Array:
        return x.astype(real) if real else x

    def size(x: Array) -> Array:
        return x if dtype.kind == "u" else np.abs(x)

    def least(x: Array) -> Array:
        return over.reduce(np.minimum, x)

    def greatest(x: Array) -> Array:
        return over.reduce(np.maximum, x)

    def norm(x: Array) -> Array:
        return np.sqrt(over.dot(x, x))

    def log_sum_exp(x: Array) -> Array:
        top = greatest(x)
        return top + np.log(over.sum(np.exp(x - over.spread(top))))

    def entropy(x: Array) -> Array:
        return -over.dot(x, np.log(x))

    def cosine(x: Array, y: Array) -> Array:
        return over.dot(x, y) / (norm(x) * norm(y))

    def find(x: Array, backwards: bool) -> Array:
        return over.arg("argmax", x > comparand, backwards)

    return {
        "sum": lambda x, _: over.sum(x, total),
        "product": lambda x, _: over.reduce(np.multiply, x, total),
        "min": lambda x, _: least(x),
        "max": lambda x, _: greatest(x),
        "mean": lambda x, _: over.mean(x, total),
        "sum_squares": lambda x, _: over.dot(x, x, product),
        "sum_abs": lambda x, _: over.sum(size(x), total),
        "mean_abs": lambda x, _: over.mean(size(x), total),
        "min_abs": lambda x, _: least(size(x)),
        "max_abs": lambda x, _: greatest(size(x)),
        "norm1": lambda x, _: over.sum(size(x), real),
        "norm2": lambda x, _: norm(reals(x)),
        "norm_p": lambda x, _: over.sum(size(reals(x)) ** P) ** (1 / P),
        "norm_max": lambda x, _: greatest(size(x)),
        "variance": lambda x, _: over.var(reals(x) if half else x),
        "std": lambda x, _: np.sqrt(over.var(reals(x) if half else x)),
        "log_sum_exp": lambda x, _: log_sum_exp(reals(x)),
        "entropy": lambda x, _: entropy(reals(x)),
        "square_entropy": lambda x, _: entropy(np.square(reals(x))),
        "log_energy": lambda x, _: over.sum(np.log(np.square(reals(x)))),
        "any": lambda x, _: over.reduce(np.logical_or, x, bool),
        "all": lambda x, _: over.reduce(np.logical_and, x, bool),
        "count_zero": lambda x, _: over.count(x == 0),
        "count_nonzero": lambda x, _: over.count(x if integer else x != 0),
        "count_match": lambda x, _: over.count(x > comparand),
        "min_max_mean": lambda x, _: (least(x), greatest(x), over.mean(x, total)),
        "argmin": lambda x, _: over.arg("argmin", x),
        "argmax": lambda x, _: over.arg("argmax", x),
        "argmin_abs": lambda x, _: over.arg("argmin", size(x)),
        "argmax_abs": lambda x, _: over.arg("argmax", size(x)),
        "first_match": lambda x, _: find(x, False),
        "last_match": lambda x, _: find(x, True),
        "dot": lambda x, y: over.dot(x, y, product),
        "manhattan": lambda x, y: over.sum(np.abs(np.subtract(x, y, dtype=signed or total))),
        "euclidean": lambda x, y: norm(np.subtract(x, y, dtype=real)),
        "cosine_similarity": lambda x, y: cosine(reals(x), reals(y)),
        "cosine_distance": lambda x, y: 1 - cosine(reals(x), reals(y)),
        "jaccard": lambda x, y: (
            1 - over.sum(np.minimum(x, y), total) / over.sum(np.maximum(x, y), total)
        ),
        "hamming": lambda x, y: over.count(x != y) / counts(over),
        "all_close": lambda x, y: over.reduce(np.logical_and, x == y),
    }


def counts(over: Over) -> Any:
    if isinstance(over, Segments):
        return over.lengths
    axes = range(len(over.shape)) if over.axis is None else np.atleast_1d(over.axis)
    return int(np.prod([over.shape[axis] for axis in axes]))


def quantised_forms(over: Over, comparand: float) -> dict[str, Form]:
    def real(q: Array) -> Array:
        return (q.astype(np.float32) - ZERO_POINT) * np.float32(SCALE)

    def dequantising(form: Form) -> Form:
        return lambda x, y: form(real(x), None if y is None else real(y))

    def then_scaled(form: Form) -> Form:
        return lambda x, y: real(form(x, y))

    of_bytes = forms(over, np.dtype(np.uint8), comparand / SCALE + ZERO_POINT)
    of_reals = forms(over, np.dtype(np.float32), comparand)
    exact = ("argmin", "argmax", "count_match", "first_match", "last_match", "hamming", "all_close")
    count = counts(over)
    return (
        {op: dequantising(form) for op, form in of_reals.items()}
        | {op: of_bytes[op] for op in exact}
        | {op: then_scaled(of_bytes[op]) for op in ("min", "max", "mean")}
        | {
            "sum": lambda x, _: (over.sum(x, np.int64) - ZERO_POINT * count) * SCALE,
            "min_max_mean": lambda x, y: tuple(map(real, of_bytes["min_max_mean"](x, y))),
            "any": lambda x, _: over.reduce(np.logical_or, x != ZERO_POINT),
            "all": lambda x, _: over.reduce(np.logical_and, x != ZERO_POINT),
            "count_zero": lambda x, _: over.count(x == ZERO_POINT),
            "count_nonzero": lambda x, _: over.count(x != ZERO_POINT),
        }
    )


def skipping_forms(dtype: Any, shape: tuple[int, ...], comparand: float) -> dict[str, Form]:
    """For a flat array."""

    def masking(form: Form) -> Form:
        def masked(x: Array, y: Array) -> Any:
            kept = x == x if y is None else (x == x) & (y == y)
            return form(x[kept], None if y is None else y[kept])

        return masked

    over = Over(None, shape)
    plain = forms(over, dtype, comparand)
    total = np.float32 if dtype.itemsize == 2 else None

    def hamming(x: Array, y: Array) -> float:
        return float(np.count_nonzero(x != y) / x.size)

    return (
        {op: masking(form) for op, form in plain.items()}
        | {
            op: plain[op]
            for op in ("count_zero", "count_match", "first_match", "last_match", "all")
        }
        | {
            "min": lambda x, _: np.fmin.reduce(x),
            "max": lambda x, _: np.fmax.reduce(x),
            "min_abs": lambda x, _: np.fmin.reduce(np.abs(x)),
            "max_abs": lambda x, _: np.fmax.reduce(np.abs(x)),
            "norm_max": lambda x, _: np.fmax.reduce(np.abs(x)),
            "argmin": lambda x, _: np.nanargmin(x.astype(total or dtype, copy=False)),
            "argmax": lambda x, _: np.nanargmax(x.astype(total or dtype, copy=False)),
            "argmin_abs": lambda x, _: np.nanargmin(np.abs(x, dtype=total)),
            "argmax_abs": lambda x, _: np.nanargmax(np.abs(x, dtype=total)),
            "hamming": masking(hamming),
        }
    )
