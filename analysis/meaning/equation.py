"""The fitted equation as plain text, with as many digits as it takes to be usable."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import scipy

from unbend.analysis.fit import Fit
from unbend.analysis.language.arguments import number
from unbend.analysis.language.tree import PLAIN_NAME, Call, Constant, Name, Node, call, is_call
from unbend.analysis.meaning.algebra import Sum, as_tree, over, plus, power
from unbend.analysis.meaning.arithmetic import linear_predictor, shifted, single, unlinked, untransformed
from unbend.analysis.meaning.kinds import kind_of_response
from unbend.analysis.meaning.phrases import one_line
from unbend.analysis.meaning.printer import ATOM, POWER, PRODUCT, TEST, Printed, Printer
from unbend.analysis.meaning.variables import Unwritable
from unbend.analysis.response import family_options
from unbend.analysis.rows import Rows
from unbend.analysis.steps import STEPS
from unbend.analysis.steps.operators import ARITHMETIC, TESTS, Operator
from unbend.analysis.transformations.families import BoxCox, YeoJohnson
from unbend.analysis.transformations.simple import Affine

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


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
        if isinstance(node.value, str):
            return pd.Categorical.from_codes(np.zeros(len(rows), np.int8), [node.value])
        return np.full(len(rows), float(_rounded(node.value, digits)))
    assert isinstance(node, Call)
    x, *rest = (evaluate(each, rows, 17 if node.function in TESTS else digits) for each in node.args)
    if node.function in (*ARITHMETIC, *TESTS):
        return Operator(node.function).apply(x, *rest)
    if node.function == "fill":
        filled = np.where(pd.isna(x), rest[0], x)
        return pd.Categorical(filled) if isinstance(x, pd.Categorical) else filled
    extra = {"pos": lambda x: np.maximum(x, 0), "sign": np.sign, "pnorm": scipy.special.ndtr}
    return (extra.get(node.function) or STEPS[node.function]().apply)(x)


def _rounded(value: float, digits: int) -> str:
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:.{digits}g}"


class Plain(Printer):
    symbols: ClassVar = {"*": "·", "/": "/", "^": "^", "==": " = ", "!=": " ≠ ", "<=": " ≤ ", ">=": " ≥ "}
    forms: ClassVar = {"pos": "({})₊", "abs": "|{}|", "pnorm": "Φ({})", "fill": "({}, or {} if missing)"}
    minus = "−"

    def __init__(self, digits: int) -> None:
        self.digits = digits

    def name(self, name: str) -> str:
        return name if PLAIN_NAME.fullmatch(name) else f"‹{one_line(name)}›"

    def text(self, value: str) -> str:
        return f"“{one_line(value)}”"

    def number(self, value: float) -> str:
        return re.sub(
            r"e\+?(-?)0*(\d+)", lambda m: f"×10{(m[1] + m[2]).translate(_RAISED)}", _rounded(value, self.digits)
        )

    def render(self, node: Node) -> Printed:
        if isinstance(node, Constant) and not isinstance(node.value, str):
            if node.value == 1 / 3:
                return "1/3", PRODUCT
            text = self.number(float(node.value))
            return text, ATOM if "×" not in text else PRODUCT
        if not isinstance(node, Call):
            return super().render(node)
        if is_call(node, "I"):
            return self.render(node.args[0])
        if is_call(node, *TESTS):
            return f"[{_condition(node)}]", ATOM
        if is_call(node, "^") and (exponent := number(node.args[1])) is not None and exponent.is_integer():
            return self(node.args[0], ATOM) + f"{exponent:.0f}".translate(_RAISED), POWER
        return super().render(node)


def _condition(node: Node, least: int = 0) -> str:
    """A threshold is never rounded."""
    exact = Plain(15)
    match node:
        case Call("&" | "|" as joint, parts):
            word = " and " if joint == "&" else " or "
            text = word.join(_condition(each, 0 if is_call(each, joint) else TEST) for each in parts)
            return f"({text})" if least else text
        case Call("!", (inner,)):
            return f"not ({_condition(inner)})"
        case Call("is.na", (inner,)):
            return f"{exact(inner)} is missing"
    return Printer.render(exact, node)[0]
