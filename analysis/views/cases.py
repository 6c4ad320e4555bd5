"""One new row, made from values that a user gave: what may be given, and the fit around it."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Vector
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import names
from unbend.analysis.methods.base import Bands
from unbend.analysis.prediction import back_transformed
from unbend.analysis.rows import Rows, date_text, days
from unbend.analysis.steps.factor import Factor
from unbend.analysis.typical import repeated, typical
from unbend.analysis.views.effect import is_categorical
from unbend.analysis.words import figure

Value = float | str
Case = Mapping[str, Value]
_POINTS = 120
_MOST_LEVELS = 20


@dataclass(frozen=True)
class Input:
    """A column that a prediction needs. It has `levels`, or else runs from `low` to `high`. A date is its days."""

    name: str
    typical: Value
    levels: tuple[str, ...] = ()
    low: float = -math.inf
    high: float = math.inf
    is_date: bool = False

    @classmethod
    def of(cls, fit: Fit, name: str) -> Self:
        column, middle = fit.rows[name], typical(fit.rows, name)
        if is_categorical(fit, name):
            return cls(name, middle, Factor.learn(column).levels)
        return cls(name, middle, (), float(np.nanmin(column)), float(np.nanmax(column)), fit.rows.is_date(name))

    def read(self, text: Any) -> Value | None:
        """The value that `written` gave this text for. None if there is no such value."""
        if not isinstance(text, str) or (self.levels and text not in self.levels):
            return None
        if isinstance(self.typical, str):
            return text
        with suppress(ValueError, OverflowError):
            value = days(pd.to_datetime(text, format="ISO8601").tz_localize(None)) if self.is_date else float(text)
            if math.isfinite(value) and self.written(value):
                return value
        return None

    def written(self, value: Value) -> str:
        return value if isinstance(value, str) else date_text(value) if self.is_date else f"{value:.15g}"

    def shown(self, value: Value) -> str:
        """Rounded, for a sentence."""
        return self.written(value) if isinstance(value, str) or self.is_date else figure(value, 5)

    def is_beyond(self, value: Value) -> bool:
        return not isinstance(value, str) and not self.low <= value <= self.high


class Slice(NamedTuple):
    """The bands in the response's units along one input. For categories, `x` and `here` are places among `levels`."""

    x: Vector
    bands: Bands
    here: float
    levels: list[str]


def inputs(fit: Fit) -> list[Input]:
    """The predictors, and any column that the weights come from, since a row's weight sets its spread."""
    weighing = names(fit.spec.weights) if fit.spec.weights else ()
    needed = [*fit.predictors, *(name for name in weighing if name not in fit.spec.response_columns)]
    return [Input.of(fit, name) for name in dict.fromkeys(needed)]


def rows_of(case: Case, length: int = 1) -> Rows:
    # With no predictor there is still a row to predict.
    return Rows({name: repeated(value, length) for name, value in case.items()} or {"": np.zeros(length)})


def is_odd_mix(fit: Fit, case: Case) -> bool:
    """Hidden extrapolation: more leverage than any row that the fit saw."""
    if fit.spec.is_curve or len(fit.predictors) < 2:
        return False
    design = fit.solution.problem.design
    return bool((design.basis_at(rows_of(case)) ** 2).sum() > 1.001 * design.leverage.max())


def slice_along(fit: Fit, case: Case, along: Input) -> Slice:
    """The other inputs stay as the case has them. It spans the data and the case."""
    value, levels = case[along.name], list(along.levels[:_MOST_LEVELS])
    if levels:
        levels += [] if along.written(value) in levels else [along.written(value)]
        x, here = np.arange(len(levels), dtype=float), float(levels.index(along.written(value)))
        column = pd.Categorical(levels) if isinstance(value, str) else np.array(levels, float)
    else:
        here = float(value)
        wide = np.linspace(min(along.low, here), max(along.high, here), _POINTS)
        x = column = np.union1d(wide, [here, *np.linspace(along.low, along.high, _POINTS)])
    others = rows_of(case, len(x))
    with np.errstate(all="ignore"):
        bands = fit.solution.bands(Rows({name: others[name] for name in case} | {along.name: column}))
        exists = fit.response.reachable(bands.center)
    found = Bands(*(np.where(exists, each, np.nan) for each in back_transformed(bands, fit.response)))
    return Slice(x, found, here, levels)
