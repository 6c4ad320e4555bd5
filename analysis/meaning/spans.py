"""Where a predictor's values lie, and what shape a variable gives them."""

import math
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from unbend.analysis.arrays import Vector, thinned
from unbend.analysis.errors import UnbendError
from unbend.analysis.features import Feature
from unbend.analysis.language.tree import names
from unbend.analysis.rows import Rows, date_text
from unbend.analysis.words import figure

SAMPLE = 2_000
# Uneven, so that no periodic function looks straight.
_PROBES = np.linspace(0, 1, 24) ** 1.3
_KNOWN: WeakKeyDictionary[Rows, dict[str, "Span"]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Span:
    """`low` and `high` are exact. The rest comes from a sample; `lower` and `upper` are round values to quote."""

    low: float
    high: float
    lower: float
    upper: float
    spread: float
    date: bool
    two_valued: bool

    def show(self, value: float) -> str:
        """With enough digits to tell it from its neighbours."""
        width = self.high - self.low
        if self.date:
            return date_text(round(value) if width > 10 else value)
        return figure(value, 3 + max(0, math.ceil(math.log10(abs(value) / width)))) if value and width else f"{value:g}"


def span_of(rows: Rows, name: str) -> Span:
    known = _KNOWN.setdefault(rows, {})
    if name not in known:
        values = np.asarray(rows[name])
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        sample = thinned(values, SAMPLE)
        sample = sample[~np.isnan(sample)] if not np.isnan(sample).all() else np.array([low, high])
        lower, upper = np.quantile(sample, [0.1, 0.9], method="nearest").tolist()
        ends = (lower, upper) if lower < upper else (low, high)
        lower, upper = (_rounded(each, ends[1] - ends[0], low, high) for each in ends)
        spread, two_valued = float(sample.std()) or high - low, bool(((sample == low) | (sample == high)).all())
        known[name] = Span(low, high, lower, upper, spread, rows.is_date(name), two_valued)
    return known[name]


def _rounded(value: float, width: float, low: float, high: float) -> float:
    first = 1 - math.floor(math.log10(width)) if width else 0
    return next((near for places in range(first, first + 16) if low <= (near := round(value, places)) <= high), value)


@dataclass(frozen=True)
class Shape:
    """A variable that is `slope` times the column, or times its log, plus a constant. It is zero at `root`."""

    logged: bool
    slope: float
    root: float


def shape_of(feature: Feature, rows: Rows) -> Shape | None:
    """Found by trial, so that every spelling of a line or a log counts: `scale(x)`, `poly(x, 1)`, `boxcox(x, 0)`."""
    used = [name for name in names(feature.node) if name in rows.names]
    if len(used) != 1 or rows.is_text(used[0]):
        return None
    span = span_of(rows, used[0])
    x = span.low + (span.high - span.low) * _PROBES
    try:
        values: Any = feature(Rows({used[0]: x}))
    except UnbendError:
        return None
    if not isinstance(values, np.ndarray) or values.size != len(x) or span.low == span.high:
        return None
    if line := _line(x, values.ravel()):
        return Shape(False, *line)
    if span.low > 0 and (line := _line(np.log(x), values.ravel())):
        return Shape(True, line[0], float(np.exp(min(line[1], 700))))
    return None


def _line(x: Vector, values: Vector) -> tuple[float, float] | None:
    rise = values[-1] - values[0]
    slope = rise / (x[-1] - x[0])
    if not rise or not np.abs(values - values[0] - slope * (x - x[0])).max() <= 1e-8 * abs(rise):
        return None
    root = x[0] - values[0] / slope
    return float(slope), 0.0 if abs(root) < 1e-9 * np.abs(x).max() else float(root)
