"""Fisher scoring on the design's orthonormal basis, where the normal equations lose no digits that matter."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from propcache import cached_property

from unbend.analysis.arrays import Mask, Matrix, Vector, dot, gram
from unbend.analysis.methods.links.families import Family

MAX_STEPS = 200
# The log of the distribution function behind a link, and the log of its density.
_TAILS: dict[str, tuple[Any, Any]] = {
    "logit": (lambda eta: -np.logaddexp(0, -eta), lambda eta: -np.logaddexp(0, -eta) - np.logaddexp(0, eta)),
    "probit": (lambda eta: scipy.special.log_ndtr(eta), lambda eta: -(eta**2 + np.log(2 * np.pi)) / 2),
}


class Diverged(Exception):
    """No coefficients were found that keep every mean in range and maximise the likelihood."""


@dataclass(frozen=True, eq=False)
class Likelihood:
    """`w` are the prior weights."""

    family: Family
    link: str
    basis: Matrix
    y: Vector
    w: Vector

    @cached_property
    def model(self) -> Any:
        return self.family.model(self.link)

    def mean(self, eta: Vector) -> tuple[Vector, Vector]:
        """The mean and its slope. A probability stops just short of 0 and 1, as in R."""
        if self.family.ends[1] == 1:
            eta = np.clip(eta, *self._limits)
        return self.model.link.inverse(eta), self.model.link.inverse_deriv(eta)

    @cached_property
    def _limits(self) -> Vector:
        return self.model.link(np.array([1e-15, 1 - 1e-15]))

    def deviance(self, mean: Any) -> float:
        return max(float(self.model.deviance(self.y, mean, self.w)), 0.0)

    @cached_property
    def average(self) -> float:
        return float(np.average(self.y, weights=self.w))

    @cached_property
    def null_deviance(self) -> float:
        return self.deviance(np.full(len(self.y), self.average))

    def maximise(self, start: Vector | None = None) -> "Point":
        point = Point(self, start) if start is not None else min(self._starts(), key=lambda each: each.deviance)
        if not np.isfinite(point.deviance):
            raise Diverged
        for _ in range(MAX_STEPS):
            step = _solve(point.information, point.score)
            # The squared length of the step in standard errors, times the dispersion.
            gain, dispersion = step @ point.score, point.deviance / len(self.y)
            if gain <= 1e-14 * dispersion or np.abs(step).max() <= 1e-13 * np.abs(point.theta).max():
                return point
            if gain < 1e-8 * self.w.mean() and point.separated.any():
                return point
            for length in 0.5 ** np.arange(40):
                new = Point(self, point.theta + length * step)
                # The slope tells of an overshoot long after the deviance has run out of digits.
                if new.deviance <= point.deviance + 1e-9 * self.null_deviance and new.score @ step > -gain / 2:
                    break
            else:
                break
            point = new
        if gain > 1e-8 * dispersion:
            raise Diverged
        return point

    def _starts(self) -> list["Point"]:
        """R's start, which is close but may leave the range, and a flat one, which is safe."""
        link = self.model.link
        eta = link(self.y if self.link == "identity" else self.family.start(self.y, self.w))
        mean, slope = self.mean(eta)
        weights = self.w * slope**2 / self.model.variance(mean)
        close = _solve(gram(self.basis, weights), (weights * (eta + (self.y - mean) / slope)) @ self.basis)
        return [Point(self, close), Point(self, np.full(len(eta), link(self.average)) @ self.basis)]


class Point:
    """The fit at the coefficients `theta` of the basis. Its deviance is infinite if a mean is out of range."""

    def __init__(self, of: Likelihood, theta: Vector) -> None:
        self.of, self.theta = of, theta
        self.eta = eta = of.basis @ theta
        self.mean, self.slope = of.mean(eta)
        inside = self.mean.min() >= of.family.ends[0] and (of.link != "sqrt" or eta.min() > 0)
        # A probability this near 0 or 1 has few digits left, which matters if the row says the opposite.
        far = of.link in _TAILS and (np.abs(self.mean - 0.5) > 0.5 - 1e-7) & (np.abs(of.y - self.mean) > 1e-6)
        self._far = np.flatnonzero(far)
        deviance = of.deviance(self.mean) + self._tail_correction() if inside else np.inf
        self.deviance = deviance if np.isfinite(deviance) else np.inf

    @cached_property
    def _pull(self) -> Vector:
        pull = self.slope / np.maximum(self.of.model.variance(self.mean), 1e-300)
        if len(self._far):
            (log_cdf, log_pdf), eta = _TAILS[self.of.link], self.eta[self._far]
            pull[self._far] = np.exp(log_pdf(eta) - log_cdf(eta) - log_cdf(-eta))
        return self.of.w * pull

    def _tail_correction(self) -> float:
        """What the deviance of the far rows lacks when it is worked out from their rounded probabilities."""
        if not len(self._far):
            return 0.0
        log_cdf = _TAILS[self.of.link][0]
        eta, mean, y, w = (each[self._far] for each in (self.eta, self.mean, self.of.y, self.of.w))
        return -2 * float(w @ (y * (log_cdf(eta) - np.log(mean)) + (1 - y) * (log_cdf(-eta) - np.log1p(-mean))))

    @cached_property
    def weights(self) -> Vector:
        return self._pull * self.slope

    @cached_property
    def score(self) -> Vector:
        return (self._pull * (self.of.y - self.mean)) @ self.of.basis

    @cached_property
    def information(self) -> Matrix:
        return gram(self.of.basis, self.weights)

    @cached_property
    def pearson(self) -> Vector:
        return (self.of.y - self.mean) * np.sqrt(self._pull / self.slope, where=self.slope != 0, out=self.mean * 0)

    @cached_property
    def separated(self) -> Mask:
        """The rows fitted at the end of the range, if some coefficient rests on them alone and so has no limit."""
        y, basis = self.of.y, self.of.basis
        edge = np.isin(y, self.of.family.ends) & (np.abs(y - self.mean) < 1e-6)
        # The basis is orthonormal, so a direction that lies wholly in these rows has length 1 there.
        if not edge.any() or dot(basis[edge], basis[edge]).sum() < 0.99:
            return np.zeros(len(y), bool)
        rest = basis[~edge]
        return edge & (len(rest) < basis.shape[1] or np.linalg.svdvals(rest)[-1] < 1e-10)


def _solve(information: Matrix, score: Vector) -> Vector:
    if not np.isfinite(information).all():
        return score * np.nan
    return np.linalg.lstsq(information, score, rcond=1e-15)[0].astype(float)
