"""What each operation should give, in exact arithmetic. Roots and logarithms get 60 digits.

The elements of a result come as terms (x, y, how many times), so that long inputs cost little.
"""

import decimal
import functools
import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from backends import finfo

DIGITS = decimal.Context(prec=60, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
BEYOND_RANGE = 5000  # as an exponent of 2, even after any scale


class Exact(NamedTuple):
    """`value` is a Fraction, or a float if not finite. Rounding errors are relative to `size`."""

    value: Fraction | float
    size: Fraction | float = 0


def by_digits(name):
    @functools.cache
    def function(x):
        x = Fraction(x)
        return Fraction(getattr(DIGITS, name)(DIGITS.divide(x.numerator, x.denominator)))

    return function


sqrt, ln, plain_exp = map(by_digits, ("sqrt", "ln", "exp"))


def exp(x):
    return 0 if x < -BEYOND_RANGE else plain_exp(min(x, BEYOND_RANGE))


def relative(value, factor=1):
    return Exact(value, abs(value) * Fraction(factor))


def total(terms, term, divisor=1):
    parts = [Fraction(term(x, y)) * times for x, y, times in terms]
    if not divisor:
        return Exact(math.nan)
    return Exact(Fraction(sum(parts), divisor), Fraction(sum(map(abs, parts)), divisor))


def product(terms, count):
    if any(x == 0 for x, _, _ in terms):
        return Exact(0)
    sign = (-1) ** sum(times for x, _, times in terms if x < 0)
    return relative(sign * exp(total(terms, lambda x, _: ln(abs(x))).value), 1 + count / 32)


def variance(terms, count, ddof):
    mean = total(terms, lambda x, _: x, count).value
    return total(terms, lambda x, _: (x - mean) ** 2, count - ddof if count > ddof else 0)


def root(square):
    return square if square.value != square.value else relative(sqrt(square.value))


def norm_p(terms, p):
    top = max((abs(x) for x, _, _ in terms), default=0)
    if top == 0:
        return Exact(0)
    powers = total(terms, lambda x, _: x and exp(ln(abs(Fraction(x)) / top) * Fraction(p))).value
    return relative(top * exp(ln(powers) / Fraction(p)), max(1, 1 / p))


def log_sum_exp(terms):
    if not terms:
        return Exact(-math.inf)
    top = max(x for x, _, _ in terms)
    rest = total(terms, lambda x, _: exp(x - top)).value - 1
    logarithm = rest if rest < 1e-30 else ln(1 + rest)
    return Exact(top + logarithm, abs(top) + logarithm)


def log_energy(terms, count):
    if any(x == 0 for x, _, _ in terms):
        return Exact(-math.inf)
    value, size = total(terms, lambda x, _: 2 * ln(abs(x)))
    return Exact(value, size + Fraction(count, 1 << 16))


def ratio(above, below):
    if below == 0:
        return math.nan if above == 0 else math.inf if above > 0 else -math.inf
    return above / below


def cosine(terms):
    lengths = total(terms, lambda x, _: x * x).value * total(terms, lambda _, y: y * y).value
    value, size = total(terms, lambda x, y: x * y)
    return Exact(ratio(value, sqrt(lengths)), ratio(size, sqrt(lengths)))


def evaluate(op, terms, p=2, ddof=0, **_):
    count = sum(times for _, _, times in terms)
    formulas = {
        "sum": lambda: total(terms, lambda x, _: x),
        "mean": lambda: total(terms, lambda x, _: x, count),
        "sum_squares": lambda: total(terms, lambda x, _: x * x),
        "sum_abs": lambda: total(terms, lambda x, _: abs(x)),
        "mean_abs": lambda: total(terms, lambda x, _: abs(x), count),
        "product": lambda: product(terms, count),
        "norm2": lambda: root(evaluate("sum_squares", terms)),
        "norm_p": lambda: norm_p(terms, p),
        "variance": lambda: variance(terms, count, ddof),
        "std": lambda: root(variance(terms, count, ddof)),
        "log_sum_exp": lambda: log_sum_exp(terms),
        "entropy": lambda: total(terms, lambda x, _: x and -x * ln(x)),
        "square_entropy": lambda: total(terms, lambda x, _: x and -2 * x * x * ln(abs(x))),
        "log_energy": lambda: log_energy(terms, count),
        "dot": lambda: total(terms, lambda x, y: x * y),
        "manhattan": lambda: total(terms, lambda x, y: abs(x - y)),
        "euclidean": lambda: root(total(terms, lambda x, y: (x - y) ** 2)),
        "cosine_similarity": lambda: cosine(terms),
        "cosine_distance": lambda: Exact(1 - cosine(terms).value, 1),
        "jaccard": lambda: relative(
            ratio(evaluate("manhattan", terms).value, total(terms, max).value)
        ),
        "hamming": lambda: total(terms, lambda x, y: x != y, count),
        "min": lambda: Exact(min((x for x, _, _ in terms), default=math.nan)),
        "max": lambda: Exact(max((x for x, _, _ in terms), default=math.nan)),
        "min_abs": lambda: Exact(min((abs(x) for x, _, _ in terms), default=math.nan)),
        "norm_max": lambda: Exact(max((abs(x) for x, _, _ in terms), default=0)),
        "count_nonzero": lambda: Exact(total(terms, lambda x, _: x != 0).value),
    }
    return formulas[{"norm1": "sum_abs", "min_max_mean": "mean"}.get(op, op)]()


def rounded(value, dtype):
    """To nearest, and to even at a tie. An integer type clamps."""
    if "int" in dtype.name:
        info = np.iinfo(dtype)
        return round(min(max(value, int(info.min)), int(info.max)))
    if value in (0, math.inf, -math.inf):
        return value
    info, value = finfo(dtype), Fraction(value)
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    exponent -= abs(value) < Fraction(2) ** exponent
    step = Fraction(2) ** (max(exponent, int(info.minexp)) - int(info.nmant))
    value = round(value / step) * step
    return value if abs(value) <= float(info.max) else math.inf if value > 0 else -math.inf


def allowed(exact, dtype, error):
    """The least and the greatest right results, or None for NaN."""
    if exact.value != exact.value:
        return (0, 0) if "int" in dtype.name else None
    slack = 0 if isinstance(exact.value, float) else Fraction(exact.size) * Fraction(error)
    return rounded(exact.value - slack, dtype), rounded(exact.value + slack, dtype)
