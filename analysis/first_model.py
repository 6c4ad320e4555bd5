"""A sensible model for a table that nobody has said anything about yet."""

import re

import numpy as np
import pandas as pd

from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Constant, Name, call
from unbend.analysis.table import Table

_ID = re.compile(
    r"(?i:(^|[\W_])(id|pid|uuid|key|index|row|obs|serial|zip|phone)$|^(no|nr|order|case|subject|#)\.?$)|[a-z]I[Dd]$"
)
_OUTCOME = re.compile(
    r"(?i)^y$|(^|[\W_]|sale)(price|salary|sales|yield|target|response|outcome|cost|revenue|output)($|[\W_])"
)
_CALENDAR = re.compile(r"(?i)time|date|year|quarter|month|week|day|hour|minute")


def first_model(table: Table) -> Spec:
    """The likeliest response, against the one column that says most about it."""
    frame = _sample(table)
    usable = [name for name in frame if frame[name].nunique() > 1 and not _is_id(name, frame[name])]
    usable = [name for name in usable if frame[name].notna().mean() > 0.8] or usable
    numeric = [name for name in usable if pd.api.types.is_numeric_dtype(frame[name])]
    if not numeric:
        binary = [name for name in usable if frame[name].nunique() == 2]
        return Spec(Name((binary or usable or list(frame))[-1]), Constant(1.0), call("binomial") if binary else None)
    ordered = [name for name in frame if name in numeric or _is_axis(name, frame[name], usable, len(numeric))]
    ranks = frame[ordered].rank()
    response = _response(frame, numeric, ranks)
    others = list(_strengths(ranks, response).drop(response).sort_values(ascending=False, kind="stable").index)
    # A yes-or-no column makes a poor first picture, and is often just the response cut in two.
    others.sort(key=lambda name: frame[name].nunique() < 3)
    others += [name for name in usable if name not in ordered and frame[name].nunique() <= 20]
    return Spec(Name(response), Name(others[0]) if others else Constant(1.0))


def name_column(table: Table) -> str | None:
    """The text column that tells the rows apart, if there is one."""
    frame = _sample(table)
    return next((name for name in frame if _is_text(frame[name]) and frame[name].nunique() > 0.7 * len(frame)), None)


def modelling_columns(table: Table) -> list[str]:
    """All but ids, names and constants."""
    frame = _sample(table)
    return [name for name in frame if table.frame[name].iloc[:100_000].nunique() > 1 and not _is_id(name, frame[name])]


def _sample(table: Table) -> pd.DataFrame:
    return table.frame.iloc[:: len(table.frame) // 1000 + 1]


def _is_text(column: pd.Series) -> bool:
    return not (pd.api.types.is_numeric_dtype(column) or pd.api.types.is_datetime64_dtype(column))


def _is_id(name: str, column: pd.Series) -> bool:
    if _is_text(column):
        return column.nunique() > max(0.5 * len(column), 8) or column.is_unique
    return bool(_ID.search(name)) and pd.api.types.is_numeric_dtype(column) and bool((column.dropna() % 1 == 0).all())


def _is_axis(name: str, column: pd.Series, usable: list[str], numeric: int) -> bool:
    """A date can be a predictor, and so can a counter if nothing else is left."""
    return not _is_text(column) and (name in usable or (numeric == len(usable) == 1 and column.nunique() > 1))


def _is_setting(name: str, column: pd.Series) -> bool:
    """A part of a date, or a number that only names a group: 1, 2, 3 and so on, each about as often."""
    counts = column.value_counts()
    numbered = sorted(counts.index) == list(range(1, len(counts) + 1)) and counts.max() <= 1.5 * counts.median()
    return bool(_CALENDAR.fullmatch(name)) or numbered


def _response(frame: pd.DataFrame, numeric: list[str], ranks: pd.DataFrame) -> str:
    """By its name, or else the first or the last measured column: tables put the response at one end."""
    measured = [name for name in numeric if frame[name].nunique() > min(10, len(frame) // 2)] or numeric
    measured = [name for name in measured if not _is_setting(name, frame[name])] or measured
    if named := [name for name in measured if _OUTCOME.search(name)]:
        return named[-1]
    first, last = measured[0], measured[-1]
    if first != last and (frame[first].is_monotonic_increasing or re.search(r"(?i)^x|dose", first)):
        return last
    ties_first, ties_last = (np.square(_strengths(ranks, name)).sum() for name in (first, last))
    return first if ties_first > ties_last + 0.1 else last


def _strengths(ranks: pd.DataFrame, name: str) -> pd.Series:
    """The size of each column's rank correlation with one of them. A gap counts as a middle rank."""
    centred = (ranks - ranks.mean()).fillna(0)
    centred = centred / np.sqrt(np.square(centred).sum())
    return (centred[name] @ centred).abs().fillna(0)
