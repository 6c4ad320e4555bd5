"""Huber's M-estimate, as MASS::rlm has it: least squares again and again, with less weight on far rows."""

from typing import Any

import numpy as np
from propcache import cached_property

from unbend.analysis.arrays import Matrix, Vector, dot, gram
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import Node
from unbend.analysis.methods import guides
from unbend.analysis.methods.base import Finding, Guide
from unbend.analysis.methods.ols import LeastSquares, with_offset
from unbend.analysis.methods.problem import Problem
from unbend.analysis.words import count

MAX_STEPS = 2_000


class Huber(LeastSquares):
    """A row keeps its full weight up to `k` times the residuals' robust spread. 1.345 loses 5% on normal errors."""

    takes_many = False
    absent = (
        "A robust fit neither minimises the squared residuals nor assumes a distribution, so it has no R², F test, "
        "likelihood or AIC. Compare it with other models by cross-validation."
    )

    def __init__(self, problem: Problem, k: float = 1.345, *, weights: Node | None = None) -> None:
        if not k >= 0.1:
            raise UnbendError(f"`k` must be 0.1 or more, not {k:g}. The usual value is 1.345.")
        super().__init__(problem, weights=weights)
        self.k = k
        z = problem.z if self.root_weights is None else problem.z * self.root_weights
        self._projected, self.sigma = _reweight(self.basis, z, self._projected, k)
        self.theta = self.unweight @ self._projected
        self.fitted = self.design.basis @ self.theta

    @cached_property
    def estimates(self) -> Vector:  # type: ignore[override]
        return with_offset(self.design.to_coefficients @ self.theta, self.problem)

    @cached_property
    def _clipped(self) -> Vector:
        return np.clip(self.residuals, -self.k * self.sigma, self.k * self.sigma)

    @cached_property
    def _inside(self) -> float:
        """The share of the rows at full weight."""
        return np.mean(self._clipped == self.residuals)

    @cached_property
    def scatter(self) -> Matrix:
        """Huber's (1981) first estimate, with his correction for a small sample."""
        correction = 1 + self.rank * (1 - self._inside) / ((self.nobs - 1) * self._inside)
        variance = np.divide(dot(self._clipped, self._clipped), self.df_residual) * (correction / self._inside) ** 2
        return np.eye(self.design.rank) * (np.nan if self.collapsed else variance)

    @cached_property
    def collapsed(self) -> bool:
        """Whether most rows lie on the fit and the rest do not, so that there is no spread to judge them by."""
        return not self.perfect and bool(self.sigma <= 1e-6 * np.abs(self.residuals).mean())

    @cached_property
    def cooks(self) -> Vector:
        """Of the clipped residuals, which are all that pulls on this fit."""
        with np.errstate(all="ignore"):
            return (self._clipped / self.sigma / self.room) ** 2 * self.leverage / self.rank

    @cached_property
    def log_lik(self) -> float:
        return np.nan

    def statistics(self) -> dict[str, Any]:
        return {"r_squared": None, "deviance": None}

    def findings(self) -> list[Finding]:
        message = (
            "More than half of the rows lie exactly on the robust fit, so it ignores the rest and has no standard "
            "errors. Least squares uses every row."
        )
        return [Finding("robust_collapsed", message, (self.problem.without_method(),))] * self.collapsed

    def guide(self) -> Guide:
        limit = self.k * self.sigma
        ordered = np.sort(self.residuals)
        x = np.union1d(ordered[guides.spaced(self.nobs, 150)], np.linspace(ordered[0], ordered[-1], 148))
        x = np.union1d(x, np.clip([-limit, limit], x[0], x[-1]))
        y, far = _weights(x, limit), int(np.abs(x).argmax())
        return Guide(
            "Weight given to each residual",
            f"Far rows count for less. Here that is {count(round((1 - self._inside) * self.nobs), 'row')} of "
            f"{self.nobs:,}, and the farthest has weight {y[far]:.2g}.",
            "Residual",
            "Weight",
            x,
            y,
            mark=(float(x[far]), float(y[far])),
        )


def _reweight(basis: Matrix, z: Vector, theta: Vector, k: float) -> tuple[Vector, float]:
    """The coefficients of the basis, and the spread: the median absolute residual, scaled to match a normal's."""
    residuals, rounding = z - basis @ theta, 1e-14 * np.abs(z).max()
    for _ in range(MAX_STEPS):
        sizes = np.abs(residuals)
        spread = _median(sizes) / 0.6745
        if spread <= max(rounding, 1e-9 * sizes.mean()):
            return theta, spread
        weights = _weights(sizes, k * spread)
        step = np.linalg.solve(gram(basis, weights), (weights * residuals) @ basis)
        # The step is in the basis, where a coefficient's standard error is about the spread.
        if np.abs(step).max() <= max(1e-7 * spread, rounding):
            return theta, spread
        theta, residuals = theta + step, residuals - basis @ step
    raise UnbendError("The robust fit did not converge. Use fewer terms, a larger `k`, or least squares.")


def _median(values: Vector) -> float:
    """numpy's own partitions at several places at once, which is five times slower than at one."""
    half = len(values) // 2
    ordered = np.partition(values, half)
    return (ordered[half] + ordered[: len(values) - half].max()) / 2


def _weights(residuals: Vector, limit: float) -> Vector:
    limit = max(limit, 1e-300)
    return limit / np.maximum(np.abs(residuals), limit)
