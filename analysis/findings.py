"""What a user should know about a fit, beyond its numbers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from unbend.analysis.language.terms import OPERATORS
from unbend.analysis.language.tree import Call, Name, Node, call, names
from unbend.analysis.methods.base import Finding
from unbend.analysis.profile import LIMIT
from unbend.analysis.response import ways_past_zero
from unbend.analysis.words import count, figure, listing, row_list

if TYPE_CHECKING:
    from unbend.analysis.fit import Fit


def findings(fit: "Fit") -> list[Finding]:
    failed = [Finding(check.code, check.message) for check in fit.checks if check.state == "bad"]
    return [*fit.solution.findings(), *_rows(fit), *_design(fit), *_response(fit), *_range(fit), *failed]


def _rows(fit: "Fit") -> Iterator[Finding]:
    if (selection := fit.selection) and selection.gaps:
        columns = listing(
            [f"{name} ({gaps:,})" if len(selection.gaps) > 1 else name for name, gaps in selection.gaps.items()]
        )
        lost = selection.incomplete
        yield Finding(
            "rows_dropped", f"{count(len(lost), 'row')} not used because of gaps in {columns}: {row_list(lost)}."
        )
    if fit.solution.perfect:
        cause = "There are as many coefficients as rows, so the fit" if fit.solution.df_residual <= 0 else "The fit"
        yield Finding("perfect_fit", f"{cause} passes through every point. No residuals are left to test it by.")


def _design(fit: "Fit") -> Iterator[Finding]:
    if fit.spec.is_curve:
        return
    if aliased := [
        f"`{name}`" for name, value in zip(fit.solution.names, fit.solution.estimates, strict=True) if np.isnan(value)
    ]:
        one = len(aliased) == 1
        message = (
            f"{listing(aliased)} {'has' if one else 'have'} no coefficient: constant, or made up of earlier terms."
        )
        design = fit.solution.problem.design
        useful = {column.term for column, kept in zip(design.columns, design.kept, strict=True) if kept}
        idle = [term for term in fit.spec.terms if term not in useful]
        yield Finding("aliased", message, (str(fit.spec.without(idle)),) if idle else ())
    for power, learnt in fit.solution.problem.tuned.items():
        if abs(learnt["lambda_"]) > LIMIT - 1e-6:
            message = f"The best power in `{power}` lies at the end of −5 to 5, so the data do not pin it down."
            yield Finding("lambda_unidentified", message, (str(fit.spec.swapped(power, Name(names(power)[0]))),))
    for node in _idle_powers(fit.spec.right):
        message = f"In a model, `{node}` is just `{node.args[0]}`: `^` crosses terms. For a power, write `I({node})`."
        yield Finding("power_ignored", message, (str(fit.spec.swapped(node, call("I", node))),))


def _idle_powers(node: Node) -> Iterator[Call]:
    if isinstance(node, Call) and node.function in OPERATORS:
        base = node.args[0]
        if node.function == "^" and not (isinstance(base, Call) and base.function in OPERATORS):
            yield node
        for each in node.args:
            yield from _idle_powers(each)


def _response(fit: "Fit") -> Iterator[Finding]:
    response, name = fit.response, fit.response.name
    if response.estimates_lambda and fit.peak and None in (fit.peak.conf_low, fit.peak.conf_high):
        plain = str(replace(fit.spec, response=response.outcome.node))
        message = (
            "The data do not pin λ down: its interval reaches the end of −5 to 5. "
            f"`{name}` may vary too little for a power to matter."
        )
        yield Finding("lambda_unidentified", message, (plain,))
    if response.chain and not (inside := response.reachable(fit.solution.fitted)).all():
        rows = row_list(fit.rows.numbers[~inside])
        message = (
            f"No value of `{name}` gives the fitted value of {rows}, so there is no back-transform there. "
            "Try a power nearer the log."
        )
        yield Finding("back_transform_undefined", message)
    if np.isfinite(fit.solution.log_lik) and not np.isfinite(fit.log_lik_original):
        ways = (str(replace(fit.spec, response=each)) for each in ways_past_zero(response.outcome.node, fit.y))
        message = f"`{name}` has zeros, where `{response.node}` gives no likelihood and so no AIC. A shift mends that."
        yield Finding("no_likelihood", message, tuple(ways))


def _range(fit: "Fit") -> Iterator[Finding]:
    """A sound line that starts near zero may dip below it by chance, so it is allowed half a typical error."""
    low, high = float(fit.y.min()), float(fit.y.max())
    if low < 0:
        return
    sound = fit.checks[0].state in ("good", "unknown") and all(check.state != "bad" for check in fit.checks[1:3])
    slack = 1e-9 * high + (fit.rmse_original / 2 if sound and low > 0 and np.isfinite(fit.rmse_original) else 0)
    least, most = np.min(fit.fitted_original), np.max(fit.fitted_original)
    below, above = least < -slack, high <= 1 and 1 + slack < most < np.inf
    if below or above:
        limit = "never negative" if below else "never above 1"
        message = f"The fit reaches {figure(least if below else most, 3)}, but `{fit.response.name}` is {limit}."
        yield Finding("out_of_range", message, _ways_into_range(fit, low, high))


def _ways_into_range(fit: "Fit", low: float, high: float) -> tuple[str, ...]:
    """Transform y, use a link, or fit a curve."""
    outcome, predictors = fit.response.outcome.node, fit.predictors
    if fit.spec.is_curve:
        return ()
    whole = bool((fit.y % 1 == 0).all())
    if high <= 1:
        transform, family, link, curve = (
            "logit" if low > 0 and high < 1 else "",
            "binomial" if whole else "quasibinomial",
            "logit",
            "logistic",
        )
    else:
        family = "gamma" if low > 0 else "negbin" if whole else "gaussian"
        transform, link, curve = "log" if low > 0 else "log1p", "log", "exponential"
    plain = replace(fit.spec, response=outcome, method=None)
    ways = [replace(plain, response=call(transform, outcome))] if transform else []
    ways.append(replace(plain, method=call(family, Name(link))))
    if len(predictors) == 1 and not fit.rows.is_text(predictors[0]) and family != "binomial":
        ways.append(replace(plain, right=Name(predictors[0]), method=call("curve", Name(curve))))
    return tuple(map(str, ways))
