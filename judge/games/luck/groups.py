"""Arrays of rows that fall into numbered groups."""

import numpy as np

from judge.games.luck.replies import Array

_SPARSE = 8
"""With more possible keys than this for each row, sorting is quicker than counting."""


def split(groups: Array, codes: Array) -> tuple[Array, Array]:
    """Each row's part when its group is split by code, and each part's size. Some parts may be empty."""
    keys = _keys(groups, codes)
    if keys.max() > _SPARSE * len(keys):
        return np.unique(keys, return_inverse=True, return_counts=True)[1:]
    return keys, np.bincount(keys)


def part_sizes(groups: Array, codes: Array) -> tuple[Array, Array]:
    """For each part that `split` would fill, its group and its size."""
    kinds = int(codes.max()) + 1
    keys = _keys(groups, codes)
    keys = np.sort(keys.astype(np.min_scalar_type(max(keys.max(), 2**16))))
    starts, sizes = runs(keys)
    return keys[starts] // kinds, sizes


def _keys(groups: Array, codes: Array) -> Array:
    keys: Array = groups * (int(codes.max()) + 1) + codes
    return keys


def runs(groups: Array) -> tuple[Array, Array]:
    """The start and the size of each run of equal numbers."""
    edges = np.flatnonzero(np.concatenate(([True], groups[1:] != groups[:-1], [True])))
    return edges[:-1], edges[1:] - edges[:-1]


def spans(starts: Array, sizes: Array) -> Array:
    """The indexes of these runs, one run after another."""
    ends = sizes.cumsum()
    indexes: Array = np.arange(ends[-1]) + (starts - (ends - sizes)).repeat(sizes)
    return indexes


def sums(groups: Array, values: Array, count: int = 0) -> Array:
    """Each group's total. Floats add whole numbers of this size exactly."""
    return np.bincount(groups, values, count).astype(np.int64)
