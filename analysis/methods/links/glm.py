"""What all families share: the fit, its errors and its limits."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import scipy
from propcache import cached_property

from unbend.analysis.arrays import Index, Matrix, Vector, dot
from unbend.analysis.design import factoring
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import Node
from unbend.analysis.methods import guides
from unbend.analysis.methods.base import Bands, Finding, Guide, Solution
from unbend.analysis.methods.links import findings, refusals
from unbend.analysis.methods.links.families import Family, Gamma, Gaussian, Poisson
from unbend.analysis.methods.links.scoring import Diverged, Likelihood, Point
from unbend.analysis.methods.problem import Problem
from unbend.analysis.rows import Rows
from unbend.analysis.words import listing


class Linked(Solution):
    """`fitted` and `center` are means, in the response's units. The coefficients are on the link's scale."""

    kind: ClassVar[type[Family]]
    estimates_dispersion = True
    has_profile = False
    residual_name = "Quantile residual"
    absent = "There is no F test or adjusted R²: those belong to least squares. R² is the share of deviance explained."

    def __init__(self, problem: Problem, link: str | None = None, *, weights: Node | None = None) -> None:
        super().__init__(problem)
        self.family, self.link = problem.spec.method_name, link or self.kind.links[0]
        if self.link not in self.kind.links:
            raise UnbendError(
                f"`{self.family}` has no link `{link}`. Its links are {listing([f'`{a}`' for a in self.kind.links])}.",
                span=problem.method_span,
                ways_out=(refusals.using(problem, self.family, self.kind.links[0]),),
            )
        self.w = problem.weights
        refusals.check_response(problem, self.family, self.link, self.w)
        self.design = problem.design
        self.names, self.rank = self.design.names, self.design.rank
        try:
            self.point = self._maximise(Likelihood(self._family(), self.link, self.design.basis, problem.z, self.w))
        except Diverged:
            raise UnbendError(
                f"The fit of `{problem.spec.response}` did not converge: with the `{self.link}` link, the best line "
                "runs out of the range that a mean can have. Try another link, or transform the response.",
                ways_out=refusals.alternatives(problem),
            ) from None
        self.fitted, self.deviance = self.point.mean, self.point.deviance
        self.estimates = self.design.to_coefficients @ self.point.theta
        self.root_weights = np.sqrt(self.point.weights)
        self.discrete = self.point.of.family.discrete

    def _family(self) -> Family:
        return self.kind()

    def _maximise(self, likelihood: Likelihood) -> Point:
        point = likelihood.maximise()
        # These links reach a mean of 0 with finite coefficients, and standard errors do not hold on that edge.
        if self.link in ("sqrt", "identity") and (point.mean[likelihood.y == 0] < 1e-7).any():
            raise Diverged
        return point

    @cached_property
    def pearson_ratio(self) -> float:
        return dot(self.point.pearson, self.point.pearson) / self.df_residual if self.df_residual > 0 else np.nan

    @cached_property
    def distribution(self) -> Family:
        return replace(self.point.of.family, dispersion=self.pearson_ratio if self.estimates_dispersion else 1.0)

    @cached_property
    def _factored(self) -> tuple[Matrix, Matrix]:
        """The weighted basis, and a root of the covariance of `theta`."""
        roots = np.sqrt(np.maximum(self.point.weights, 1e-30 * self.point.weights.max()))
        q, r = factoring.qr(self.design.basis * roots[:, None])
        return q, np.linalg.inv(r) * np.sqrt(self.distribution.dispersion)

    @cached_property
    def basis(self) -> Matrix:  # type: ignore[override]
        return self._factored[0]

    @cached_property
    def covariance(self) -> Matrix:  # type: ignore[override]
        root = self.design.to_coefficients @ self._factored[1]
        return root @ root.T

    def _predictor(self, rows: Rows) -> tuple[Vector, Vector]:
        """On the link's scale, with its standard error."""
        at = self.design.basis_at(rows)
        return at @ self.point.theta, np.linalg.norm(at @ self._factored[1], axis=1)

    def _mean(self, eta: Vector) -> Vector:
        mean = self.point.of.mean(eta)[0]
        return np.where((eta if self.link == "sqrt" else mean) >= self.kind.ends[0], mean, np.nan)

    def _ends(self, eta: Vector, reach: Vector) -> tuple[Vector, Vector]:
        """The means at `eta` ± `reach`. An end stops at the edge of the range, or at the inverse link's pole."""
        low, high = eta - reach, eta + reach
        if self.link == "inverse":
            low, high = np.where(eta > 0, np.maximum(low, 0), low), np.where(eta < 0, np.minimum(high, -1e-300), high)
            low, high = high, low
        elif self.link in ("sqrt", "identity"):
            low = np.maximum(low, self.kind.ends[0])
        gap = self._mean(eta) * 0
        return self._mean(low) + gap, self._mean(high) + gap

    def center(self, rows: Rows) -> Vector:
        with np.errstate(all="ignore"):
            return self._mean(self.design.basis_at(rows) @ self.point.theta)

    def linear(self, rows: Rows) -> tuple[Vector, Vector]:
        eta, error = self._predictor(rows)
        return self._mean(eta), error * np.abs(self.point.of.mean(eta)[1])

    def median(self, center: Vector) -> Vector:
        """For a row of typical weight."""
        with np.errstate(all="ignore"):
            return self.distribution.quantile(0.5, center, np.quantile(self.w, 0.5, method="lower"))

    def bands(self, rows: Rows) -> Bands:
        with np.errstate(all="ignore"):
            eta, error = self._predictor(rows)
            confidence = self._ends(eta, self.critical * error)
            return Bands(self._mean(eta), *confidence, *self._prediction(eta, error, self._weights_at(rows)))

    def _weights_at(self, rows: Rows) -> Any:
        return 1.0 if self.discrete else self.noise_at(rows) ** -2.0

    def _prediction(self, eta: Vector, error: Vector, w: Any) -> tuple[Vector, Vector]:
        """The distribution's own limits, about a mean moved out so far that the two variances add."""
        mean, slope = self.point.of.mean(eta)
        noise = np.sqrt(self.distribution.dispersion * self.point.of.model.variance(mean) / w) / np.abs(slope)
        # Student's t allows for a spread that was itself estimated.
        critical = scipy.special.stdtrit(self.df_residual, 0.975) if self.parameters > self.rank else self.critical
        low, high = self._ends(eta, critical * (np.hypot(noise, error) - noise))
        tail = scipy.special.ndtr(-critical)
        return self.distribution.quantile(tail, low, w), self.distribution.quantile(1 - tail, high, w)

    def moved(self, center: Vector, which: Index) -> Vector:
        y, fitted = self.problem.z[which], self.fitted[which]
        with np.errstate(all="ignore"):
            moved = self.distribution.moved(y, fitted, center, self.w[which], self.residuals[which])
        return np.where(np.isclose(center, fitted, rtol=1e-9, atol=0), y, moved)

    @property
    def df_tests(self) -> float:
        return self.df_residual if self.estimates_dispersion else np.inf

    @cached_property
    def residuals(self) -> Vector:
        with np.errstate(all="ignore"):
            return np.nan_to_num(self.distribution.residuals(self.problem.z, self.fitted, self.w))

    @cached_property
    def perfect(self) -> bool:
        """A count has its variance even where the fit is exact."""
        return self.estimates_dispersion and super().perfect

    @cached_property
    def sigma(self) -> float:
        """Of quantile residuals."""
        return 1.0

    @cached_property
    def cooks(self) -> Vector:
        """From Pearson's residuals, as in R, so that no random draw decides a row's influence."""
        with np.errstate(all="ignore"):
            return (self.point.pearson / self.room) ** 2 * self.leverage / (self.distribution.dispersion * self.rank)

    @cached_property
    def log_lik(self) -> float:
        if self.perfect or not (self.deviance or self.discrete):
            return np.nan
        return self.distribution.log_lik(self.problem.z, self.fitted, self.w, self.deviance)

    @property
    def parameters(self) -> float:
        return self.rank + self.estimates_dispersion

    @cached_property
    def null_deviance(self) -> float:
        of = self.point.of
        return of.null_deviance if self.problem.spec.intercept else of.deviance(of.mean(np.zeros(self.nobs))[0])

    @cached_property
    def r_squared(self) -> float:
        return 1 - np.divide(self.deviance, self.null_deviance)

    def statistics(self) -> dict[str, Any]:
        dispersion = self.distribution.dispersion
        sigma = np.sqrt(dispersion) if self.kind is Gaussian else None
        return {"sigma": sigma, "dispersion": dispersion, "null_deviance": self.null_deviance}

    def findings(self) -> list[Finding]:
        return [*findings.separation(self), *findings.overdispersion(self)]

    def guide(self) -> Guide:
        return guides.calibration(self)


class GaussianModel(Linked):
    kind = Gaussian

    def _maximise(self, likelihood: Likelihood) -> Point:
        """Where a group's average is 0 or less, a log link chases it until those rows have no weight left."""
        point = likelihood.maximise()
        sizes = np.linalg.eigvalsh(point.information)
        if sizes[0] <= 1e-14 * sizes[-1] or np.abs(point.mean).max() < 1e-100 * np.abs(likelihood.y).max():
            raise Diverged
        return point


class GammaModel(Linked):
    kind = Gamma


class PoissonModel(Linked):
    kind = Poisson
    estimates_dispersion = False
