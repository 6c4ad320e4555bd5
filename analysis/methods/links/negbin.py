"""Counts that vary more than Poisson's. As in MASS::glm.nb, θ and the coefficients are fitted in turn."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import scipy

from unbend.analysis.arrays import Vector, dot
from unbend.analysis.methods.base import Finding, Guide
from unbend.analysis.methods.links.families import Family, NegativeBinomial, Poisson
from unbend.analysis.methods.links.glm import Linked
from unbend.analysis.methods.links.refusals import using
from unbend.analysis.methods.links.scoring import Diverged, Likelihood, Point
from unbend.analysis.profile import CUT
from unbend.analysis.words import figure

LEAST_THETA = 1e-5
# Beyond this many rows the means hardly move with θ, so its profile does not refit them.
_LONG = 5_000


class NegativeBinomialModel(Linked):
    kind = NegativeBinomial
    estimates_dispersion = False

    def _family(self) -> Family:
        return Poisson()

    def _maximise(self, likelihood: Likelihood) -> Point:
        y = self.problem.z
        self._counts, which = np.unique(y, return_inverse=True)
        self._shares = np.bincount(which, self.w)
        # Here the extra variance is a ten-thousandth of Poisson's.
        self._most = 1e4 * max(float(y.mean()), 1)
        point, self.theta = super()._maximise(likelihood), np.inf
        for _ in range(100):
            before, self.theta = self.theta, self._best_theta(point.mean)
            point = self._at(self.theta, point)
            if abs(before / self.theta - 1) < 1e-7 * max(1, self.theta / y.mean()):
                return point
        raise Diverged

    def _at(self, theta: float, near: Point) -> Point:
        return replace(near.of, family=NegativeBinomial(theta=theta)).maximise(near.theta)

    def _best_theta(self, mean: Vector) -> float:
        @cache
        def score(log_theta: float) -> float:
            theta, digamma = np.exp(log_theta), scipy.special.digamma
            rows = (mean - self.problem.z) / (mean + theta) - np.log1p(mean / theta)
            return theta * (self._shares @ (digamma(theta + self._counts) - digamma(theta)) + dot(self.w, rows))

        widest = np.log([LEAST_THETA, self._most])
        near = np.clip(np.log(self.theta) + np.array([-0.1, 0.1]), *widest)
        for low, high in (near, widest):
            if score(low) > 0 > score(high):
                return float(np.exp(scipy.optimize.brentq(score, low, high, xtol=1e-9)))
        return self._most if score(widest[0]) > 0 else LEAST_THETA

    @property
    def parameters(self) -> float:
        return self.rank + 1

    def statistics(self) -> dict[str, Any]:
        return super().statistics() | {"theta": self.theta if self.theta < self._most else None}

    def findings(self) -> list[Finding]:
        message = (
            f"`{self.problem.response.name}` varies no more than Poisson counts do, so θ has no finite estimate. "
            "`poisson` gives the same fit with one parameter fewer."
        )
        plain = Finding("theta_unbounded", message, (using(self.problem, "poisson", self.link),))
        return super().findings() + [plain] * (self.theta == self._most)

    def _profile(self, log_thetas: Vector) -> Vector:
        def log_lik(theta: float) -> float:
            try:
                mean = self.fitted if self.nobs > _LONG else self._at(theta, self.point).mean
            except Diverged:
                mean = self.fitted
            return NegativeBinomial(theta=theta).log_lik(self.problem.z, mean, self.w)

        with np.errstate(all="ignore"):
            return np.array([log_lik(theta) for theta in np.exp(log_thetas)])

    def guide(self) -> Guide:
        top, step = np.log(self.theta), 0.05
        bend = (2 * self.log_lik - self._profile(top + np.array([-step, step])).sum()) / step**2
        reach = 3.5 / np.sqrt(max(bend, 1))
        unbounded = self.theta == self._most
        ends = (top - 11, top) if unbounded else (top - reach, top + reach)
        curve = np.polynomial.Chebyshev.interpolate(self._profile, 6 if reach < 0.3 else 20, ends)
        grid = np.linspace(*ends, 101)
        found = "Here it has no peak, so Poisson will do." if unbounded else f"It peaks at {figure(self.theta, 3)}."
        return Guide(
            "Log-likelihood of θ",
            f"A small θ means far more spread than Poisson's. {found}",
            "θ",
            "Log-likelihood",
            np.exp(grid),
            curve(grid),
            mark=(self.theta, float(self.log_lik)),
            cut=float(self.log_lik - CUT),
            log_x=True,
        )
