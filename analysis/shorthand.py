"""Shorthand in an expression that needs the rows to be spelt out."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from unbend.analysis.arrays import MAX_CELLS
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import Call, Constant, Name, Node, is_call, names, walk
from unbend.analysis.rows import Rows, days
from unbend.analysis.steps.operators import COMPARISONS

MAX_OPTIONS = 1_000
# A date without quotes, as the subtraction that it parses into.
_BARE_DATE = r"(\d{4}) - (\d\d?) - (\d\d?)"


def spelt_out(node: Node, rows: Rows) -> Node:
    """Spells out `pi`, `%in%`, and a date that is compared with a column of dates."""
    if isinstance(node, Name) and node.name == "pi" and "pi" not in rows.names:
        return Constant(np.pi)
    if not isinstance(node, Call):
        return node
    if node.function == "%in%":
        left, right = node.args
        options = right.args if isinstance(right, Call) and is_call(right, "c") and right.args else (right,)
        if any(is_call(each, "%in%") for each in walk(left)) or len(options) > min(MAX_OPTIONS, MAX_CELLS / len(rows)):
            raise UnbendError("This `%in%` is too long, or inside another. Compare with fewer values.", span=node.span)
        tests: list[Node] = [Call("==", (left, each), span=node.span) for each in options]
        return Call(">", (Call("+", tuple(tests)), Constant(0.0)), span=node.span)
    if node.function in COMPARISONS and any(_is_date(each, rows) for each in walk(node)):
        # A difference of two dates is a number of days, and compares with one.
        dated = any(_is_date(each, rows) for each in node.args)
        return replace(node, args=tuple(_as_days(each, dated) for each in node.args))
    if node.function == "+" and any(_is_date(each, rows) for each in node.args) and re.search(_BARE_DATE, str(node)):
        raise UnbendError(
            f'`{node}` does arithmetic with a written date, which can only be compared, as in `> "2024-03-31"`.',
            span=node.span,
        )
    return node


def _is_date(node: Node, rows: Rows) -> bool:
    return isinstance(node, Name) and node.name in rows.names and rows.is_date(node.name)


def _as_days(node: Node, dated: bool) -> Node:
    """`dated` says that the other side is a date, so that a number will not do."""
    if parts := re.fullmatch(_BARE_DATE, str(node)):
        node = Constant("{}-{:0>2}-{:0>2}".format(*parts.groups()), node.span)
    elif dated and not names(node) and not isinstance(getattr(node, "value", None), str):
        raise UnbendError(
            f'`{node}` is a number, and is compared with dates. Write a date as "2024-03-31".', span=node.span
        )
    if not (isinstance(node, Constant) and isinstance(node.value, str)):
        return node
    try:
        return Constant(float(days(pd.to_datetime(node.value, format="ISO8601"))))
    except (ValueError, TypeError):
        raise UnbendError(f'{node} is not a date. Write it as "2024-03-31".', span=node.span) from None
