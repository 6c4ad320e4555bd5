"""The profile log-likelihood of λ. The design does not change with λ, so each point costs one projection."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import scipy
from numpy.polynomial import Chebyshev
from propcache import cached_property

from unbend.analysis.arrays import Index, Matrix, Vector, blocks, dot
from unbend.analysis.transformations.families import Family

LIMIT = 5.0
# Half of the 95% point of χ² with one degree of freedom.
CUT = 1.920729410347062
FAMILIAR = (-2, -1, -1 / 2, 0, 1 / 3, 1 / 2, 2)
# Lower than any log-likelihood, and still a number that a search can compare.
NO_LIKELIHOOD = -1e300
LONG, SAMPLE_CUT = 30_000, 12

Curve = Callable[[Any], Any]


@dataclass(frozen=True)
class Peak:
    """An end of the interval is None where the curve never falls to the cut."""

    estimate: float
    conf_low: float | None
    conf_high: float | None
    log_lik: float

    @property
    def interval(self) -> tuple[float, float]:
        return -LIMIT if self.conf_low is None else self.conf_low, LIMIT if self.conf_high is None else self.conf_high

    def holds(self, value: float) -> bool:
        return self.interval[0] <= value <= self.interval[1]

    @property
    def suggested(self) -> float:
        if self.holds(1):
            return 1.0
        inside = [value for value in FAMILIAR if self.holds(value)]
        return float(min(inside, key=lambda value: abs(value - self.estimate))) if inside else round(self.estimate, 2)


def climb(
    curve: Curve, low: float = -LIMIT, high: float = LIMIT, cut: float = CUT, points: int = 21, interval: bool = True
) -> Peak:
    """The top of a log-likelihood on [low, high], and where it has fallen by `cut`. `curve` takes arrays too."""
    grid = np.linspace(low, high, points)
    values = curve(grid)
    top = int(np.argmax(values))
    near = (grid[max(top - 1, 0)], grid[min(top + 1, points - 1)])
    found = scipy.optimize.minimize_scalar(
        lambda at: -curve(at), bounds=near, method="bounded", options={"xatol": 1e-8}
    )
    # A perfect fit is a spike, which the search only comes near. Its power is then most likely a simple fraction.
    candidates = np.array([found.x, grid[top], Fraction(found.x).limit_denominator(100)], float).clip(low, high)
    heights = curve(candidates)
    best, height = float(candidates[heights.argmax()]), float(heights.max())
    fallen = grid[values < height - cut]

    def crossing(beyond: Vector) -> float | None:
        if not (interval and len(beyond)):
            return None
        try:
            return float(scipy.optimize.brentq(_above, best, beyond[0], (curve, height - cut), xtol=1e-9))
        except ValueError:
            # The curve is rounding error, and did not give the same value twice.
            return None

    return Peak(best, crossing(fallen[fallen < best][::-1]), crossing(fallen[fallen > best]), height)


def _above(at: float, curve: Curve, level: float) -> float:
    """Not a closure: brentq keeps its function in a cycle, and the curve's arrays would stay with it."""
    return curve(at) - level


def summit(curve: Curve, low: float, high: float, degree: int) -> Peak:
    """As `climb`, for a top likely to lie between `low` and `high`.

    There a few exact points mostly fix the curve to rounding error, and spare a search of the rows.
    """
    sizes = Chebyshev.interpolate(curve, degree, [low, high]).coef.astype(float)
    if low < high and np.abs(sizes[-2:]).max() * (high - low) < 1e-7 * abs(sizes[2]):
        peak = climb(_series(sizes, low, high), low, high)
        if (peak.conf_low is not None or low == -LIMIT) and (peak.conf_high is not None or high == LIMIT):
            return peak
    return climb(curve)


def sample_of(rows: int) -> Index:
    """Enough of a long table to tell roughly where a top lies: within `SAMPLE_CUT` of the sample's own."""
    return np.random.default_rng(0).integers(rows, size=LONG // 3)


def _series(sizes: Vector, low: float, high: float) -> Curve:
    """A Chebyshev series as a sum of cosines, several times quicker at one point than numpy's own."""
    orders = np.arange(len(sizes))
    return lambda at: np.cos(np.multiply.outer(np.arccos(2 * (at - low) / (high - low) - 1), orders)) @ sizes


@dataclass(frozen=True, eq=False)
class Profile:
    """`basis` has orthonormal columns: those of the design, after each row was multiplied by its `root_weights`."""

    family: Family
    logs: Vector
    basis: Matrix
    root_weights: Vector | None = None

    def __call__(self, lambdas: Any) -> Any:
        """The log-likelihood of y in its own units."""
        n, flat = len(self.logs), np.atleast_1d(lambdas)
        with np.errstate(all="ignore"):
            family = self.family.at(flat[:, None])
            spread = family.log_unit[:, 0] + np.log(self._squares(family) / n) / 2
            values = self._constant + (flat - 1) * self._total - n * spread
        return np.where(np.isfinite(values), values, NO_LIKELIHOOD).reshape(np.shape(lambdas))[()]

    def sketch(self, lambdas: Vector) -> Vector:
        """For drawing. On a long table it interpolates between 17 exact points.

        Around its top the curve is −n/2 log(1 + (d / width)²), however sharp: it is smooth in asinh(d / width).
        """
        if len(self.logs) <= LONG:
            return self(lambdas)
        top, (low, high) = self.peak.estimate, self.peak.interval
        width = min(max((high - low) / 4 * len(self.logs) ** 0.5, 1e-6), 1)
        stretched = np.arcsinh((lambdas - top) / width)
        curve = Chebyshev.interpolate(
            lambda at: self(top + width * np.sinh(at)), 16, [stretched.min(), stretched.max()]
        )
        return curve(stretched)

    @cached_property
    def peak(self) -> Peak:
        return (
            summit(self, *self._around_top_of_sample(), 8)
            if len(self.logs) > LONG
            else summit(self, *self._around_top(), 24)
        )

    def _around_top(self) -> tuple[float, float]:
        grid = np.linspace(-LIMIT, LIMIT, 21)
        values = self(grid)
        near = grid[values >= values.max() - CUT]
        return max(near[0] - 0.5, -LIMIT), min(near[-1] + 0.5, LIMIT)

    def _around_top_of_sample(self) -> tuple[float, float]:
        chosen = sample_of(len(self.logs))
        # The sample may lack a rare level, and so have a lower rank.
        basis = self.basis[chosen]
        sizes, vectors = np.linalg.eigh(basis.T @ basis)
        basis = basis @ (vectors[:, sizes > 1e-10] / np.sqrt(sizes[sizes > 1e-10]))
        weights = None if self.root_weights is None else self.root_weights[chosen]
        return climb(Profile(self.family, self.logs[chosen], basis, weights), cut=SAMPLE_CUT).interval

    @cached_property
    def _total(self) -> float:
        return float(self.logs.sum())

    @cached_property
    def _constant(self) -> float:
        from_weights = 0.0 if self.root_weights is None else np.log(self.root_weights).sum()
        return from_weights - len(self.logs) / 2 * (np.log(2 * np.pi) + 1)

    def _squares(self, family: Family) -> Vector:
        """The residual sum of squares at each λ."""

        def values(part: slice) -> Vector:
            z = family.from_logs(self.logs[part])
            return z if self.root_weights is None else z * self.root_weights[part]

        parts = list(blocks(len(self.logs), len(family.lambda_)))
        total, projected = np.zeros(len(family.lambda_)), np.zeros((len(family.lambda_), self.basis.shape[1]))
        for part in parts:
            z = values(part)
            total += dot(z, z)
            projected += z @ self.basis[part]
        squares = total - dot(projected, projected)
        # The subtraction saves a second pass, but a close fit leaves it too few digits.
        if len(self.logs) <= LONG or (squares < 1e-5 * total).any():
            residuals = ((values(part) if len(parts) > 1 else z) - projected @ self.basis[part].T for part in parts)
            squares = np.sum([dot(each, each) for each in residuals], axis=0)
        return np.maximum(squares, 1e-30 * total)
