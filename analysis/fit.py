"""A fitted model: one shape of result, whatever the method. Each part is computed when first asked for."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy
from propcache import cached_property

from unbend.analysis import diagnostics, prediction
from unbend.analysis.arrays import Vector, dot, plain, records
from unbend.analysis.checks import Check, run_checks
from unbend.analysis.errors import UnbendError
from unbend.analysis.features import Feature
from unbend.analysis.findings import findings
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Node
from unbend.analysis.methods.base import Finding, Solution
from unbend.analysis.profile import Peak, Profile
from unbend.analysis.reading import read
from unbend.analysis.response import Response
from unbend.analysis.rows import Rows, as_dates
from unbend.analysis.selection import Selection
from unbend.analysis.solving import profile_of, solve


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """`selection` says which rows of the table were used; a fit inside cross-validation has none."""

    solution: Solution
    selection: Selection | None = None

    def __repr__(self) -> str:
        return f"<Fit {self.spec}, {len(self.y):,} rows>"

    @property
    def spec(self) -> Spec:
        return self.solution.problem.spec

    @property
    def rows(self) -> Rows:
        return self.solution.problem.rows

    @property
    def response(self) -> Response:
        return self.solution.problem.response

    @property
    def y(self) -> Vector:
        """The outcome in its own units."""
        return self.solution.problem.y

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        return self.spec.predictors(self.rows.names)

    @property
    def variables(self) -> dict[Node, Feature]:
        """Each factor of a term, with what it learnt. A curve has none."""
        return {} if self.spec.is_curve else self.solution.problem.design.variables

    def at(self, lambda_: float | Vector) -> "Fit":
        """The same model at another λ. Given many, each result gains a first axis: see `Solution.takes_many`."""
        response = self.response.at(lambda_[:, None] if isinstance(lambda_, np.ndarray) else lambda_)
        return replace(self, solution=solve(replace(self.solution.problem, response=response)))

    @cached_property
    def profile(self) -> Profile | None:
        """Of λ, if the response has one."""
        return profile_of(self.solution.problem)

    @property
    def peak(self) -> Peak | None:
        return self.profile.peak if self.profile else None

    @cached_property
    def fitted_original(self) -> Vector:
        return self.response.inverse(self.solution.fitted)

    @cached_property
    def rmse_original(self) -> Any:
        errors = self.y - self.fitted_original
        with np.errstate(all="ignore"):
            return np.sqrt(dot(errors, errors) / len(self.y))

    @cached_property
    def log_lik_original(self) -> Any:
        return np.squeeze(self.solution.log_lik + self.response.log_jacobian(self.y))[()]

    @property
    def parameters(self) -> float:
        """With each λ that was chosen to make this model fit."""
        return self.solution.parameters + self.response.estimates_lambda + len(self.solution.problem.tuned)

    @property
    def aic_original(self) -> Any:
        return 2 * self.parameters - 2 * self.log_lik_original

    @cached_property
    def summary(self) -> dict[str, Any]:
        solution, n = self.solution, len(self.y)
        with np.errstate(all="ignore"):
            common = {
                "nobs": n,
                "df_residual": solution.df_residual,
                "r_squared": solution.r_squared,
                **dict.fromkeys(("adj_r_squared", "statistic", "df_model", "p_value", "auc")),
                "sigma": solution.sigma,
                "log_lik": solution.log_lik,
                "aic": 2 * solution.parameters - 2 * solution.log_lik,
                "bic": np.log(n) * solution.parameters - 2 * solution.log_lik,
                "deviance": solution.deviance,
                "rmse_original": self.rmse_original,
                "aic_original": self.aic_original,
                "bic_original": np.log(n) * self.parameters - 2 * self.log_lik_original,
            }
            return plain(common | solution.statistics())

    @cached_property
    def coefficients(self) -> list[dict[str, Any]]:
        solution = self.solution
        with np.errstate(all="ignore"):
            estimate = solution.estimates
            error = estimate * np.nan if solution.covariance is None else np.sqrt(solution.covariance.diagonal())
            statistic = estimate / (np.nan if solution.perfect else error)
            low, high = estimate - solution.critical * error, estimate + solution.critical * error
        return records(
            term=solution.names,
            estimate=estimate,
            std_error=error,
            statistic=statistic,
            p_value=2 * scipy.special.stdtr(solution.df_tests, -np.abs(statistic)),
            conf_low=low,
            conf_high=high,
        )

    @cached_property
    def steps(self) -> list[dict[str, Any]]:
        """What each step learnt. Every row has `step`, `term` and `lambda`."""
        learnt = {
            each.node: facts
            for feature in self.variables.values()
            for each in feature.walk()
            if each.step and (facts := each.step.learnt())
        }
        return [
            plain({"step": getattr(node, "function", ""), "term": str(node), "lambda": None} | facts)
            for node, facts in learnt.items()
        ]

    @cached_property
    def tests(self) -> dict[str, diagnostics.Test]:
        return {
            "breusch_pagan": diagnostics.breusch_pagan(self.solution),
            "shapiro_wilk": diagnostics.shapiro_wilk(self.solution),
        }

    @cached_property
    def vif(self) -> list[dict[str, Any]]:
        return plain(diagnostics.vif(self.solution))

    @cached_property
    def checks(self) -> list[Check]:
        return run_checks(self.solution, *self.tests.values())

    @cached_property
    def findings(self) -> list[Finding]:
        with np.errstate(all="ignore"):
            return findings(self)

    def points(self) -> dict[str, Any]:
        """A column for each measure of a row, on the scale that was fitted."""
        solution = self.solution
        return {
            "row": self.rows.numbers,
            "fitted": solution.fitted + self.response.offset,
            "resid": solution.errors,
            "hat": solution.leverage,
            "std_resid": solution.standardised,
            "cooks_d": solution.cooks,
        }

    def predict(self, new: Any) -> pd.DataFrame:
        """In the response's own units, at 95%. `new` is a DataFrame, a dict of columns, or anything `read` takes."""
        new = pd.DataFrame(new) if isinstance(new, dict) else new
        frame = read(new).frame
        dates = [name for name in self.predictors if name in frame and self.rows.is_date(name)]
        frame = frame.assign(**{name: as_dates(frame[name]) for name in dates})
        rows = Rows(frame)
        if unread := next(filter(rows.is_text, dates), None):
            raise UnbendError(f"`{unread}` holds dates, and some new values are not. Write them as 2024-03-31.")
        result = prediction.predict(self.solution, rows)
        return result.set_axis(new.index) if isinstance(new, pd.DataFrame) and len(new) == len(result) else result

    def to_dict(self, points: bool = True) -> dict[str, Any]:
        peak = self.peak
        result = {
            "model": str(self.spec),
            "summary": self.summary,
            "coefficients": self.coefficients,
            "lambda": peak and vars(peak) | {"suggested": peak.suggested},
            "steps": self.steps,
            "tests": {name: vars(test) for name, test in self.tests.items()},
            "vif": self.vif,
            "checks": [vars(check) for check in self.checks],
            "findings": [vars(finding) for finding in self.findings],
        }
        return plain(result) | ({"points": records(**self.points())} if points else {})
