"""An expression that has learnt from rows: the tree of the text, with a learnt step at each call."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from unbend.analysis import domains
from unbend.analysis.arrays import Column, Vector
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.arguments import bind, look_up, signature
from unbend.analysis.language.spec import TermError
from unbend.analysis.language.tree import Call, Constant, Dot, Name, Node
from unbend.analysis.rows import Rows
from unbend.analysis.shorthand import spelt_out
from unbend.analysis.steps import STEPS
from unbend.analysis.steps.base import Step, Unfit
from unbend.analysis.steps.factor import Factor, as_text
from unbend.analysis.steps.operators import ARITHMETIC, TESTS, Operator
from unbend.analysis.words import row_list

# Options that the model as a whole settles for a call, such as the power in `power(x)`.
Tuned = Mapping[Node, Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class Feature:
    """`feature(rows)` gives a column or a matrix. `text` says whether a leaf held text when it was learnt."""

    node: Node
    step: Step | None = None
    inputs: tuple["Feature", ...] = ()
    text: bool = False

    def __call__(self, rows: Rows) -> Any:
        return self.apply([each(rows) for each in self.inputs], rows) if self.step else self._leaf(rows)

    def apply(self, columns: list[Any], rows: Rows) -> Any:
        assert self.step
        _check_domain(self.step.domain, self.node, self.inputs[0].node, columns[0], rows)
        with _explained(self.node, self.inputs[0].node):
            return self.step.apply(*columns)

    def suffixes(self, values: Any) -> list[str]:
        """What follows its text in the name of each column of its `values`."""
        return self.step.suffixes(values.shape[1]) if self.step and values.ndim > 1 else [""]

    def walk(self) -> Iterator["Feature"]:
        """Inner steps first."""
        for each in self.inputs:
            yield from each.walk()
        yield self

    def _leaf(self, rows: Rows) -> Column:
        if isinstance(self.node, Constant):
            if isinstance(self.node.value, str):
                return pd.Categorical.from_codes(np.zeros(len(rows), np.int8), [self.node.value])
            return np.broadcast_to(float(self.node.value), len(rows))
        assert isinstance(self.node, Name)
        values = rows[self.node.name]
        if self.text:
            return as_text(values)
        if isinstance(values, pd.Categorical):
            raise UnbendError(
                f"`{self.node.name}` held numbers when the model was fitted, and now holds text. Give numbers."
            )
        return values


def learn(node: Node, rows: Rows, tuned: Tuned | None = None) -> tuple[Feature, Any]:
    """The feature, and its values on the rows that it learnt from."""
    node = spelt_out(node, rows)
    if isinstance(node, Dot):
        raise UnbendError("`.` stands for all other columns only as a term. Name a column here.", span=node.span)
    if not isinstance(node, Call):
        leaf = Feature(node, text=isinstance(node, Name) and rows.is_text(node.name))
        return leaf, leaf(rows)
    if node.function in (*ARITHMETIC, *TESTS):
        if node.function == "is.na":
            bind(node, STEPS["I"].learn)
        inputs, columns = zip(
            *(_single(each, rows, tuned, Column) for each in node.args or [node.keywords[0][1]]), strict=True
        )
        feature = Feature(node, Operator(node.function), inputs)
        return feature, feature.apply(list(columns), rows)
    if not node.function[0].isalpha() and node.function[0] not in "._":
        raise UnbendError(f"`{node.function}` has no meaning in `{node}`. Multiply with `*`.", span=node.span)
    kind = look_up(node, STEPS, "function")
    learnt, options = [], {}
    for name, given in bind(node, kind.learn).arguments.items():
        if isinstance(given, Node | tuple):
            wanted = signature(kind.learn).parameters[name].annotation
            learnt += [_single(each, rows, tuned, wanted) for each in (given if isinstance(given, tuple) else [given])]
        else:
            options[name] = given
    if not learnt:
        raise UnbendError(f"`{node}` needs a column.", span=node.span)
    inputs, columns = zip(*learnt, strict=True)
    _check_domain(kind.domain, node, inputs[0].node, columns[0], rows)
    with _explained(node, inputs[0].node):
        known = _known(columns) if fields(kind) else columns
        feature = Feature(node, kind.learn(*known, **options | dict((tuned or {}).get(node, {}))), inputs)
    return feature, feature.apply(list(columns), rows)


def learn_variable(node: Node, rows: Rows, tuned: Tuned | None = None) -> tuple[Feature, Any]:
    """As `learn`, for a factor of a term: text and comparisons become categories, and every number is finite."""
    feature, values = learn(node, rows, tuned)
    if is_test(node):
        check_finite(values, node, rows)
        feature = Feature(node, _Truth(), (feature,))
        values = feature.apply([values], rows)
    if isinstance(values, pd.Categorical):
        if not isinstance(feature.step, Factor):
            feature = Feature(node, Factor.learn(values), (feature,))
            values = feature.apply([values], rows)
    else:
        check_finite(values, node, rows)
    return feature, values


def numbers(node: Node, rows: Rows) -> tuple[Feature, Vector]:
    """As `learn`, where only one column of finite numbers will do."""
    feature, values = _single(node, rows, None, Vector)
    check_finite(values, node, rows)
    return feature, values


def is_test(node: Node) -> bool:
    return isinstance(node, Call) and (
        node.function in (*TESTS, "%in%") or (node.function == "I" and any(map(is_test, node.args)))
    )


def check_finite(values: Any, node: Node, rows: Rows) -> None:
    if not np.isfinite(values).all():
        bad = rows.numbers[~np.isfinite(values).reshape(len(rows), -1).all(axis=1)]
        raise UnbendError(
            f"`{node}` has no finite value in {row_list(bad)}: a division by zero, a root of a negative number or "
            "too large a result. Change it, or filter those rows out.",
            span=node.span,
        )


class _Truth(Step):
    def apply(self, x: Vector) -> pd.Categorical:
        return pd.Categorical.from_codes(np.nan_to_num(x, nan=-1).astype(np.int8), ["FALSE", "TRUE"])


def _single(node: Node, rows: Rows, tuned: Tuned | None, wanted: Any) -> tuple[Feature, Any]:
    feature, values = learn(node, rows, tuned)
    if values.ndim > 1:
        if values.shape[1] > 1:
            raise UnbendError(f"`{node}` makes several columns, so it must be a term of its own.", span=node.span)
        feature = Feature(node, _Flat(), (feature,))
        values = values[:, 0]
    if wanted == Vector and isinstance(values, pd.Categorical):
        raise UnbendError(
            f"`{node}` holds text, such as “{next(iter(values.categories), '')}”, and numbers are needed here. "
            "Use it as it is, or set its type to number in the Data tab.",
            span=node.span,
        )
    return feature, values


def _known(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """The rows that a step can learn from. It meets gaps inside `impute()` and in filters."""
    fine = np.logical_and.reduce(
        [each.codes >= 0 if isinstance(each, pd.Categorical) else np.isfinite(each) for each in columns]
    )
    if not fine.any():
        raise Unfit("`{x}` has no value in any row in use. Remove it from the model.")
    return columns if fine.all() else tuple(each[fine] for each in columns)


class _Flat(Step):
    def apply(self, x: Vector) -> Vector:
        return x[:, 0]


def _check_domain(domain: domains.Domain, node: Node, inner: Node, values: Any, rows: Rows) -> None:
    if domain is domains.ANY or not isinstance(node, Call):
        return
    if fault := domain.fault(values, rows.numbers, inner, f"`{node.function}`"):
        other = "log1p" if node.function.startswith("log") and np.nanmin(values) >= 0 else "yeojohnson"
        instead = Call(other, (inner,))
        error = TermError(f"{fault} Try `{instead}`, or filter those rows out.", node, instead)
        error.rows = domain.culprits(values, rows.numbers)
        raise error


@contextmanager
def _explained(node: Node, inner: Node) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except Unfit as problem:
        raise UnbendError(str(problem).replace("{x}", str(inner)), span=node.span) from None
