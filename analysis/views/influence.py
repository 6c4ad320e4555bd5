"""Which rows pull on the fit, and how."""

import numpy as np

from unbend.analysis.arrays import Index, Vector
from unbend.analysis.methods.base import Solution


def pulling_residuals(solution: Solution) -> Vector:
    """The standardised residuals that Cook's distance is made of, so that its contours hold for every method.

    They are the usual ones for least squares, Pearson's for a link, and capped ones for a robust fit.
    """
    cooks, leverage = solution.cooks, solution.leverage
    assert cooks is not None and leverage is not None
    with np.errstate(all="ignore"):
        sizes = np.sqrt(cooks * solution.rank * (1 - leverage) / leverage)
    return np.where(leverage > 0, np.copysign(sizes, solution.errors), solution.standardised)


def contour(distance: float, rank: float, highest: float) -> tuple[Vector, Vector]:
    """Leverages up to `highest`, and the residual at which each has this Cook's distance."""
    leverage = np.linspace(0, min(highest, 1), 101)[1:]
    return leverage, np.sqrt(distance * rank * (1 - leverage) / leverage)


def most_influential(solution: Solution, most: int) -> Index:
    """Places in the fit, by Cook's distance, or by the size of the residual where the method has none."""
    sizes = np.abs(solution.standardised) if solution.cooks is None else solution.cooks
    known = np.flatnonzero(np.isfinite(sizes))
    if len(known) > most:
        known = known[np.argpartition(-sizes[known], most)[:most]]
    return known[np.argsort(-sizes[known], kind="stable")]
