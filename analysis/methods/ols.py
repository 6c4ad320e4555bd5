"""Least squares, as a projection onto the design's basis, so that every λ shares one QR."""

from typing import Any

import numpy as np
import scipy
from propcache import cached_property

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import Node
from unbend.analysis.methods import guides
from unbend.analysis.methods.base import Guide, Solution
from unbend.analysis.methods.problem import Problem
from unbend.analysis.rows import Rows


class LeastSquares(Solution):
    basis: Matrix
    takes_many = True

    def __init__(self, problem: Problem, se: str = "classical", weights: Node | None = None) -> None:
        if se.lower() not in ("classical", "hc3"):
            raise UnbendError(f"`se` is `classical` or `hc3`, not `{se}`.")
        if weights is not None and problem.weighting is None:
            raise UnbendError(f"Name the weights, as in `ols(weights={weights})`.", span=weights.span)
        super().__init__(problem)
        self.hc3, self.design = se.lower() == "hc3", problem.design
        self.names, self.rank = self.design.names, self.design.rank
        self.basis, r = problem.weighted_basis
        self.root_weights = problem.root_weights
        self.unweight = np.linalg.inv(r)
        z = problem.z if self.root_weights is None else problem.z * self.root_weights
        self._projected = z @ self.basis
        self.theta = self._projected @ self.unweight.T
        self.fitted = self.theta @ self.design.basis.T

    @cached_property
    def estimates(self) -> Vector:  # type: ignore[override]
        # One round of refinement: rounding error in a large fitted value would otherwise reach a small coefficient.
        theta = self.theta + self.residuals @ self.basis @ self.unweight.T
        return with_offset(self.design.to_coefficients @ theta, self.problem)

    @cached_property
    def covariance(self) -> Matrix:  # type: ignore[override]
        mapping = self.design.to_coefficients @ self.unweight
        return mapping @ self.scatter @ mapping.T

    @cached_property
    def leverage(self) -> Vector:
        return self.design.leverage if self.root_weights is None else np.einsum("ij,ij->i", self.basis, self.basis)

    @cached_property
    def scatter(self) -> Matrix:
        """The covariance of the projection."""
        if not self.hc3:
            return np.eye(self.design.rank) * np.asarray(self.sigma)[..., None] ** 2
        scaled = self.basis.T * (self.residuals / self.room)[..., None, :]
        return scaled @ scaled.swapaxes(-1, -2)

    def center(self, rows: Rows) -> Vector:
        return self.theta @ self.design.basis_at(rows).T

    def linear(self, rows: Rows) -> tuple[Vector, Vector]:
        basis = self.design.basis_at(rows)
        at = basis @ self.unweight
        if self.hc3:
            return self.theta @ basis.T, np.sqrt(((at @ self.scatter) * at).sum(axis=-1))
        # Otherwise the scatter is a multiple of the identity.
        return self.theta @ basis.T, np.sqrt(self.scatter[..., 0, :1]) * np.linalg.norm(at, axis=1)

    def statistics(self) -> dict[str, Any]:
        """With HC3 errors the F test is the Wald test that uses them."""
        first = int(self.problem.spec.intercept)
        df_model, df = self.design.rank - first, self.df_residual
        if df <= 0:
            return {}
        adjusted = 1 - (1 - self.r_squared) * (self.nobs - first) / df
        effects, scatter = self._projected[first:], self.scatter[first:, first:]
        if not df_model or self.perfect or np.isnan(scatter).any():
            return {"adj_r_squared": adjusted}
        statistic = effects @ np.linalg.lstsq(scatter, effects)[0] / df_model
        p_value = scipy.special.fdtrc(df_model, df, statistic)
        return {"adj_r_squared": adjusted, "statistic": statistic, "df_model": df_model, "p_value": p_value}

    def guide(self) -> Guide:
        return guides.influence(self)


def with_offset(estimates: Vector, problem: Problem) -> Vector:
    """The intercept takes up what the response's working scale left out."""
    return estimates + np.eye(1, len(estimates))[0] * problem.response.offset
