"""The fitted equation as plain text, with as many digits as it takes to be usable."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import Call, Constant, Name, Node, call
from unbend.analysis.meaning.algebra import Sum, as_tree, over, plus, power
from unbend.analysis.meaning.arithmetic import linear_predictor, shifted, single, unlinked, untransformed
from unbend.analysis.meaning.kinds import kind_of_response
from unbend.analysis.meaning.phrases import one_line
from unbend.analysis.meaning.plain_notation import Plain, rounded
from unbend.analysis.meaning.variables import Unwritable
from unbend.analysis.rows import Rows
from unbend.analysis.steps import STEPS
from unbend.analysis.steps.operators import ARITHMETIC, TESTS, Operator
from unbend.analysis.transformations.families import BoxCox, YeoJohnson
from unbend.analysis.transformations.peeling import family_options
from unbend.analysis.transformations.simple import Affine
from unbend.analysis.typical import repeated


@dataclass(frozen=True)
class Equations:
    """`fitted` is on the scale that was fitted, and `original` is solved for the response, unless that is the same."""

    fitted: str
    original: str | None = None
    notes: tuple[str, ...] = ()


def equations(fit: Fit) -> Equations:
    response, link = fit.response, fit.solution.link
    outcome = Plain(6)(response.outcome.node)
    if response.levels:
        outcome = f"P({outcome} = {Plain(6).text(response.levels[1])})"
    elif link != "identity" and not response.chain:
        # A link models the mean, which is what sets it apart from a transformation.
        outcome = f"P({outcome} = 1)" if kind_of_response(fit.y) == "binary" else f"mean({outcome})"
    left = Plain(6)(_left(fit)) if response.chain else outcome
    left = f"mean({left})" if link != "identity" and response.chain else left
    left = left if link == "identity" else f"1/{left}" if link == "inverse" else f"{link}({left})"
    try:
        right = linear_predictor(fit)
    except Unwritable as reason:
        names = (Name(name) for name in fit.solution.names)
        terms: Sum = {
            () if each.name == "(Intercept)" else (each,): weight
            for each, weight in zip(names, fit.solution.estimates, strict=True)
            if not np.isnan(weight)
        }
        return Equations(
            f"{left} = {Plain(6)(as_tree(terms))}", None, (f"{reason} Each name is a column of the design.",)
        )
    sample = fit.rows.take(np.arange(0, len(fit.y), len(fit.y) // 60 + 1))
    fitted = f"{left} = {_usable(as_tree(right), sample)}"
    notes = _notes(fit, fitted)
    if not response.chain and link == "identity":
        return Equations(fitted, None, notes)
    if isinstance(family := response.family, YeoJohnson):
        if response.inner.forward(fit.y).min() >= 0:
            # Above zero it is the Box-Cox of y + 1, which is easier to read.
            chain = (*response.chain[:-1], Affine(1, 1), BoxCox(family.lambda_, family.anchor))
            solved = untransformed(shifted(right, -response.offset), chain)
            return Equations(fitted, f"{outcome} = {_usable(solved, sample)}", notes)
        return Equations(fitted, f"{outcome} = {Plain(6)(_solved(fit, single(Name('z'))))}, where z = {left}", notes)
    return Equations(fitted, f"{outcome} = {_usable(_solved(fit, right), sample)}", notes)


def _solved(fit: Fit, right: Sum) -> Node:
    return untransformed(shifted(unlinked(right, fit.solution.link), -fit.response.offset), fit.response.chain)


def _left(fit: Fit) -> Node:
    node, family = fit.response.node, fit.response.family
    if family is None or not isinstance(node, Call):
        return node
    inner, _, shift = family_options(node)
    inner, lambda_ = plus(inner, shift), float(family.lambda_)
    if not isinstance(family, BoxCox):
        return call(node.function, inner, lambda_)
    return over(plus(power(inner, lambda_), -1), lambda_) if lambda_ else call("log", inner)


def _notes(fit: Fit, text: str) -> tuple[str, ...]:
    dates = [f"`{one_line(name)}` counts days since 1970-01-01." for name in fit.predictors if fit.rows.is_date(name)]
    return (
        *(["A condition in [brackets] is 1 where it holds, and 0 elsewhere."] if "[" in text else []),
        *(["(a)₊ is a where a is positive, and 0 elsewhere."] if "₊" in text else []),
        *dates,
    )


def _usable(tree: Node, rows: Rows) -> str:
    """With the fewest digits, from four, that move no prediction by a five-hundredth of their range."""
    with np.errstate(all="ignore"):
        exact = evaluate(tree, rows)
        allowed = np.ptp(np.nan_to_num(exact, posinf=0, neginf=0)) / 500 or np.inf
        enough = (d for d in range(4, 16) if not (np.abs(evaluate(tree, rows, d) - exact) > allowed).any())
        return Plain(next(enough, 16))(tree)


def evaluate(node: Node, rows: Rows, digits: int = 17) -> Any:
    """With each constant rounded as it would be printed."""
    if isinstance(node, Name):
        return rows[node.name] if node.name in rows.names else np.full(len(rows), np.pi)
    if isinstance(node, Constant):
        return repeated(node.value if isinstance(node.value, str) else float(rounded(node.value, digits)), len(rows))
    assert isinstance(node, Call)
    x, *rest = (evaluate(each, rows, 17 if node.function in TESTS else digits) for each in node.args)
    if node.function in (*ARITHMETIC, *TESTS):
        return Operator(node.function).apply(x, *rest)
    if node.function == "fill":
        filled = np.where(pd.isna(x), rest[0], x)
        return pd.Categorical(filled) if isinstance(x, pd.Categorical) else filled
    extra = {"pos": lambda x: np.maximum(x, 0), "sign": np.sign, "pnorm": scipy.special.ndtr}
    return (extra.get(node.function) or STEPS[node.function]().apply)(x)
