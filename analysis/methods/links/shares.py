"""The families of a response from 0 to 1."""

from typing import Any

import numpy as np
import scipy

from unbend.analysis.arrays import Vector, dot
from unbend.analysis.methods.links.families import Counts, Family, between


class Shares(Family):
    links = ("logit", "probit", "cloglog")
    ends = (0.0, 1.0)
    statsmodels_name = "Binomial"

    def start(self, y: Vector, w: Any) -> Vector:
        return (w * y + 0.5) / (w + 1)

    def moved(self, y: Vector, mean: Vector, new: Vector, w: Any, residuals: Vector) -> Vector:
        """Each row keeps its place in its own distribution."""
        return self.quantile(scipy.special.ndtr(residuals), new, w)


class Bernoulli(Shares):
    """Yes or no. A weight repeats a row."""

    discrete = True

    def chance(self, y: Vector, mean: Vector, w: Any) -> Vector:
        return between(y * (1 - mean), 1 - (1 - y) * mean)

    def quantile(self, p: Any, mean: Vector, w: Any) -> Vector:
        return np.heaviside(p - (1 - mean), 0)

    def log_lik(self, y: Vector, mean: Vector, w: Vector, deviance: float) -> float:
        return -deviance / 2


class Binomial(Shares):
    """The share of `w` trials that succeeded."""

    discrete = True

    def chance(self, y: Vector, mean: Vector, w: Any) -> Vector:
        return _Successes().chance(np.round(y * w), mean * w, w)

    def quantile(self, p: Any, mean: Vector, w: Any) -> Vector:
        return np.minimum(_Successes().quantile(p, mean * w, w) / w, 1)

    def log_lik(self, y: Vector, mean: Vector, w: Vector, deviance: float) -> float:
        ways = -scipy.special.betaln(w * y + 1, w * (1 - y) + 1) - np.log1p(w)
        return ways.sum() + dot(w, scipy.special.xlogy(y, mean) + scipy.special.xlog1py(1 - y, -mean))


class _Successes(Counts):
    def variance(self, mean: Vector, w: Any) -> Vector:
        return mean * (1 - mean / w)

    def cdf(self, y: Vector, mean: Vector, w: Any) -> Vector:
        return np.where(y >= w, 1, scipy.special.betainc(w - y, y + 1, 1 - mean / w))


class Beta(Shares):
    """A quasi-binomial model gives only a mean and a variance. This is the beta distribution that has them."""

    def _shapes(self, mean: Vector, w: Any) -> tuple[Vector, Vector]:
        precision = np.maximum(w / self.dispersion - 1, 0.01)
        return mean * precision, (1 - mean) * precision

    def chance(self, y: Vector, mean: Vector, w: Any) -> Vector:
        """An exact 0 or 1 is read as rounded: anywhere up to halfway to the nearest other value."""
        a, b = self._shapes(mean, w)
        low, high = y[y > 0].min() / 2, (1 + y[y < 1].max()) / 2
        at = scipy.special.betainc(a, b, np.clip(y, low, high))
        return between(np.where(y == 0, 0, at), np.where(y == 1, 1, at))

    def quantile(self, p: Any, mean: Vector, w: Any) -> Vector:
        return scipy.special.betaincinv(*self._shapes(mean, w), p)
