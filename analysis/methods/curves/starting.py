"""From the model text to a curve that has converged, or to a refusal."""

from dataclasses import replace

import numpy as np

from unbend.analysis import features
from unbend.analysis.arrays import Vector, count_distinct, thinned
from unbend.analysis.domains import ANY
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.arguments import look_up
from unbend.analysis.language.tree import Call, Name, Node, as_node, call, names
from unbend.analysis.methods.curves.descent import Attempt, Surface, settle
from unbend.analysis.methods.curves.formula import Formula
from unbend.analysis.methods.curves.named import CURVES, NamedCurve, tree
from unbend.analysis.methods.problem import Problem
from unbend.analysis.words import count, listing, row_list

# A parameter that is carried by more than this power of e has a variance that no float can hold.
_FARTHEST = 200


def fit_typed(problem: Problem, start: Vector) -> Attempt:
    spec = problem.spec
    if unused := [f"`{name}`" for name in spec.parameters if name not in names(spec.right)]:
        raise UnbendError(
            f"The formula does not use {listing(unused)}. Put it on the right of `~`, or take it out of `curve()`.",
            span=spec.right.span,
        )
    surface = _surface(problem, spec.right, spec.parameters)
    if (lost := ~np.isfinite(surface.misses(start))).any():
        raise UnbendError(
            f"At the starting values, `{spec.right}` has no finite value in {row_list(problem.rows.numbers[lost])}. "
            "Start from other values, or filter those rows out.",
            span=problem.method_span,
        )
    best = settle(surface, [start], effort=3_000)
    if not best.converged:
        loose = [f"`{spec.parameters[place]}`" for place in best.loose]
        cause = f"the data do not settle {listing(loose)}" if loose else "it was still moving when the search ended"
        raise UnbendError(
            f"The curve for `{spec.response}` did not converge: {cause}. Start from values nearer the data, "
            "or use fewer parameters.",
            span=problem.method_span,
            ways_out=_named_ways(problem),
        )
    return best


def fit_named(problem: Problem, name: str) -> tuple[Attempt, float | None]:
    """With the origin of x, if that had to move for the parameters to be numbers that a float can hold."""
    spec = problem.spec
    curve = look_up(Call(name), CURVES, "curve")
    x = _predictor(problem, name, curve)
    x = some if count_distinct(some := thinned(x, 20_000), 5) >= 5 else x
    x0 = float(np.quantile(x if curve.domain is ANY else x[x > 0], 0.5, method="lower"))
    taken = names(spec.right)
    parameters = tuple(f"{each}1" if set(curve.parameters) & set(taken) else each for each in curve.parameters)
    nodes = {old: Name(new) for old, new in zip(curve.parameters, parameters, strict=True)}

    def surface(formula: str) -> Surface:
        return _surface(problem, tree(formula, x=spec.right, x0=as_node(x0), **nodes), parameters)

    working = surface((curve.recentred or curve).formula)
    starts = curve.starts(working, x, x0)
    if not starts or not (best := settle(working, starts, effort=200)).converged:
        raise UnbendError(
            f"The `{name}` curve did not converge: `{spec.response}` does not take that shape along `{spec.right}`, "
            "or the data show too little of it to settle every parameter. Try another curve.",
            span=problem.method_span,
            ways_out=_named_ways(problem, but=name),
        )
    if not curve.recentred:
        return best, None
    logs, at = curve.recentred.logs(x0, *best.at), best.at.copy()
    at[curve.parameters.index(curve.recentred.parameter)] *= np.exp(sum(logs))
    if np.abs(logs).sum() < _FARTHEST and (plain := Attempt(surface(curve.formula), at)).converged:
        return plain, None
    return best, x0


def _predictor(problem: Problem, name: str, curve: NamedCurve) -> Vector:
    spec, rows = problem.spec, problem.rows
    used = spec.predictors(rows.names)
    if len(used) != 1:
        numeric = [each for each in used if not rows.is_text(each)]
        raise UnbendError(
            f"The `{name}` curve takes one predictor, and this model has {len(used) or 'none'}. Choose one, or type "
            "the formula, as in `y ~ a * x^b * z^c using curve(a=1, b=1, c=1)`.",
            span=spec.right.span,
            ways_out=tuple(str(replace(spec, right=Name(each))) for each in numeric[:3]),
        )
    x = features.numbers(spec.right, rows)[1]
    if fault := curve.domain.fault(x, rows.numbers, spec.right, f"the `{name}` curve"):
        raise UnbendError(f"{fault} Try another curve.", span=spec.right.span, ways_out=_named_ways(problem, but=name))
    needed = len(curve.parameters)
    if (found := count_distinct(x if curve.domain is ANY else x[x > 0], needed)) < needed:
        raise UnbendError(
            f"The `{name}` curve has {needed} parameters, and `{spec.right}` has only {count(found, 'value')} to "
            "settle them by. Use a straight line.",
            span=spec.right.span,
            ways_out=(problem.without_method(),),
        )
    return x


def _surface(problem: Problem, right: Node, parameters: tuple[str, ...]) -> Surface:
    if len(problem.y) < len(parameters):
        raise UnbendError(
            f"The curve has {len(parameters)} parameters and only {count(len(problem.y), 'row')}. Use fewer parameters."
        )
    formula = Formula.learn(right, parameters, problem.rows)
    roots = problem.weighting.roots if problem.weighting else np.ones(len(problem.y))
    return Surface(formula, formula.columns(problem.rows), problem.z, roots)


def _named_ways(problem: Problem, but: str = "") -> tuple[str, ...]:
    """The simplest curve, and a parabola, which always has an answer."""
    spec = problem.spec
    used = spec.predictors(problem.rows.names)
    if len(used) != 1 or problem.rows.is_text(used[0]):
        return ()
    x = Name(used[0])
    ways = [replace(spec, right=x, method=call("curve", Name("exponential")))] * (but != "exponential")
    return tuple(map(str, [*ways, replace(spec, right=call("poly", x, 2), method=None)]))
