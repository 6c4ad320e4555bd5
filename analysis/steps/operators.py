"""Arithmetic, comparisons and logic, inside `I()` and in filters. As in R, a comparison with a gap is a gap."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Column, Vector
from unbend.analysis.steps.base import Step, Unfit

ARITHMETIC: dict[str, Any] = {
    "+": lambda *parts: reduce(operator.add, parts),
    "-": operator.neg,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Truth is 1, 0 or NaN.
LOGIC: dict[str, Any] = {
    "&": lambda a, b: np.where((a == 0) | (b == 0), 0.0, np.abs(np.sign(a * b))),
    "|": lambda a, b: np.where((np.abs(a) > 0) | (np.abs(b) > 0), 1.0, a + b),
    "!": lambda a: 1 - np.abs(np.sign(a)),
}
TESTS = (*COMPARISONS, *LOGIC, "is.na")


@dataclass(frozen=True, eq=False)
class Operator(Step):
    symbol: str

    def apply(self, *columns: Any) -> Vector:
        if self.symbol == "is.na":
            return pd.isna(columns[0]).astype(float)
        if self.symbol not in COMPARISONS or not all(isinstance(each, pd.Categorical) for each in columns):
            columns = tuple(map(as_truth, columns))
        text = [isinstance(each, pd.Categorical) for each in columns]
        if self.symbol not in COMPARISONS:
            if any(text):
                raise Unfit(f"`{self.symbol}` needs numbers, and was given text. Compare text with `==`.")
            return (ARITHMETIC | LOGIC)[self.symbol](*columns)
        if any(text) and not all(text):
            raise Unfit(
                'Text cannot be compared with a number. Put text in quotes, as in `group == "a"`, and numbers not.'
            )
        left, right = _ranks(*columns) if all(text) else columns
        return np.where(np.isnan(left) | np.isnan(right), np.nan, COMPARISONS[self.symbol](left, right))

    def learnt(self) -> dict[str, Any]:
        return {}


def as_truth(column: Column) -> Column:
    """A column of TRUE and FALSE is read as text, and counts as 1 and 0 in arithmetic and logic. Others pass."""
    if isinstance(column, pd.Categorical) and len(column.categories) <= 2:
        words = [level.upper() for level in column.categories]
        if {"TRUE", "FALSE"}.issuperset(words):
            return np.array([*(word == "TRUE" for word in words), np.nan])[column.codes]
    return column


def _ranks(*columns: pd.Categorical) -> list[Vector]:
    """Text as its place in sorted order, so that it compares like numbers."""
    levels = pd.Index(sorted({level for column in columns for level in column.categories}))
    return [np.append(levels.get_indexer(column.categories), np.nan)[column.codes] for column in columns]
