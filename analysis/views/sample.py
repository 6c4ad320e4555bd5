"""The rows that a panel draws. Statistics always use them all."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from unbend.analysis.arrays import Index, Vector

MOST = 2_500
# Many more would draw walls and stripes that the data do not have.
_EACH_END = 8


def shown(length: int, notable: Iterable[Vector] = ()) -> Index:
    """Every row of a short table. Of a long one, a fixed sample and both ends of each of `notable`."""
    if length <= MOST:
        return np.arange(length)
    return np.unique(np.concatenate([fixed(length, 2_300), *map(_ends, notable)]))


@lru_cache(maxsize=16)
def fixed(length: int, size: int) -> Index:
    return np.sort(np.random.default_rng(0).choice(length, min(size, length), replace=False))


def _ends(values: Vector) -> Index:
    """A sample says roughly where the ends start, which spares a partition of all the rows."""
    rough = np.sort(values[fixed(len(values), 2_000)])
    spare = min(_EACH_END * 4_000 // len(values) + 4, len(rough) // 2)
    outer = np.flatnonzero((values <= rough[spare]) | (values >= rough[-spare]))
    order = outer[np.argsort(values[outer], kind="stable")]
    return np.concatenate([order[:_EACH_END], order[-_EACH_END:]])
