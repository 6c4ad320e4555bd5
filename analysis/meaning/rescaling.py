"""Effects on one footing, and a model without its changes of units."""

from dataclasses import replace
from typing import Any

import numpy as np

from unbend.analysis.arrays import Vector, records
from unbend.analysis.fit import Fit
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.terms import OPERATORS
from unbend.analysis.language.tree import Call, Node, call, is_call
from unbend.analysis.steps.rescale import RESCALINGS
from unbend.analysis.transformations.peeling import unwrap
from unbend.analysis.transformations.simple import Affine


def standardised(fit: Fit) -> list[dict[str, Any]]:
    """A table of `term, estimate, conf_low, conf_high`, largest first, for one standard deviation of each column.

    The unit is a standard deviation of the transformed response or, with a link, that of the linear predictor's scale.
    """
    if fit.spec.is_curve:
        return []
    unit = fit.solution.problem.z.std(ddof=1) if fit.solution.link == "identity" else 1.0
    keys = ("estimate", "conf_low", "conf_high")
    columns = {key: np.array([row[key] for row in fit.coefficients], float) * spreads(fit) / unit for key in keys}
    table = records(term=fit.solution.names, **columns)[fit.spec.intercept :]
    return sorted((row for row in table if row["estimate"] is not None), key=lambda row: -abs(row["estimate"]))


def spreads(fit: Fit) -> Vector:
    """The standard deviation of each of the design's columns, read from its factors. NaN for one that is aliased."""
    design, n = fit.solution.problem.design, len(fit.y)
    factor = design.from_coefficients
    if fit.spec.intercept:
        squares = (factor[1:] ** 2).sum(axis=0)
    else:
        squares = (factor**2).sum(axis=0) - (design.basis.sum(axis=0) @ factor) ** 2 / n
    result = np.full(len(design.columns), np.nan)
    result[design.kept] = np.sqrt(np.maximum(squares, 0) / (n - 1))
    return result


def unscaled(spec: Spec) -> Spec:
    """Without the rescalings around each predictor. One inside a function, as in `log(x + 1)`, shapes it, and stays."""
    return spec if spec.is_curve else replace(spec, right=_terms(spec.right))


def _terms(node: Node) -> Node:
    if isinstance(node, Call) and node.function in OPERATORS:
        return replace(node, args=tuple(map(_terms, node.args)))
    bare = _bare(node)
    return call("I", bare) if isinstance(bare, Call) and not bare.function[0].isalpha() else bare


def _bare(node: Node) -> Node:
    if not isinstance(node, Call) or not node.args:
        return node
    if node.function in RESCALINGS:
        return _bare(node.args[0])
    if is_call(node, "I") and is_call(node.args[0], *RESCALINGS, "+", "-", "*", "/"):
        inner = _unshifted(node.args[0])
        return node if inner is node.args[0] and not is_call(inner, *RESCALINGS) else _bare(inner)
    return node


def _unshifted(node: Node) -> Node:
    """Inside arithmetic with constants."""
    if not is_call(node, "+", "-", "*", "/"):
        return node
    links = unwrap(node)[1]
    own = [(argument, link) for outer, argument, link in links if outer is node]
    return _unshifted(own[0][0]) if own and all(isinstance(link, Affine) for _, link in own) else node
