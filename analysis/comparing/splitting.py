"""Which rows are held back: the folds of cross-validation, and a test set."""

from collections.abc import Iterable

import numpy as np

from unbend.analysis.arrays import Index, Mask, Vector
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.rows import Rows
from unbend.analysis.steps.factor import Factor, as_text


def deal(y: Vector, folds: int, seed: int) -> Index:
    """Each row's fold. A yes-or-no response is dealt class by class, so that no fold takes all of a rare one."""
    if not isinstance(folds, int | np.integer) or folds < 2:
        raise UnbendError(f"`folds` must be a whole number of 2 or more, not {folds}. Ten is usual.")
    order = generator(seed).permutation(len(y))
    if ((high := y == y.max()) | (y == y.min())).all():
        order = order[np.argsort(high[order], kind="stable")]
    fold = np.empty(len(y), np.int64)
    fold[order] = np.arange(len(y)) % min(folds, len(y))
    return fold


def hold_back(y: Vector, share: float, seed: int) -> Mask:
    """One row at random from each of equal runs of the sorted response, so that both parts cover its range."""
    size = round(share * len(y)) if 0 < share < 1 else 0
    if not 1 <= size <= len(y) - 3:
        raise UnbendError(
            f"A share of {share} of {len(y):,} rows leaves nothing to test on or too little to fit. "
            "`holdout` is a share between 0 and 1, such as 0.2, or a second table."
        )
    random = generator(seed)
    shuffled = random.permutation(len(y))
    order, edges = shuffled[np.argsort(y[shuffled])], np.arange(size + 1) * len(y) // size
    held = np.zeros(len(y), bool)
    held[order[random.integers(edges[:-1], edges[1:])]] = True
    return held


def generator(seed: int) -> np.random.Generator:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise UnbendError(f"`seed` must be a whole number of 0 or more, not {seed}.")
    return np.random.default_rng(seed)


def unseen(fits: Iterable[Fit], rows: Rows) -> Mask:
    """The rows with a level that one of the fits never met, and so cannot predict."""
    found = np.zeros(len(rows), bool)
    for fit in fits:
        for feature in fit.variables.values():
            if isinstance(feature.step, Factor):
                values = as_text(feature.inputs[0](rows))
                found |= ~values.categories.isin(feature.step.levels)[values.codes]
    return found
