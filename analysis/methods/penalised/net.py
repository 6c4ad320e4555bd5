"""The elastic net, and its two ends."""

from dataclasses import replace

import numpy as np
from propcache import cached_property

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import Node
from unbend.analysis.methods.base import Finding, Guide, Path, Solution
from unbend.analysis.methods.ols import with_offset
from unbend.analysis.methods.penalised.shrinking import Moments
from unbend.analysis.methods.penalised.validation import cross_validate
from unbend.analysis.methods.problem import Problem
from unbend.analysis.rows import Rows
from unbend.analysis.words import figure


class ElasticNet(Solution):
    """`alpha` is the lasso's share of the penalty. With no `lambda_`, it is the one that cross-validates best."""

    penalty: float
    covariance = basis = None
    absent = (
        "The penalty pulls the coefficients towards 0 on purpose, so standard errors, p-values, intervals and AIC "
        "would mislead. Judge the model by its cross-validated error."
    )

    def __init__(
        self, problem: Problem, lambda_: float | None = None, alpha: float = 0.5, *, weights: Node | None = None
    ) -> None:
        super().__init__(problem)
        _check(problem, lambda_, alpha)
        self.alpha, self.design, self._first = alpha, problem.design, int(problem.spec.intercept)
        self.names = self.design.names
        self.root_weights = problem.root_weights
        self._key = (
            problem.design_key,
            problem.spec.weights,
            problem.response.outcome.node,
            repr(problem.response.chain),
        )
        self._x, self._x_means = problem.rows.memo(("centred", problem.design_key), self._centred)
        self._z_mean = problem.z.mean() * self._first
        self._moments = problem.rows.memo(
            ("moments", self._key), lambda: Moments.of(*self._columns(), problem.spec.intercept)
        )
        if not self._moments.varies.any():
            raise UnbendError(
                f"`{problem.spec.method_name}` shrinks the predictors' coefficients, and this model has no predictor "
                "that varies. Add one, or use least squares.",
                ways_out=(problem.without_method(),),
            )
        self.penalty = self.path.best if lambda_ is None else lambda_
        # A few steps down from where the first predictor enters are quicker than one leap.
        steps = self._moments.entry * 0.25 ** np.arange(8)
        slopes = self._moments.slopes(np.append(steps[steps > self.penalty], self.penalty), alpha)[-1:]
        constant, *rest = self._moments.coefficients(slopes)[0]
        self._constant, self._slopes = constant + self._z_mean, np.array(rest)
        self.rank = self._first + self._moments.freedom(slopes[0], self.penalty, alpha)
        self.fitted = self._constant + self._x @ self._slopes
        intercept = [self._constant - self._x_means @ self._slopes] * self._first
        self.estimates = with_offset(np.append(intercept, self._slopes), problem)

    def _matrix(self, rows: Rows) -> Matrix:
        """Aliased columns too: a penalty gives each a coefficient."""
        return self.design.matrix(rows)[:, self._first :]

    def _centred(self) -> tuple[Matrix, Vector]:
        """Centred before they are multiplied, so that a column of years keeps its digits."""
        x = self._matrix(self.problem.rows)
        means = np.where(np.ptp(x, axis=0) > 0, x.mean(axis=0), x[0]) * self._first
        return x - means, means

    def _columns(self) -> tuple[Matrix, Vector]:
        return np.column_stack([np.ones(self.nobs), self._x, self.problem.z - self._z_mean]), self.problem.weights

    @cached_property
    def path(self) -> Path:
        def make() -> Path:
            return cross_validate(self._moments, *self._columns(), self.alpha, self.names[self._first :])

        return self.problem.rows.memo(("path", self._key, self.alpha), make)

    def linear(self, rows: Rows) -> tuple[Vector, Vector]:
        return self._constant + (self._matrix(rows) - self._x_means) @ self._slopes, np.full(len(rows), np.nan)

    @cached_property
    def log_lik(self) -> float:
        return np.nan

    def findings(self) -> list[Finding]:
        if self._slopes.any():
            return []
        spec = self.problem.spec
        assert spec.method
        message = f"A penalty of {figure(self.penalty, 3)} removes every predictor, so the model is a flat line."
        keywords = tuple(each for each in spec.method.keywords if each[0] != "lambda")
        validated = str(replace(spec, method=replace(spec.method, args=(), keywords=keywords)))
        return [Finding("all_removed", message, (validated,) * (validated != str(spec)))]

    def guide(self) -> Guide:
        path = self.path
        x, error, se = path.penalties[::-1], path.cv_error[::-1], path.cv_se[::-1]
        here = (self.penalty, float(np.interp(np.log(self.penalty), np.log(x), error))) if self.penalty else None
        return Guide(
            "Cross-validated error",
            f"Aim for the bottom. The error is least at a penalty of {figure(path.best, 3)}, "
            f"and about as good up to {figure(path.one_se, 3)}.",
            "Penalty",
            "Mean squared error",
            x,
            error,
            band=(error - se, error + se),
            mark=here,
            rules={"best": path.best, "1 SE": path.one_se},
            log_x=True,
        )


def lasso(problem: Problem, lambda_: float | None = None, *, weights: Node | None = None) -> ElasticNet:
    return ElasticNet(problem, lambda_, 1.0)


def ridge(problem: Problem, lambda_: float | None = None, *, weights: Node | None = None) -> ElasticNet:
    return ElasticNet(problem, lambda_, 0.0)


def _check(problem: Problem, penalty: float | None, alpha: float) -> None:
    span = problem.method_span
    if penalty is not None and penalty < 0:
        raise UnbendError("The penalty cannot be negative. Leave it out, and cross-validation chooses it.", span=span)
    if not 0 <= alpha <= 1:
        raise UnbendError(f"`alpha` runs from 0 (ridge) to 1 (lasso), so it cannot be {alpha:g}.", span=span)
