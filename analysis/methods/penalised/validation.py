"""The path of the coefficients and the cross-validated error along it."""

from dataclasses import replace

import numpy as np

from unbend.analysis.arrays import Index, Matrix, Vector, dot, gram
from unbend.analysis.methods.base import Path
from unbend.analysis.methods.penalised.shrinking import Moments

FOLDS = 10
STOPS = 100


def cross_validate(whole: Moments, columns: Matrix, w: Vector, alpha: float, names: list[str]) -> Path:
    """A fold's training moments are the whole less its own, and its own moments give its squared error."""
    least = 1e-4 if len(columns) > len(names) else 1e-2
    penalties = whole.entry * np.geomspace(1 / max(alpha, 1e-3), least, STOPS)
    folds = fold_of(len(columns))
    errors, sizes = [], []
    for fold in range(folds.max() + 1):
        held = np.flatnonzero(folds == fold)
        own = gram(columns[held], w[held])
        rest = replace(whole, products=whole.products - own)
        contrast = np.column_stack([rest.coefficients(rest.slopes(penalties, alpha)), np.full(STOPS, -1)])
        errors.append(np.maximum(dot(contrast @ own, contrast), 0) / own[0, 0])
        sizes.append(own[0, 0])
    error = np.average(errors, axis=0, weights=sizes)
    # In units of the largest error, whose square might overflow.
    unit = error.max() or 1.0
    se = unit * np.sqrt(np.average(((errors - error) / unit) ** 2, axis=0, weights=sizes) / (len(sizes) - 1))
    best = int(error.argmin())
    one_se = int(np.argmax(error <= error[best] + se[best]))
    slopes = whole.slopes(penalties, alpha)
    return Path(names, penalties, slopes, error, se, float(penalties[best]), float(penalties[one_se]))


def fold_of(rows: int) -> Index:
    return np.random.default_rng(0).permutation(rows) % FOLDS
