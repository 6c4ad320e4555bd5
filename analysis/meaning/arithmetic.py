"""A fit as arithmetic: the one tree from which both the equations and the spreadsheet formulas are printed."""

from functools import cache, reduce
from typing import Any

import numpy as np

from unbend.analysis.design import Design
from unbend.analysis.design.columns import Atom, base_of_power
from unbend.analysis.features import Feature, learn
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import Name, Node, as_node, call, names, rewrite
from unbend.analysis.meaning.algebra import Sum, as_tree, plus, power, product, total
from unbend.analysis.meaning.slopes import levels_of
from unbend.analysis.meaning.variables import Unwritable, columns, dummy, expression
from unbend.analysis.transformations.base import Transformation
from unbend.analysis.transformations.families import BoxCox, YeoJohnson
from unbend.analysis.transformations.simple import Affine, Exp, Log, Log1p, Logit, Power

_ONE: Sum = {(): 1.0}


def linear_predictor(fit: Fit) -> Sum:
    """From the reported coefficients, so with the response's offset."""
    if fit.spec.is_curve:
        values: dict[Node, Node] = dict(
            zip(map(Name, fit.solution.names), map(as_node, fit.solution.estimates.tolist()), strict=True)
        )
        return single(rewrite(curve(fit), values.get))
    return total(zip(np.nan_to_num(fit.solution.estimates), design_columns(fit), strict=True))


def curve(fit: Fit) -> Node:
    """A curve's right side, with its parameters still as names."""

    def spelt_out(node: Node) -> Node | None:
        return None if set(names(node)) & set(fit.solution.names) else expression(learn(node, fit.rows)[0])

    assert fit.solution.formula
    return rewrite(fit.solution.formula, spelt_out)


def atom_features(design: Design) -> dict[Node, Feature]:
    """The feature behind each atom of the design's columns."""
    bases = (found[0] for each in design.variables.values() if (found := base_of_power(each)))
    # A variable's own feature knows its levels, so it prevails over the same node as the base of a power.
    return {each.node: each for each in bases} | design.variables


def design_columns(fit: Fit, centred: bool = False) -> list[Sum]:
    """The design's own columns, or the centred ones that it was fitted in, whose terms do not cancel."""
    design = fit.solution.problem.design
    atoms = _Atoms(design, fit)
    if not centred:
        return [atoms.multiply(column.monomial, {}) for column in design.columns]
    centring = design.centred
    return [
        total([(1.0, atoms.multiply(monomial, frame)), (-shift, _ONE)])
        for monomial, frame, shift in zip(centring.monomials, centring.frames, centring.shifts, strict=True)
    ]


class _Atoms:
    def __init__(self, design: Design, fit: Fit) -> None:
        # The caches do not refer to `self`: a cycle would keep the fit's arrays until the next full collection.
        self.features = features = atom_features(design)
        self.order = {node: place for place, node in enumerate(self.features)}
        self.levels = cache(lambda node: levels_of(features[node], fit))
        self.columns = cache(lambda node: columns(features[node]))

    def multiply(self, monomial: Any, frame: dict[Atom, tuple[float, float]]) -> Sum:
        ordered = sorted(monomial, key=lambda each: (self.order[each[0][0]], each[0][1]))
        return reduce(product, (self.raised(atom, k, *frame.get(atom, (0.0, 1.0))) for atom, k in ordered), _ONE)

    def raised(self, atom: Atom, exponent: int, centre: float, spread: float) -> Sum:
        node, place = atom
        if levels := self.levels(node):
            part = single(dummy(self.features[node], levels[place]))
        elif parts := self.columns(node):
            part = parts[place]
        else:
            return {(power(plus(expression(self.features[node]), -centre), exponent),): spread**-exponent}
        return reduce(product, [total([(1 / spread, part), (-centre / spread, _ONE)])] * exponent)


def single(node: Node) -> Sum:
    return {(node,): 1.0}


def shifted(z: Sum, shift: Any, scale: float = 1.0) -> Sum:
    """scale · z + shift."""
    return total([(shift, _ONE), (scale, z)])


def unlinked(z: Sum, link: str) -> Sum:
    match link:
        case "identity":
            return z
        case "probit":
            return single(call("pnorm", as_tree(z)))
        case "inverse":
            return single(power(as_tree(z), -1))
        case "sqrt":
            return single(power(as_tree(z), 2))
        case "cloglog":
            return shifted(single(call("exp", call("-", call("exp", as_tree(z))))), 1.0, -1.0)
        case "log" | "logit":
            return _undone(Log() if link == "log" else Logit(), z, "")
    raise Unwritable(f"The {link} link has no formula.")


def untransformed(z: Sum, chain: tuple[Transformation, ...], guard: str = "") -> Node:
    """`z` lacks the response's offset. `guard` names a function to put around a value that must not be negative."""
    for each in reversed(chain):
        z = _undone(each, z, guard)
    return as_tree(z)


def _undone(step: Transformation, z: Sum, guard: str) -> Sum:
    def root(base: Sum, degree: float) -> Sum:
        return single(power(call(guard, as_tree(base)) if guard else as_tree(base), 1 / degree))

    def unbent(value: Sum, lambda_: float, anchor: float = 0.0) -> Sum:
        if abs(lambda_) < 1e-8:
            return single(call("exp", as_tree(shifted(value, anchor))))
        base = shifted(value, np.exp(lambda_ * anchor), lambda_)
        return base if lambda_ == 1 else root(base, lambda_)

    match step:
        case Affine(scale, shift):
            return shifted(z, -shift / scale, 1 / scale)
        case Log(base):
            return single(call("exp", as_tree(z)) if base == np.e else call("^", base, as_tree(z)))
        case Log1p():
            return shifted(single(call("exp", as_tree(z))), -1.0)
        case Exp():
            return single(call("log", as_tree(z)))
        case Logit():
            return single(power(plus(1, call("exp", as_tree(shifted(z, 0.0, -1.0)))), -1))
        case Power(degree) if step.odd:
            return {(call("sign", as_tree(z)), power(call("abs", as_tree(z)), 1 / degree)): 1.0}
        case Power(degree):
            return root(z, degree)
        case BoxCox(lambda_, anchor):
            return unbent(z, float(lambda_), anchor)
        case YeoJohnson(lambda_):
            above, below = (single(call("pos", as_tree(shifted(z, sign * step.offset, sign)))) for sign in (1, -1))
            return total([(1.0, unbent(above, float(lambda_))), (-1.0, unbent(below, 2 - float(lambda_)))])
    raise Unwritable(f"The inverse of {type(step).__name__} has no formula.")
