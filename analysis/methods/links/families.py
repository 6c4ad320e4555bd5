"""How a response scatters around its mean. statsmodels has the links, variances and deviances; the rest is here."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import scipy

from unbend.analysis.arrays import Vector, dot
from unbend.analysis.methods.base import normal_log_lik

LINKS = {
    "identity": "Identity",
    "log": "Log",
    "inverse": "InversePower",
    "sqrt": "Sqrt",
    "logit": "Logit",
    "probit": "Probit",
    "cloglog": "CLogLog",
}


@dataclass(frozen=True)
class Family:
    """`links` starts with the default. A mean lies between `ends`. `w` is a row's prior weight."""

    dispersion: float = 1.0

    links: ClassVar[tuple[str, ...]]
    ends: ClassVar[tuple[float, float]] = (0.0, np.inf)
    discrete: ClassVar[bool] = False
    statsmodels_name: ClassVar[str]

    def model(self, link: str, **options: float) -> Any:
        from statsmodels.genmod import families

        made = getattr(families.links, LINKS[link])()
        return getattr(families, self.statsmodels_name)(made, check_link=False, **options)

    def start(self, y: Vector, w: Any) -> Vector:
        """Means near y that every link can take."""
        return np.where(y > 0, y, np.abs(y).mean() / 10)

    def cdf(self, y: Vector, mean: Vector, w: Any) -> Vector:
        raise NotImplementedError

    def quantile(self, p: Any, mean: Vector, w: Any) -> Vector:
        raise NotImplementedError

    def log_lik(self, y: Vector, mean: Vector, w: Vector, deviance: float) -> float:
        raise NotImplementedError

    def chance(self, y: Vector, mean: Vector, w: Any) -> Vector:
        """Of a value below y: uniform, if the model is right."""
        return self.cdf(y, mean, w)

    def residuals(self, y: Vector, mean: Vector, w: Any) -> Vector:
        """Dunn and Smyth's quantile residuals. They stop near ±8, where a probability runs out of digits."""
        return scipy.special.ndtri(np.clip(self.chance(y, mean, w), 1e-15, 1 - 1e-15))

    def moved(self, y: Vector, mean: Vector, new: Vector, w: Any, residuals: Vector) -> Vector:
        return y * (new / mean)


class Gaussian(Family):
    links = ("identity", "log", "inverse")
    ends = (-np.inf, np.inf)
    statsmodels_name = "Gaussian"

    def quantile(self, p: Any, mean: Vector, w: Any) -> Vector:
        return mean + scipy.special.ndtri(p) * np.sqrt(self.dispersion / w)

    def log_lik(self, y: Vector, mean: Vector, w: Vector, deviance: float) -> float:
        return np.log(w).sum() / 2 + normal_log_lik(deviance, len(y))

    def residuals(self, y: Vector, mean: Vector, w: Any) -> Vector:
        return (y - mean) * np.sqrt(w / self.dispersion)

    def moved(self, y: Vector, mean: Vector, new: Vector, w: Any, residuals: Vector) -> Vector:
        return y + (new - mean)


class Gamma(Family):
    links = ("log", "inverse", "identity")
    statsmodels_name = "Gamma"

    def cdf(self, y: Vector, mean: Vector, w: Any) -> Vector:
        return scipy.special.gammainc(w / self.dispersion, y / mean * w / self.dispersion)

    def quantile(self, p: Any, mean: Vector, w: Any) -> Vector:
        return mean * (scipy.special.gammaincinv(w / self.dispersion, p) * self.dispersion / w)

    def log_lik(self, y: Vector, mean: Vector, w: Vector, deviance: float) -> float:
        """At the shape that maximises it. A row's shape is its weight times the common one."""
        sizes, counts = np.unique(w, return_counts=True)

        def at(log_shape: float) -> float:
            shapes = sizes * np.exp(log_shape)
            exact = shapes * (np.log(shapes) - 1) - scipy.special.gammaln(shapes)
            # Stirling's series, where the exact terms would cancel.
            terms = np.where(shapes < 1e4, exact, np.log(shapes / (2 * np.pi)) / 2 - 1 / (12 * shapes))
            return counts @ terms - np.exp(log_shape) * deviance / 2

        # The shape lies between n / deviance and twice that.
        low = np.log(len(y) / deviance)
        found = scipy.optimize.minimize_scalar(lambda t: -at(t), bounds=(low - 0.1, low + 1), options={"xatol": 1e-8})
        return -found.fun - np.log(y).sum()


class Counts(Family):
    """Whole numbers. As in R, a weight repeats a row and leaves its distribution as it is."""

    links: ClassVar[tuple[str, ...]] = ("log", "sqrt", "identity")
    discrete = True

    def start(self, y: Vector, w: Any) -> Vector:
        return y + 0.1

    def variance(self, mean: Vector, w: Any) -> Vector:
        raise NotImplementedError

    def chance(self, y: Vector, mean: Vector, w: Any) -> Vector:
        below = np.where(y > 0, self.cdf(np.maximum(y - 1, 0), mean, w), 0)
        return between(below, self.cdf(y, mean, w))

    def quantile(self, p: Any, mean: Vector, w: Any) -> Vector:
        """By bisection between Cantelli's bounds. Past 2⁵³ whole numbers run out, and there is no answer."""
        spread = np.sqrt(self.variance(mean, w))
        low = np.maximum(np.floor(mean - spread * np.sqrt((1 - p) / p)), 0) - 1
        high = np.ceil(mean + spread * np.sqrt(p / (1 - p)))
        high = np.where(high < 2**53, high, np.nan)
        while (high - low > 1).any():
            middle = np.ceil((low + high) / 2)
            enough = self.cdf(middle, mean, w) >= p
            low, high = np.where(enough, low, middle), np.where(enough, middle, high)
        return high


class Poisson(Counts):
    statsmodels_name = "Poisson"

    def variance(self, mean: Vector, w: Any) -> Vector:
        return mean

    def cdf(self, y: Vector, mean: Vector, w: Any) -> Vector:
        return scipy.special.pdtr(y, mean)

    def log_lik(self, y: Vector, mean: Vector, w: Vector, deviance: float) -> float:
        return dot(w, scipy.special.xlogy(y, mean) - mean - scipy.special.gammaln(y + 1))


@dataclass(frozen=True)
class NegativeBinomial(Counts):
    """The variance is mean + mean²/θ."""

    theta: float = 1.0

    statsmodels_name = "NegativeBinomial"

    def model(self, link: str, **options: float) -> Any:
        return super().model(link, alpha=1 / self.theta)

    def variance(self, mean: Vector, w: Any) -> Vector:
        return mean + mean**2 / self.theta

    def cdf(self, y: Vector, mean: Vector, w: Any) -> Vector:
        return scipy.special.betainc(self.theta, y + 1, self.theta / (self.theta + mean))

    def log_lik(self, y: Vector, mean: Vector, w: Vector, deviance: float = np.nan) -> float:
        theta, (which, counts) = self.theta, pd.factorize(y, use_na_sentinel=False)
        ways = (-scipy.special.betaln(theta, counts + 1) - np.log(theta + counts))[which]
        return dot(w, ways - theta * np.log1p(mean / theta) + scipy.special.xlogy(y, mean / (mean + theta)))


def between(low: Vector, high: Vector) -> Vector:
    """A seeded draw from each interval, so that a model's residuals are the same every time.

    The seed is an unlikely one: data that were simulated from the same stream would show a false pattern.
    """
    return low + np.random.default_rng(1996_236_244).random(len(low)) * (high - low)
