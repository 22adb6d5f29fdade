"""What each operation should give, by NumPy, for a matrix whose rows are the results' elements."""

import numpy as np

COMPARISONS = ("less", "less_equal", "greater", "greater_equal")
CONDITIONS = ["equal", "not_equal", "inf", "nan"]
CONDITIONS += [prefix + name for prefix in ("", "abs_") for name in COMPARISONS]
BINARY = {"dot", "manhattan", "euclidean", "cosine_similarity", "cosine_distance", "jaccard"}
BINARY |= {"hamming", "all_close"}
TOTALS = {"sum", "product", "sum_squares", "sum_abs", "dot", "manhattan"}
EXTREMES = {"min", "max", "min_abs", "max_abs"}
ARGS = {"argmin", "argmax", "argmin_abs", "argmax_abs"}
MATCHES = {"first_match", "last_match"}
COUNTS = {"count_zero", "count_nonzero", "count_match"}
BOOLS = {"any", "all", "all_close"}
# For integers these are worked out on Python's, which cannot overflow.
EXACT = TOTALS | EXTREMES | ARGS | MATCHES | COUNTS | BOOLS
EXACT |= {"mean", "mean_abs", "min_max_mean", "hamming"}
NO_INIT = ARGS | MATCHES | {"variance", "std", "min_max_mean", "jaccard", "hamming"}
NO_INIT |= {"cosine_similarity", "cosine_distance"}


def is_float(dtype):
    return "float" in np.dtype(dtype).name


def result_type(op, dtype, quantised):
    name = np.dtype(dtype).name
    if op in COUNTS | BOOLS:
        return "int64" if op in COUNTS else "bool"
    if quantised or is_float(dtype):
        return "float32" if quantised else name
    if op in TOTALS:
        return "uint64" if op in ("sum_abs", "manhattan") else np.zeros(1, dtype).sum().dtype.name
    if op in EXTREMES | ARGS | MATCHES:
        return "u" + name if op.endswith("_abs") and name.startswith("int") else name
    return "float64"


def matching(x, condition="equal", comparand=0, tolerance=0, **_):
    if condition in ("inf", "nan"):
        return (np.isinf if condition == "inf" else np.isnan)(x.astype(np.float64))
    if condition in ("equal", "not_equal"):
        return close(x, comparand, tolerance) == (condition == "equal")
    compare = getattr(np, condition.removeprefix("abs_"))
    return compare(abs(x) if "abs" in condition else x, comparand)


def close(x, y, tolerance):
    return (x == y) | (abs(x - y) <= tolerance)


def x_log_x(x):
    return np.where(x == 0, 0, x * np.log(x))


def ratio(total, count):
    return total / count if count else np.full(total.shape, np.nan)


def product(x):
    """NumPy's is NaN if it has overflowed before it meets a 0."""
    vanishes = (x == 0).any(1) & (abs(x) < np.inf).all(1)
    return np.where(vanishes, 0, x.prod(1))


def p_norm(x, p, init):
    scale = np.where(np.isfinite(x), abs(x), 0).max(1, initial=1)
    return scale * (((abs(x) / scale[:, None]) ** p).sum(1) + init / scale**p) ** (1 / p)


def extreme(op, x, init):
    x = abs(x) if op.endswith("_abs") else x
    if init is not None:
        x = np.concatenate([x, np.full((len(x), 1), init, x.dtype)], 1)
    if x.shape[1] == 0:
        return {"value": np.full(len(x), np.nan), "index": np.full(len(x), -1)}
    index = x.argmax(1) if "max" in op else x.argmin(1)
    return {"value": x[np.arange(len(x)), index], "index": index}


def find(op, x, fields):
    hits = [np.flatnonzero(row) for row in matching(x, **fields)]
    index = [row[0 if op == "first_match" else -1] if len(row) else -1 for row in hits]
    value = [row[at] if at >= 0 else np.nan for row, at in zip(x, index, strict=True)]
    return {"value": np.array(value, x.dtype), "index": np.array(index)}


def evaluate(op, x, y, fields):
    init, count = fields.get("initial"), x.shape[1]
    if op in EXTREMES | ARGS:
        return extreme(op, x, init)
    if op in MATCHES:
        return find(op, x, fields)
    if op == "min_max_mean":
        ends = {end: extreme(end, x, None)["value"] for end in ("min", "max")}
        return ends | {"value": ratio(x.sum(1), count)}
    zero, one = init or 0, 1 if init is None else init
    ddof, tolerance = fields.get("ddof", 0), fields.get("tolerance", 0)

    def variance():
        return x.var(1, ddof=ddof) if count > ddof else np.full(len(x), np.nan)

    def cosine():
        return (x * y).sum(1) / (np.linalg.norm(x, axis=1) * np.linalg.norm(y, axis=1))

    formulas = {
        "sum": lambda: x.sum(1) + zero,
        "product": lambda: product(np.insert(x, 0, one, 1)),
        "mean": lambda: ratio(x.sum(1) + zero, count),
        "sum_squares": lambda: (x * x).sum(1) + zero,
        "sum_abs": lambda: abs(x).sum(1) + zero,
        "mean_abs": lambda: ratio(abs(x).sum(1) + zero, count),
        "norm1": lambda: abs(x).sum(1) + zero,
        "norm2": lambda: np.sqrt((x * x).sum(1) + zero),
        "norm_p": lambda: p_norm(x, fields["p"], zero),
        "norm_max": lambda: abs(x).max(1, initial=zero),
        "variance": variance,
        "std": lambda: np.sqrt(variance()),
        "log_sum_exp": lambda: np.logaddexp.reduce(x, 1, initial=-np.inf if init is None else init),
        "entropy": lambda: zero - x_log_x(x).sum(1),
        "square_entropy": lambda: zero - x_log_x(x * x).sum(1),
        "log_energy": lambda: np.log(x * x).sum(1) + zero,
        "any": lambda: (x != 0).any(1) | bool(zero),
        "all": lambda: (x != 0).all(1) & bool(one),
        "count_zero": lambda: (x == 0).sum(1) + zero,
        "count_nonzero": lambda: (x != 0).sum(1) + zero,
        "count_match": lambda: matching(x, **fields).sum(1) + zero,
        "dot": lambda: (x * y).sum(1) + zero,
        "manhattan": lambda: abs(x - y).sum(1) + zero,
        "euclidean": lambda: np.sqrt(((x - y) ** 2).sum(1) + zero),
        "cosine_similarity": cosine,
        "cosine_distance": lambda: 1 - cosine(),
        "jaccard": lambda: 1 - np.minimum(x, y).sum(1) / np.maximum(x, y).sum(1),
        "hamming": lambda: ratio((~close(x, y, tolerance)).sum(1), count),
        "all_close": lambda: close(x, y, tolerance).all(1) & bool(one),
    }
    return {"value": formulas[op]()}


def evaluate_without_nan(op, x, y, fields):
    rows = []
    for x_row, y_row in zip(x, y, strict=True):
        kept = np.flatnonzero(~np.isnan(x_row) & ~np.isnan(y_row))
        row = evaluate(op, x_row[None, kept], y_row[None, kept], fields)
        if "index" in row:
            row["index"] = np.append(kept, -1)[row["index"]]
        rows.append(row)
    return {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
