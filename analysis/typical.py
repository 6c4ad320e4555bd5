"""Rows in which all but a few predictors are held at typical values."""

from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Column
from unbend.analysis.rows import Rows
from unbend.analysis.steps.factor import level_counts

_KNOWN: WeakKeyDictionary[Rows, dict[str, float | str]] = WeakKeyDictionary()


def typical(rows: Rows, name: str) -> float | str:
    """The commonest level of text, and the median of numbers: the lower one, so that it is a value that occurs."""
    known = _KNOWN.setdefault(rows, {})
    if name not in known:
        values = rows[name]
        if isinstance(values, pd.Categorical):
            known[name] = values.categories[level_counts(values).argmax()]
        else:
            values = values[~np.isnan(values)]
            middle = (len(values) - 1) // 2
            known[name] = float(np.partition(values, middle)[middle])
    return known[name]


def held(rows: Rows, predictors: Iterable[str], /, **varying: Any) -> Rows:
    """A row for each of the `varying` values, which are sequences of one length."""
    length = len(next(iter(varying.values()), [0]))
    fixed = {name: repeated(typical(rows, name), length) for name in predictors if name not in varying}
    return Rows(fixed | {name: _column(values, rows.is_text(name)) for name, values in varying.items()})


def repeated(value: float | str, length: int) -> Column:
    if isinstance(value, str):
        return pd.Categorical.from_codes(np.zeros(length, np.int8), [value])
    return np.full(length, value)


def _column(values: Any, text: bool) -> Column:
    return pd.Categorical(values) if text else np.asarray(values, float)
