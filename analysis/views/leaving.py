"""What leaving rows out did to a fit."""

import numpy as np

from unbend.analysis.fit import Fit
from unbend.analysis.views import sample


def same_units(fit: Fit, other: Fit) -> set[str]:
    """The coefficients that mean the same in both fits.

    An estimated λ, an orthogonal polynomial or a standardised column is learnt from the rows, and changes with them.
    """
    some = sample.fixed(len(fit.y), 200)
    ours, theirs = (each.response.forward(fit.y[some]) + each.response.offset for each in (fit, other))
    if not np.allclose(ours, theirs, rtol=1e-9, atol=0):
        return set()
    if fit.spec.is_curve:
        return set(fit.solution.names) if fit.solution.formula == other.solution.formula else set()
    rows = fit.rows.take(some)
    first, second = (
        dict(zip(d.names, d.matrix(rows).T, strict=True)) for d in (f.solution.problem.design for f in (fit, other))
    )
    same = {name for name in first if name in second and np.allclose(first[name], second[name], rtol=1e-9, atol=0)}
    # The intercept is the fit where every column is zero, so it moves if any of them does.
    return same if len(same) == len(first) else same - {"(Intercept)"}


def largest_shift(fit: Fit, other: Fit) -> float:
    """Of a fitted value in the response's units, over the rows of `fit`. `other` has those rows too."""
    theirs = other.fitted_original[np.isin(other.rows.numbers, fit.rows.numbers)]
    return float(np.nanmax(np.abs(fit.fitted_original - theirs)))
