"""Several fits of the same rows as curves along one predictor, in the response's own units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from unbend.analysis.arrays import Index, Vector
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.typical import held
from unbend.analysis.views import sample
from unbend.analysis.views.effect import effect, is_categorical, main_predictor
from unbend.analysis.views.groups import spread_out

# How far past each end of the data a curve is followed, as a share of their range.
BEYOND = 0.5


@dataclass(frozen=True)
class Overlay:
    """The rows that are `shown` lie at `x` and `y`. For text, `x` is a place among `levels`."""

    shown: Index
    x: Vector
    y: Vector
    curves: list[tuple[Vector, Vector]]
    levels: list[str]


def predictors_of(fits: Sequence[Fit]) -> list[str]:
    """Those of any fit, starting with the one that tells most in the first."""
    names = [main_predictor(fits[0]), *(name for fit in fits for name in fit.predictors)]
    return [name for name in dict.fromkeys(names) if name]


def moves_rows(fits: Sequence[Fit]) -> bool:
    """Rows can be moved to where the other predictors are held only if every model has those predictors."""
    first = fits[0]
    alike = all(set(fit.predictors) == set(first.predictors) for fit in fits)
    return alike and len(first.predictors) > 1 and not first.response.levels


def overlay(fits: Sequence[Fit], along: str, beyond: bool = False, guide: Fit | None = None) -> Overlay:
    """Other predictors are held at typical values. Where rows are moved to match, `guide` or the first fit does it."""
    guide = guide or fits[0]
    rows = guide.rows
    x, levels = spread_out(rows, along) if rows.is_text(along) else (rows[along], [])
    shown = sample.shown(len(x), [guide.y, x])
    with np.errstate(all="ignore"):
        y = guide.response.inverse(effect(guide, along, shown).z) if moves_rows(fits) else guide.y[shown]
        if levels:
            curves = [(np.arange(len(levels), dtype=float), _heights(fit, along, levels)) for fit in fits]
        else:
            curves = [_curve(fit, along, beyond) for fit in fits]
    return Overlay(shown, x[shown], y, curves, levels)


def _curve(fit: Fit, along: str, beyond: bool) -> tuple[Vector, Vector]:
    """In stretches, so that a model that refuses values past one end is still drawn elsewhere."""
    values = np.asarray(fit.rows[along])
    stretches = [np.unique(values[~np.isnan(values)])] if is_categorical(fit, along) else _stretches(values, beyond)
    return np.concatenate(stretches), np.concatenate([_heights(fit, along, each) for each in stretches])


def _stretches(values: Vector, beyond: bool) -> list[Vector]:
    """A quantity that is never negative is not followed below zero."""
    low, high = np.nanmin(values), np.nanmax(values)
    inside = np.union1d(np.linspace(low, high, 200), np.geomspace(low, high, 40) if low > 0 else [])
    if not beyond:
        return [inside]
    reach = BEYOND * (high - low)
    start = max(low - reach, low / 50) if low >= 0 else low - reach
    return [np.linspace(start, low, 60), inside, np.linspace(high, high + reach, 60)]


def _heights(fit: Fit, along: str, values: Any) -> Vector:
    try:
        center = fit.solution.center(held(fit.rows, fit.predictors, **{along: values}))
    except UnbendError:
        return np.full(len(values), np.nan)
    return np.where(fit.response.reachable(center), fit.response.inverse(center), np.nan)
