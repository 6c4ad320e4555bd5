"""A column at a glance: its gaps, its range and its shape."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Column
from unbend.analysis.views.histograms import histogram

MOST_LEVELS = 20


@dataclass(frozen=True)
class Overview:
    """`counts` are a histogram from `low` to `high`, or those of the commonest of `distinct` levels."""

    gaps: int
    counts: np.ndarray
    low: float | None = None
    high: float | None = None
    skew: float = np.nan
    levels: tuple[str, ...] = ()
    distinct: int = 0


def overview(column: Column) -> Overview:
    if isinstance(column, pd.Categorical):
        return _of_levels(column)
    gaps = int(np.isnan(column).sum())
    if gaps == len(column):
        return Overview(gaps, np.zeros(0))
    found = histogram(column)
    return Overview(gaps, found.counts, float(np.nanmin(column)), float(np.nanmax(column)), found.skewness)


def _of_levels(column: pd.Categorical) -> Overview:
    codes = column.codes[column.codes >= 0]
    counts = np.bincount(codes)
    distinct = int(np.count_nonzero(counts))
    commonest = np.argsort(-counts, kind="stable")[: min(distinct, MOST_LEVELS)]
    levels = tuple(map(str, column.categories[commonest]))
    return Overview(len(column) - len(codes), counts[commonest], levels=levels, distinct=distinct)
