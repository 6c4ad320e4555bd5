"""A log-likelihood that any two models of one response can be ranked by.

A density cannot be set against a probability. So where the response is a count, or has exact zeros, a model with
normal errors is asked for the probability that it gives to such a value.
"""

import numpy as np
import scipy

from unbend.analysis.advice.scales import Kind
from unbend.analysis.arrays import Mask, Vector
from unbend.analysis.fit import Fit
from unbend.analysis.methods.links.glm import Linked

# For a fit through every point, which beats any other.
PERFECT = 1e9
_ROBUST_DF = 4


def log_lik(fit: Fit, kind: Kind) -> float:
    solution, y, response = fit.solution, fit.y, fit.response
    if solution.perfect:
        return PERFECT
    if solution.family not in ("gaussian", "quasibinomial"):
        return float(fit.log_lik_original)
    with np.errstate(all="ignore"):
        spread = _spread(fit)
        lumped, low, high = _cells(y, kind)
        t = (solution.errors / spread)[~lumped]
        # A robust fit is chosen where outliers are expected, so they must not decide the scale.
        df = _ROBUST_DF if fit.spec.method_name == "robust" else np.inf
        total = (-(t**2) / 2 if np.isinf(df) else -(df + 1) / 2 * np.log1p(t**2 / df)).sum()
        total += response.log_jacobian(y[~lumped]) - np.log(spread[~lumped] * (2 * np.pi) ** 0.5).sum()
        if lumped.any():
            a, b = ((_forward(fit, end) - solution.fitted[lumped]) / spread[lumped] for end in (low, high))
            # The lower tail keeps its digits, so a cell in the upper one is mirrored.
            side = np.where(a + b > 0, -1, 1)
            mass = np.abs(scipy.special.stdtr(df, side * a) - scipy.special.stdtr(df, side * b))
            total += np.log(np.maximum(mass, 1e-100)).sum()
    return float(total)


def working_response(fit: Fit) -> tuple[Vector, Vector | None]:
    """What least squares would be fitted to, with the roots of its weights, to act as this method does nearby."""
    solution = fit.solution
    if isinstance(solution, Linked):
        point = solution.point
        step = np.divide(solution.errors, point.slope, out=np.zeros(solution.nobs), where=point.slope != 0)
        return solution.design.basis @ point.theta + step, solution.root_weights
    if fit.spec.method_name == "robust":
        limit = 2 * _spread(fit)
        return solution.fitted + np.clip(solution.errors, -limit, limit), None
    return solution.problem.z, solution.root_weights


def _spread(fit: Fit) -> Vector:
    """Each row's standard deviation, at its most likely size."""
    solution = fit.solution
    if fit.spec.method_name == "robust":
        return np.full(solution.nobs, np.median(np.abs(solution.errors)) / 0.74 or solution.errors.std())
    shape = np.ones(solution.nobs) if solution.root_weights is None else 1 / solution.root_weights
    if isinstance(solution, Linked):
        shape = shape * np.abs(solution.point.slope)
    return shape * np.sqrt(np.mean((solution.errors / shape) ** 2))


def _cells(y: Vector, kind: Kind) -> tuple[Mask, Vector, Vector]:
    """The rows whose value stands for a range, and the ends of each range."""
    if kind == "count":
        return np.ones(len(y), bool), y - 0.5, y + 0.5
    lumped = (y == 0) & (kind in ("zeros", "share")) | (y == 1) & (kind == "share")
    zero = y[lumped] == 0
    return lumped, np.where(zero, -np.inf, 1.0), np.where(zero, 0.0, np.inf)


def _forward(fit: Fit, ends: Vector) -> Vector:
    """An end that the transformation cannot take lies beyond all that it can."""
    rising = np.diff(fit.response.forward(np.array([fit.y.min(), fit.y.max()])))[0] > 0
    z = np.where(np.isfinite(ends), fit.response.forward(ends), np.nan)
    return np.where(np.isnan(z), np.where((ends > fit.y.min()) == rising, np.inf, -np.inf), z)
