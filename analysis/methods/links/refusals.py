"""What a family cannot take, and the models that could."""

from dataclasses import replace

import numpy as np

from unbend.analysis.arrays import Mask, Vector
from unbend.analysis.domains import NOT_NEGATIVE, POSITIVE, Domain
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import Call, Name, call
from unbend.analysis.methods.problem import Problem
from unbend.analysis.words import count, row_list

SHARE = Domain("values from 0 to 1", lambda y: (y < 0) | (y > 1))
DOMAINS = {
    "gamma": POSITIVE,
    "poisson": NOT_NEGATIVE,
    "negbin": NOT_NEGATIVE,
    "binomial": SHARE,
    "quasibinomial": SHARE,
}


def using(problem: Problem, family: str, link: str) -> str:
    """The same terms and weights with another family, on the response in its own units if that was transformed."""
    spec, response = problem.spec, problem.response
    weights = (("weights", spec.weights),) if spec.weights else ()
    left = spec.response if response.is_linear and not response.family else response.outcome.node
    return str(replace(spec, response=left, method=Call(family, (Name(link),), weights)))


def check_response(problem: Problem, family: str, link: str, w: Vector) -> None:
    spec, y, numbers = problem.spec, problem.z, problem.rows.numbers
    # Smearing has no way to carry weights through both a link and a transformation.
    if problem.response.family or (problem.weighting and not problem.response.is_linear):
        raise UnbendError(
            f"A link takes the place of `{spec.response}`. Use one or the other.",
            span=spec.response.span,
            ways_out=(using(problem, family, link), problem.without_method()),
        )
    fault = DOMAINS[family].fault(y, numbers, spec.response, f"`{family}`") if family in DOMAINS else None
    if not fault and family in ("poisson", "negbin") and (odd := _fractional(y)).any():
        has = f"{count(int(odd.sum()), 'fraction')} ({row_list(numbers[odd])})"
        fault = f"`{spec.response}` has {has}, and `{family}` needs counts."
    if not fault and family == "binomial" and y[y < 1].any() and (odd := _fractional(y * w) | _fractional(w)).any():
        fault = (
            f"`{spec.response}` is a share that is not a whole number of trials in {row_list(numbers[odd])}, and "
            "`binomial` needs 0 or 1, or the number of trials as `weights=`."
        )
    if not fault and link == "log" and y.max() <= 0:
        fault = f"`{spec.response}` is never positive, and a log link makes every mean positive."
    if fault:
        ways = alternatives(problem)
        advice = f"Try `{ways[0]}`, or filter those rows out."
        raise UnbendError(f"{fault} {advice}", span=spec.response.span, ways_out=ways)


def alternatives(problem: Problem) -> tuple[str, ...]:
    """Models that suit the values of the response, best first."""
    spec, y = problem.spec, problem.z if problem.response.is_linear else problem.y
    whole, outcome = not _fractional(y).any(), problem.response.outcome.node
    if y.min() < 0:
        return tuple(str(replace(spec, response=each, method=None)) for each in (outcome, call("yeojohnson", outcome)))
    if y.max() <= 1:
        links = [("binomial" if whole else "quasibinomial", "logit")]
    else:
        links = [*([("negbin", "log")] * whole), *([("gamma", "log")] * bool(y.min() > 0)), ("gaussian", "log")]
    logged = replace(spec, response=call("log" if problem.y.min() > 0 else "log1p", outcome), method=None)
    ways = (*(using(problem, *each) for each in links), *([] if whole and y.max() <= 1 else [str(logged)]))
    return tuple(way for way in ways if way != str(spec))


def _fractional(values: Vector) -> Mask:
    """A share that was saved to a few digits still counts."""
    return np.abs(values - np.round(values)) > 1e-3 * np.minimum(np.abs(values), 1)
