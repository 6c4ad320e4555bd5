"""A fitted curve. Its errors are those of the linear model that touches it at the estimates."""

from dataclasses import replace

import numpy as np
from propcache import cached_property

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import Name, Node, call
from unbend.analysis.methods.base import Finding, Guide, Solution
from unbend.analysis.methods.curves import profiling, starting
from unbend.analysis.methods.curves.named import CURVES
from unbend.analysis.methods.problem import Problem
from unbend.analysis.rows import Rows
from unbend.analysis.words import listing


class Curve(Solution):
    formula: Node
    has_profile = False
    absent = (
        "A curve has no F test or adjusted R², which compare a linear model with a flat line. "
        "Its standard errors and intervals are approximate."
    )

    def __init__(
        self, problem: Problem, name_: str | None = None, /, *, weights: Node | None = None, **start: float
    ) -> None:
        super().__init__(problem)
        self._origin: float | None = None
        if name_ and not start:
            self.attempt, self._origin = starting.fit_named(problem, name_)
        elif start and not name_:
            self.attempt = starting.fit_typed(problem, np.array(list(start.values())))
        else:
            spec = problem.spec
            raise UnbendError(
                f"`curve` takes either a name ({listing(list(CURVES), len(CURVES))}) or a starting value for each "
                "parameter of a formula, as in `y ~ a * x^b using curve(a=1, b=1)`.",
                span=problem.method_span,
                ways_out=(str(replace(spec, method=call("curve", Name(name_ or "exponential")))),),
            )
        surface = self.attempt.surface
        self._formula, self.formula = surface.formula, surface.formula.node
        self.names, self.estimates = list(surface.formula.parameters), self.attempt.at
        self.rank, self.basis = len(self.names), self.attempt.factored[0]
        self.root_weights = problem.root_weights
        self.fitted = np.broadcast_to(self._formula.value(self.estimates, surface.columns), self.nobs)

    @cached_property
    def _root(self) -> Matrix:
        """Of the covariance."""
        _, r, scales = self.attempt.factored
        return np.linalg.inv(r) * self.sigma / scales[:, None]

    @cached_property
    def covariance(self) -> Matrix:  # type: ignore[override]
        return self._root @ self._root.T

    def linear(self, rows: Rows) -> tuple[Vector, Vector]:
        """The delta method."""
        with np.errstate(all="ignore"):
            value, jacobian = self._formula.linearised(self.estimates, self._formula.columns(rows), len(rows))
            center = np.where(np.isfinite(value), value, np.nan)
            return center, np.linalg.norm(jacobian @ self._root, axis=1) + center * 0

    def findings(self) -> list[Finding]:
        if self._origin is None:
            return []
        message = (
            f"`{self.problem.spec.right}` lies so far from 0 that a parameter would be too large or small to write "
            f"down, so the curve is given as `{self.formula}`. The fit is the same."
        )
        return [Finding("curve_recentred", message)]

    def guide(self) -> Guide:
        with np.errstate(all="ignore"):
            return profiling.guide(self)
