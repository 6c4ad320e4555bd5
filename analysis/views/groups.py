"""A column as a few groups, for colours and facets, or as places along an axis."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Index, Vector
from unbend.analysis.rows import Rows, date_text
from unbend.analysis.steps.factor import as_text
from unbend.analysis.words import figure

MOST = 8


class Groups(NamedTuple):
    """`values[i]` is the one value in group i, or None where it pools several. `codes` is for every row."""

    labels: list[str]
    values: list[float | str | None]
    codes: Index


def groups(rows: Rows, name: str) -> Groups:
    """Levels, with the rarest pooled past MOST. Numbers with many values are cut at their quartiles."""
    return rows.memo(("groups", name), lambda: _groups(rows, name))


def _groups(rows: Rows, name: str) -> Groups:
    column = rows[name]
    text = date_text if rows.is_date(name) else figure
    if isinstance(column, np.ndarray) and len(pd.unique(column)) > MOST:
        edges = np.unique(np.nanquantile(column, [0, 0.25, 0.5, 0.75, 1], method="nearest"))
        labels = [f"{text(low)} to {text(high)}" for low, high in pairwise(edges)]
        found = Groups(labels, [None] * len(labels), np.searchsorted(edges[1:-1], column))
    else:
        codes, values = pd.factorize(column, sort=True)
        kept = np.arange(len(values))
        if pooled := len(values) > MOST:
            kept = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: MOST - 1])
        own = [values[code] for code in kept]
        labels = [each if isinstance(each, str) else text(each) for each in own]
        codes = np.where(np.isin(codes, kept), np.searchsorted(kept, codes), len(kept))
        found = Groups(labels + ["other"] * pooled, own + [None] * pooled, codes)
    gaps = pd.isna(column)
    if not gaps.any():
        return found
    return Groups([*found.labels, "gap"], [*found.values, None], np.where(gaps, len(found.labels), found.codes))


def spread_out(rows: Rows, name: str) -> tuple[Vector, list[str]]:
    """Each row at its level's place on an axis, jittered, and the levels."""
    levels = as_text(rows[name]).remove_unused_categories()
    jitter = (rows.numbers * 0.6180339887 % 1 - 0.5) * 0.5
    return np.where(levels.codes < 0, np.nan, levels.codes + jitter), list(levels.categories)
