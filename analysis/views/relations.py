"""A response against one column at a time, by least squares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Column, Mask, Vector
from unbend.analysis.rows import Rows

MOST_LEVELS = 50


@dataclass(frozen=True)
class Relation:
    """A line, or for text the mean at each of its levels. It is fitted on the `count` rows that have both values."""

    count: int
    r_squared: float
    intercept: float = np.nan
    slope: float = np.nan
    means: Vector | None = None

    @property
    def correlation(self) -> float:
        return float(np.copysign(self.r_squared**0.5, self.slope))


def relations(
    rows: Rows, response: str, names: Sequence[str], progress: Callable[[float], None] = lambda done: None
) -> dict[str, Relation]:
    """The strongest first. A column that cannot be fitted is passed over."""
    found = {}
    for place, name in enumerate(names):
        progress(place / len(names))
        if name != response and (each := relation(_alone(rows, name), rows[response])):
            found[name] = each
    return dict(sorted(found.items(), key=lambda item: -item[1].r_squared))


def complete(x: Column, y: Vector) -> Mask:
    return ~(pd.isna(x) | np.isnan(y))


def relation(x: Column, y: Vector) -> Relation | None:
    if not (kept := complete(x, y)).all():
        x, y = x[kept], y[kept]
    if len(y) < 3 or y.min() == y.max():
        return None
    with np.errstate(all="ignore"):
        found = _means(x, y) if isinstance(x, pd.Categorical) else _line(x, y)
    return found if found and np.isfinite(found.r_squared) else None


def _alone(rows: Rows, name: str) -> Column:
    """The column, without its being kept by `rows`: a pass over a wide table would hold a second copy of it."""
    source = rows.source
    whole = _alone(source, name) if isinstance(source, Rows) else Rows({name: source[name]})[name]
    return whole if rows.positions is None else whole[rows.positions]


def _line(x: Vector, y: Vector) -> Relation | None:
    if x.min() == x.max():
        return None
    across, up = x - x.mean(), y - y.mean()
    product = across @ up
    slope = product / (across @ across)
    return Relation(len(y), min(slope * product / (up @ up), 1), y.mean() - slope * x.mean(), slope)


def _means(x: pd.Categorical, y: Vector) -> Relation | None:
    counts = np.bincount(x.codes)
    used = counts > 0
    if not 2 <= used.sum() <= min(MOST_LEVELS, len(y) - 1):
        return None
    up = y - y.mean()
    offsets = np.bincount(x.codes, up)[used] / counts[used]
    return Relation(len(y), counts[used] @ offsets**2 / (up @ up), means=y.mean() + offsets)
