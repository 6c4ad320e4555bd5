"""From a table and a model text to a Fit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.language.spec import Spec, ways_out_of
from unbend.analysis.language.tree import Call, Name
from unbend.analysis.methods.problem import Problem
from unbend.analysis.response import learn_response
from unbend.analysis.rows import Rows
from unbend.analysis.selection import Selection, select
from unbend.analysis.solving import profile_of, solve
from unbend.analysis.table import Table
from unbend.analysis.tuning import tune


def fit_table(table: Table, model: str | Spec, where: str | None = None, exclude: Iterable[int] = ()) -> Fit:
    columns = dict.fromkeys(table.frame)
    spec = Spec.of(model, columns)
    with ways_out_of(spec):
        return fit_selection(spec, select(table, spec.required(columns), where, exclude))


def fit_selection(spec: Spec, selection: Selection) -> Fit:
    return replace(fit_rows(spec, selection.rows), selection=selection)


def fit_rows(spec: Spec, rows: Rows) -> Fit:
    """Learns everything, λ and knots too, from these rows alone. `spec` is resolved, and the rows are complete."""
    with ways_out_of(spec):
        return Fit(solve(_pose(spec, rows)))


def _pose(spec: Spec, rows: Rows) -> Problem:
    _check_sides(spec)
    response, y = learn_response(spec, rows)
    if response.levels and spec.method_name not in ("binomial", "quasibinomial"):
        raise UnbendError(
            f"`{response.name}` is either “{response.levels[0]}” or “{response.levels[1]}”, which needs a logistic "
            "model. Add `using binomial(logit)`.",
            span=spec.response.span,
            ways_out=(str(replace(spec, method=Call("binomial", (Name("logit"),)))),),
        )
    problem = tune(Problem(spec, rows, response, y))
    if response.estimates_lambda:
        if (profile := profile_of(problem)) is None:
            raise UnbendError(
                f"λ cannot be estimated for this model of `{response.name}`: that needs a linear model with more "
                f"rows than coefficients. Give a value, as in `boxcox({response.outcome.node}, 0.5)`.",
                span=spec.response.span,
            )
        problem = replace(problem, response=response.at(profile.peak.estimate))
    size = np.abs(problem.z).max()
    if not 1e-150 < size < 1e152:
        raise UnbendError(
            f"The values of `{spec.response}` are too {'small' if size < 1 else 'large'} to compute with. "
            f"Change the units of `{response.name}`, or use a milder transformation.",
            span=spec.response.span,
        )
    return problem


def _check_sides(spec: Spec) -> None:
    if spec.response in spec.variables:
        raise UnbendError(f"`{spec.response}` is on both sides of `~`. Remove it from the right.", span=spec.right.span)
