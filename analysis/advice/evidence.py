"""A log-likelihood that any two models of one response can be ranked by.

A density cannot be set against a probability. So each value of the response stands for a cell around it: a whole
unit for a count, and a sliver for a measurement. Every model is asked what probability it gives to that cell.
"""

from typing import NamedTuple, Self

import numpy as np
import scipy

from unbend.analysis.advice.scales import Kind
from unbend.analysis.arrays import Vector
from unbend.analysis.fit import Fit
from unbend.analysis.methods.links.glm import Linked

# For a fit through every point, which beats any other.
PERFECT = 1e9
_SLIVER = 1e-6
# In standard deviations.
_SURPRISE = 5.0
# A robust fit is chosen where outliers are expected. This share may lie anywhere, so they cannot decide the scale.
_OUTLIERS = 0.05


class Cells(NamedTuple):
    low: Vector
    high: Vector

    @classmethod
    def around(cls, y: Vector, kind: Kind) -> Self:
        if kind in ("count", "binary"):
            return cls(y - 0.5, y + 0.5)
        half = _SLIVER * np.where(y > 0, np.minimum(y, np.ptp(y)), np.ptp(y))
        if kind == "share":
            values = np.unique(y)
            gaps = np.diff(values) / 2
            # Shares of a few trials repeat. An exact 0 or 1 has no density in any case.
            half = np.maximum(half, gaps.min()) if 2 * len(values) < len(y) else half
            half = np.select([y == 0, y == 1], [gaps[0], gaps[-1]], half)
        # Among measurements, an exact zero is all that fell below some floor.
        return cls(np.where((y == 0) & (kind == "zeros"), -np.inf, y - half), y + half)


def log_lik(fit: Fit, cells: Cells) -> float:
    solution, widths = fit.solution, np.minimum(cells.high - cells.low, np.ptp(fit.y))
    if solution.perfect:
        return PERFECT
    if isinstance(solution, Linked) and solution.family == "quasibinomial":
        if solution.discrete:
            return -solution.deviance / 2
        low, high = (solution.distribution.chance(np.clip(end, 0, 1), solution.fitted, solution.w) for end in cells)
        logs = np.log(np.maximum(np.where(cells.high < 1, high, 1) - np.where(cells.low > 0, low, 0), 1e-20))
    elif solution.family != "gaussian":
        return float(fit.log_lik_original + (0 if solution.discrete else np.log(widths).sum()))
    else:
        logs = _normal_logs(fit, cells)
    if fit.spec.method_name == "robust":
        logs = np.logaddexp(logs, np.log(_OUTLIERS * widths / np.ptp(fit.y)))
    return float(logs.sum())


def working_response(fit: Fit) -> tuple[Vector, Vector | None]:
    """What least squares would be fitted to, with the roots of its weights, to act as this method does nearby."""
    solution = fit.solution
    if isinstance(solution, Linked):
        point = solution.point
        step = np.divide(solution.errors, point.slope, out=np.zeros(solution.nobs), where=point.slope != 0)
        # A row that the fit all but rules out would swamp the squares. More weight and a shorter step pull as hard.
        excess = np.maximum(np.abs(point.pearson) / (_SURPRISE * solution.distribution.dispersion**0.5), 1)
        return solution.design.basis @ point.theta + step / excess**2, np.sqrt(point.weights) * excess
    if fit.spec.method_name == "robust":
        limit = 2 * _spread(fit)
        return solution.fitted + np.clip(solution.errors, -limit, limit), solution.root_weights
    return solution.problem.z, solution.root_weights


def _normal_logs(fit: Fit, cells: Cells) -> Vector:
    spread = _spread(fit)
    a, b = ((_forward(fit, end) - fit.solution.fitted) / spread for end in cells)
    # The lower tail keeps its digits, so a cell in the upper one is mirrored.
    side = np.where(a + b > 0, -1, 1)
    low, high = scipy.special.log_ndtr(np.sort([side * a, side * b], axis=0))
    return high + np.log(np.maximum(-np.expm1(low - high), 1e-20))


def _spread(fit: Fit) -> Vector:
    """Each row's standard deviation, at its most likely size."""
    solution = fit.solution
    roots = solution.problem.weighting.roots if solution.problem.weighting else np.ones(solution.nobs)
    robust = fit.spec.method_name == "robust" and solution.sigma > 0
    return (solution.sigma if robust else np.sqrt(np.mean((solution.errors * roots) ** 2))) / roots


def _forward(fit: Fit, ends: Vector) -> Vector:
    """An end that the transformation cannot take lies beyond all that it can."""
    first, last = fit.response.forward(np.array([fit.y.min(), fit.y.max()]))
    z = np.where(np.isfinite(ends), fit.response.forward(ends), np.nan)
    outside = np.isnan(z) | ~np.isclose(fit.response.inverse(z), ends, atol=1e-9 * np.ptp(fit.y))
    return np.where(outside, np.where((ends > fit.y.min()) == (last > first), np.inf, -np.inf), z)
