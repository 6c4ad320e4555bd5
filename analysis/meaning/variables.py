"""What each learnt step does, as arithmetic on the table's own columns.

Beyond the model language, a tree may hold `pos(x)` for max(x, 0), and `fill(x, value)` for x or, in a gap, the value.
"""

from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.polynomial import Polynomial

from unbend.analysis.errors import UnbendError
from unbend.analysis.features import Feature, is_test
from unbend.analysis.language.tree import Call, Constant, Node, as_node, call, is_call
from unbend.analysis.meaning.algebra import Sum, as_tree, over, plus, power, total
from unbend.analysis.steps.factor import Factor
from unbend.analysis.steps.functions import FUNCTIONS
from unbend.analysis.steps.impute import Impute
from unbend.analysis.steps.normalise import BoxCoxStep, Normalise
from unbend.analysis.steps.operators import Operator
from unbend.analysis.steps.other import Other
from unbend.analysis.steps.pca import Pca
from unbend.analysis.steps.poly import Poly
from unbend.analysis.steps.power import BoxTidwell
from unbend.analysis.steps.rescale import Rescale
from unbend.analysis.steps.splines import NaturalSpline, Spline


class Unwritable(UnbendError):
    """The message says in a sentence why a model cannot be written as arithmetic."""


def unwrapped(feature: Feature) -> Feature:
    """Without the steps that the design adds of its own accord, to make a category or a single column."""
    while feature.inputs and feature.inputs[0].node == feature.node:
        feature = feature.inputs[0]
    return feature


def holds_text(feature: Feature) -> bool:
    feature = unwrapped(feature)
    if isinstance(feature.step, Impute | Factor) or is_call(feature.node, "I"):
        return holds_text(feature.inputs[0])
    return feature.text or isinstance(feature.step, Other)


def expression(feature: Feature) -> Node:
    """Of a feature that gives one column."""
    feature = unwrapped(feature)
    node, step = feature.node, feature.step
    if not isinstance(node, Call):
        return node
    x, *rest = map(expression, feature.inputs)
    match step:
        case Factor():
            return x
        case Rescale(centre, spread):
            return over(plus(x, -centre), spread)
        case Impute(value):
            return call("fill", x, Constant(value) if isinstance(value, str) else value)
        case BoxTidwell(lambda_):
            return power(x, lambda_) if lambda_ else call("log", x)
        case BoxCoxStep(lambda_, unit):
            return _bent(over(x, unit), lambda_)
        case Normalise(lambda_, unit):
            above, below = (plus(call("pos", each), 1) for each in (x, call("-", x)))
            return plus(_bent(over(above, unit), lambda_), call("-", over(_bent(below, 2 - lambda_), unit**lambda_)))
        case Poly() | Spline() | Pca():
            return as_tree(total([(1.0, columns(feature)[0])]))
    if node.function == "I":
        return x
    if isinstance(step, Operator) or node.function in FUNCTIONS:
        return replace(node, args=(x, *rest), keywords=())
    raise Unwritable(f"`{node}` cannot be written as arithmetic inside another step.")


def _bent(x: Node, lambda_: float) -> Node:
    return over(plus(power(x, lambda_), -1), lambda_) if abs(lambda_) > 1e-8 else call("log", x)


def dummy(feature: Feature, level: str) -> Node:
    """1 where a categorical variable has this level, and 0 elsewhere."""
    feature = unwrapped(feature)
    if is_test(feature.node):
        return expression(feature) if level in ("TRUE", "1") else call("!", expression(feature))
    if isinstance(step := feature.step, Other) and level == step.pool:
        others = [dummy(feature.inputs[0], each) for each in step.kept if each != level]
        return call("!", reduce(lambda a, b: call("|", a, b), others)) if others else as_node(1)
    if isinstance(step, Factor | Other):
        return dummy(feature.inputs[0], level)
    return call("==", expression(feature), Constant(level) if holds_text(feature) else float(level))


def columns(feature: Feature) -> list[Sum]:
    """Each column of a polynomial, a spline or principal components, as a sum of simple parts. Otherwise empty."""
    step = feature.step
    if not isinstance(step, Poly | Spline | Pca):
        return []
    inputs = [expression(each) for each in feature.inputs]
    if isinstance(step, Poly):
        return _polynomials(step, inputs[0])
    if isinstance(step, Spline):
        return _pieces(step, inputs[0], feature.node)
    centred: list[Sum] = [{(x,): 1.0, (): -centre} for x, centre in zip(inputs, step.centres, strict=True)]
    return [total(zip(loadings, centred, strict=True)) for loadings in step.loadings]


def _origin(centre: float, spread: float) -> float:
    """A round value to take powers about, so that they do not cancel: zero, if the data are near it."""
    return round(centre, -int(np.floor(np.log10(spread)))) if abs(centre) > 4 * spread else 0.0


def _polynomials(step: Poly, x: Node) -> list[Sum]:
    if step.raw:
        return [{(power(x, k + 1),): 1.0} for k in range(step.degree)]
    origin = _origin(step.alpha[0], step.beta[1] / (1 if step.degree < 4 else 20))
    made = [Polynomial([0.0]), Polynomial([1 / step.beta[0]])]
    for j, alpha in enumerate(step.alpha):
        made.append((Polynomial([origin - alpha, 1]) * made[-1] - step.beta[j] * made[-2]) / step.beta[j + 1])
    return [{(power(plus(x, -origin), k),) if k else (): c for k, c in enumerate(each.coef)} for each in made[2:]]


def _pieces(step: Spline, x: Node, node: Node) -> list[Sum]:
    """In truncated powers, found by matching the spline inside each piece and beyond both ends."""
    (low, high), natural = step.boundary, isinstance(step, NaturalSpline)
    origin, width = _origin((low + high) / 2, (high - low) / 4), high - low
    knots = np.unique([*step.knots, *(step.boundary if natural else ())])
    edges = np.unique([low - natural * width / 10, low, *step.knots, high, high + natural * width / 10])
    grid = np.linspace(edges[:-1], edges[1:], step.degree + 3).ravel()
    plain = range(2 if natural else step.degree + 1)
    parts = [(power(plus(x, -origin), k),) if k else () for k in plain]
    parts += [(power(call("pos", plus(x, -knot)), step.degree),) for knot in knots]
    matrix = np.array([(grid - origin) ** k for k in plain] + [np.maximum(grid - k, 0) ** step.degree for k in knots]).T
    sizes, wanted = np.abs(matrix).max(axis=0), step.apply(grid)
    weights = np.linalg.lstsq(matrix / sizes, wanted)[0]
    weights = np.where(np.abs(weights) > 1e-12, weights, 0) / sizes[:, None]
    if np.abs(matrix @ weights - wanted).max() > 1e-7:
        raise Unwritable(f"The knots of `{node}` lie too close together to write it as plain arithmetic.")
    return [dict(zip(parts, column, strict=True)) for column in weights.T]
