"""The powers in `power(x)`, chosen together to make the whole model most likely."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from unbend.analysis import features
from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.design import Design, factoring
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.arguments import bind
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Call, Node, is_call, walk
from unbend.analysis.methods.base import Problem, normal_log_lik
from unbend.analysis.profile import LIMIT, LONG, NO_LIKELIHOOD, SAMPLE_CUT, Curve, Peak, climb, sample_of, summit
from unbend.analysis.rows import Rows
from unbend.analysis.solving import solve
from unbend.analysis.steps.power import BoxTidwell
from unbend.analysis.transformations.families import BoxCox

if TYPE_CHECKING:
    from unbend.analysis.fit import Fit

MAX_POWERS = 12

# From a value for each of some powers, and then for the response's λ if it is estimated with them.
Likelihood = Callable[[Sequence[float]], float]


def powers(spec: Spec) -> dict[Call, float | None]:
    """Each `power()` among the terms, and its λ where the text gives one."""
    found = (each for node in spec.variables for each in walk(node) if isinstance(each, Call))
    return {node: bind(node, BoxTidwell.learn).arguments.get("lambda_") for node in found if is_call(node, "power")}


def tune(problem: Problem) -> Problem:
    """With a value in `tuned` for each power that the text leaves open."""
    nodes = [node for node, given in powers(problem.spec).items() if given is None]
    if not nodes:
        return problem
    if len(nodes) > MAX_POWERS:
        raise UnbendError(f"At most {MAX_POWERS} powers can be estimated. Fix some, as in `power(x, 0.5)`.")
    with_response = problem.response.estimates_lambda
    start = _with(problem, nodes, [1.0] * len(nodes))
    likelihood, rough = _likelihood(start, nodes, with_response), _rough(start, nodes, with_response)
    best = np.ones(len(nodes) + with_response)
    for place in reversed(range(len(best))):
        curve = _along(likelihood, best, place)
        peak = _near(curve, _along(rough, best, place)) if rough else climb(curve, interval=False)
        # No power matters to a column with one value or two.
        if peak.log_lik > curve(1.0) + 1e-9:
            best[place] = peak.estimate
    if len(best) > 1:
        # The powers lean on each other, along ridges that one at a time would only creep up.
        best = scipy.optimize.minimize(
            lambda values: -max(likelihood(values), -1e15) / len(problem.y),
            best,
            method="L-BFGS-B",
            jac="3-point",
            bounds=[(-LIMIT, LIMIT)] * len(best),
            options={"ftol": 1e-15, "gtol": 1e-9, "maxiter": 200},
        ).x
    # Nearer to zero than this, x^λ is 1 and rounding error.
    return _with(problem, nodes, np.where(np.abs(best) < 1e-7, 0, best))


def power_profile(fit: "Fit", node: Node) -> tuple[Curve, Peak]:
    """The log-likelihood of one power, fixed or not, in y's own units. Other powers and λ stay as they were fitted."""
    problem = fit.solution.problem
    curve, rough = _along(_likelihood(problem, [node], False), np.ones(1), 0), _rough(problem, [node], False)
    return curve, _near(curve, _along(rough, np.ones(1), 0)) if rough else climb(curve)


def _rough(problem: Problem, nodes: Sequence[Node], with_response: bool) -> Likelihood | None:
    """That of a sample, if the table is long and the sample can be fitted."""
    if len(problem.y) > LONG:
        chosen = sample_of(len(problem.y))
        with suppress(UnbendError):
            return _likelihood(
                replace(problem, rows=problem.rows.take(chosen), y=problem.y[chosen]), nodes, with_response
            )
    return None


def _near(curve: Curve, rough: Curve) -> Peak:
    return summit(curve, *climb(rough, cut=SAMPLE_CUT).interval, 10)


def _along(likelihood: Likelihood, values: Vector, place: int) -> Curve:
    """It remembers its points, since the page draws the same ones again and again."""

    @cache
    def at(value: float) -> float:
        with np.errstate(all="ignore"):
            height = likelihood([*values[:place], value, *values[place + 1 :]])
        return height if np.isfinite(height) else NO_LIKELIHOOD

    return lambda lambdas: np.vectorize(at, otypes=[float])(lambdas)[()]


def _with(problem: Problem, nodes: Sequence[Node], values: Any) -> Problem:
    chosen = {node: {"lambda_": float(value)} for node, value in zip(nodes, values, strict=False)}
    return replace(problem, tuned={**problem.tuned, **chosen})


def _likelihood(problem: Problem, nodes: Sequence[Node], with_response: bool) -> Likelihood:
    """That of the method if it has a link, and otherwise of least squares, as for the response's λ."""
    # Rows of its own keep the many trial designs out of the cache that the fits share.
    problem = replace(problem, rows=Rows(problem.rows))
    linked = problem.spec.method_name != "ols" and solve(problem).link != "identity"
    residuals = _by_projection(problem, nodes) if _stand_alone(problem.spec, nodes) and not linked else None
    n, roots = len(problem.y), problem.weighting.roots if problem.weighting else np.ones(1)
    from_weights, jacobian = np.log(roots).sum(), problem.response.log_jacobian(problem.y)

    def likelihood(values: Sequence[float]) -> float:
        trial = replace(problem, response=problem.response.at(values[-1])) if with_response else problem
        units = trial.response.log_jacobian(trial.y) if with_response else jacobian
        try:
            if linked:
                solution = solve(_with(trial, nodes, values))
                # A quasi-likelihood has only its deviance.
                return units + (
                    solution.log_lik if np.isfinite(solution.log_lik) else normal_log_lik(solution.deviance, n)
                )
            z = trial.z * roots if problem.weighting else trial.z
            left = residuals(values, z) if residuals else _less(z, _with(trial, nodes, values).weighted_basis[0])
        except UnbendError:
            return NO_LIKELIHOOD
        return units + from_weights + normal_log_lik(max(left @ left, 1e-30 * (z @ z)), n)

    return likelihood


def _stand_alone(spec: Spec, nodes: Sequence[Node]) -> bool:
    """Whether each is a term, and part of no other: then its power moves one column and leaves the rest alone."""
    parts = [each for term in spec.terms for variable in term for each in walk(variable)]
    return spec.intercept and all((node,) in spec.terms and parts.count(node) == 1 for node in nodes)


def _by_projection(problem: Problem, nodes: Sequence[Node]) -> Callable[[Sequence[float], Vector], Vector]:
    """The residuals of a weighted z at given powers, with the other columns factored once."""
    rest = tuple(term for term in problem.spec.terms if term[0] not in nodes)
    basis = Design.learn(rest, True, problem.rows, problem.tuned).basis
    roots = problem.weighting.roots if problem.weighting else 1.0
    if problem.weighting:
        basis = factoring.qr(basis * problem.weighting.roots[:, None])[0]
    learnt = [features.learn(node, problem.rows, problem.tuned)[0] for node in nodes]
    logs = [np.log(feature.inputs[0](problem.rows)) for feature in learnt]
    logs, usual = [each - each.mean() for each in logs], _less(problem.z, basis)

    def residuals(values: Sequence[float], z: Vector) -> Vector:
        left = usual if z is problem.z else _less(z, basis)
        found: list[Matrix] = []
        for each, value in zip(logs, values, strict=False):
            # Beside an intercept the Box-Cox form spans what x^λ does, and it is smooth through zero.
            column = BoxCox(value).from_logs(each) * roots
            new = _less(column, basis, *found)
            if (length := np.linalg.norm(new)) > factoring.TOLERANCE * np.linalg.norm(column):
                found.append((new / length)[:, None])
        return _less(left, *found)

    return residuals


def _less(values: Vector, *bases: Matrix) -> Vector:
    for basis in bases:
        values = values - basis.dot(values @ basis)
    return values
