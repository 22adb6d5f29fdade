"""Random shapes, axes and strides, of every kind.

NADIR_TEST_SEED picks other data and parameters. NADIR_TEST_EVERY=7 runs one case in seven.
"""

import itertools
import os

import numpy as np

SEED = int(os.environ.get("NADIR_TEST_SEED", "1"))
EVERY = int(os.environ.get("NADIR_TEST_EVERY", "1"))


def cases(*choices):
    """Each combination, with a generator of its own."""
    for number, case in enumerate(itertools.product(*choices)):
        if (number + SEED) % EVERY == 0:
            yield np.random.default_rng([SEED, number]), case


def pick(rng, options):
    return options[rng.integers(len(options))]


def some_axes(rng, rank):
    axes = rng.permutation(rank)[: rng.integers(1, rank + 1)]
    return tuple(int(axis) - rank * int(rng.integers(2)) for axis in axes)


def segments(rng):
    count = pick(rng, [40, 700, 3000])
    cuts = rng.integers(0, count // pick(rng, [1, 8]), pick(rng, [2, 9, 70]))
    offsets = [*sorted(cuts.tolist()), count - int(rng.integers(2))]
    shape, axis = pick(rng, [((count,), 0), ((count,), 0), ((2, count), 1), ((count, 3), 0)])
    return shape, {"axis": (axis,), "offsets": offsets}


def groups(rng):
    shape, axis = pick(rng, [((1300,), 0), ((3, 301), 1), ((150, 3), 0)])
    return shape, {"axis": (axis,), "group_size": pick(rng, [1, 7, 128, 2000])}


def small_shape(rng):
    return tuple(rng.integers(1, 7, rng.integers(1, 5)).tolist())


def tensor(rng):
    shape = small_shape(rng)
    return shape, {"axis": some_axes(rng, len(shape)), "keepdims": pick(rng, [False, True])}


# Each gives a shape and the request's fields. The sizes straddle a vector, a warp, a leaf, a block
# and the CPU's step.
LAYOUTS = {
    "flat": lambda rng: ((pick(rng, [1, 2, 31, 64, 1023, 1024, 2049, 8192, 17011]),), {}),
    "rows": lambda rng: (
        pick(rng, [(70, 4), (9, 33), (6, 128), (5, 256), (2, 4100)]),
        {"axis": (1,)},
    ),
    "columns": lambda rng: (pick(rng, [(3, 300), (40, 33), (5000, 3), (530, 34)]), {"axis": (0,)}),
    "columns of whole loads": lambda rng: (pick(rng, [(130, 8), (301, 40)]), {"axis": (0,)}),
    "two separate axes": lambda rng: (
        pick(rng, [(7, 5, 40), (3, 2, 1030), (70, 3, 5), (9, 2, 11, 18), (3, 2, 3, 2, 3, 2)]),
        {"axis": (0, 2)},
    ),
    "middle axis": lambda rng: (
        pick(rng, [(90, 2, 7), (180, 9, 3), (2, 40, 31, 2), (5, 40, 20)]),
        {"axis": (-2,)},
    ),
    "packed tensor": tensor,
    "strided tensor": tensor,
    "broadcast tensor": tensor,
    "strided whole": lambda rng: (pick(rng, [(), (37, 41), (5, 6, 70)]), {}),
    "no axes": lambda rng: (small_shape(rng), {"axis": ()}),
    "empty": lambda rng: (pick(rng, [(3, 0), (0, 3), (2, 0, 2)]), {"axis": (1,)}),
    "groups": groups,
    "segments": segments,
}


def strided(rng, shape, make):
    """A view of `make(count)` with permuted axes, gaps, reversals and an odd start."""
    order = rng.permutation(len(shape))
    steps = [pick(rng, [1, 1, -1, 2, -2]) for _ in shape]
    padded = [shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)]
    whole = make(int(np.prod(padded)) + 1)[1:].reshape(padded)
    return whole[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))


def laid_out(rng, layout, shape, make):
    if layout.startswith("strided"):
        return strided(rng, shape, make)
    if layout.startswith("broadcast"):
        return np.broadcast_to(strided(rng, [pick(rng, [1, n]) for n in shape], make), shape)
    skip = pick(rng, [0, 0, 1])
    return make(int(np.prod(shape)) + skip)[skip:].reshape(shape)


def rows_of(array, fields):
    """Matrices whose rows are the elements of each result, one for each group or segment.

    With them comes a function that puts their results in the shape of the whole.
    """
    axes = fields.get("axis")
    axes = sorted(range(array.ndim) if axes is None else (axis % array.ndim for axis in axes))
    kept = [axis for axis in range(array.ndim) if axis not in axes]
    kept_shape = [array.shape[axis] for axis in kept]
    count = int(np.prod([array.shape[axis] for axis in axes]))
    rows = array.transpose(kept + axes).reshape(int(np.prod(kept_shape)), count)
    cuts = fields.get("offsets")
    if "group_size" in fields:
        cuts = [*range(0, count, fields["group_size"]), count]

    def gather(pieces):
        if cuts:
            pieces = [piece.astype(object).reshape(kept_shape) for piece in pieces]
            return np.moveaxis(np.array(pieces), 0, axes[0])
        keeps = fields.get("keepdims", False)
        return pieces[0].reshape(np.zeros(array.shape).sum(tuple(axes), keepdims=keeps).shape)

    return [rows[:, a:b] for a, b in itertools.pairwise(cuts or (0, count))], gather
