"""The fit along one predictor. Any others are held at typical values, and the rows are moved to match."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Index, Vector
from unbend.analysis.errors import UnbendError
from unbend.analysis.features import Feature
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import Name, is_call, names, walk
from unbend.analysis.methods.base import Bands
from unbend.analysis.rows import Rows
from unbend.analysis.typical import held
from unbend.analysis.views import sample
from unbend.analysis.views.groups import Groups, groups, spread_out

_POINTS = 100


@dataclass(frozen=True)
class Curve:
    """`group` is its place in the grouping, or None if it is for all rows."""

    x: Vector
    bands: Bands
    group: int | None = None


@dataclass(frozen=True)
class Effect:
    """`z` and the bands are on the scale that was fitted. For categories, `x` is a place among `levels`."""

    x: Vector
    z: Vector
    curves: list[Curve]
    levels: list[str]
    varying: tuple[str, ...]


def effect(fit: Fit, along: str, shown: Index, by: str | None = None) -> Effect:
    """If `by` is in the model and has few values, each gets a curve of its own."""
    rows = fit.rows
    grouping = groups(rows, by) if by in fit.predictors and by and by != along else None
    grouping = grouping if grouping and None not in grouping.values else None
    varying = (along, by) if grouping and by else (along,)
    x, levels = spread_out(rows, along) if is_categorical(fit, along) else (rows[along], [])
    z = fit.solution.problem.z[..., shown]
    with np.errstate(all="ignore"):
        # A yes that was moved to a no would look like data, and be none.
        if len(varying) < len(fit.predictors) and not is_binary(fit):
            z = fit.solution.moved(fit.solution.center(_held(fit, varying, rows.take(shown))), shown)
        return Effect(x[shown], z, _curves(fit, along, levels, by, grouping), levels, varying)


def placed(fit: Fit, others: Rows, found: Effect, across: Callable[[Vector], Vector]) -> tuple[Vector, Vector] | None:
    """Where rows that the fit did not use would lie in the same picture. None if the model cannot take them."""
    along = found.varying[0]
    try:
        with np.errstate(all="ignore"):
            z = fit.response.forward(fit.response.observe(others))
            if len(found.varying) < len(fit.predictors) and not is_binary(fit):
                z = z - fit.solution.center(others) + fit.solution.center(_held(fit, found.varying, others))
            if not found.levels:
                return across(others[along]), z
    except UnbendError:
        return None
    places, levels = spread_out(others, along)
    own = np.append(pd.Index(found.levels).get_indexer(levels), -1)[np.nan_to_num(np.rint(places), nan=-1).astype(int)]
    return np.where(own < 0, np.nan, own + places - np.rint(places)), z


def is_binary(fit: Fit) -> bool:
    return fit.solution.family == "binomial" and bool((fit.y % 1 == 0).all())


def is_categorical(fit: Fit, name: str) -> bool:
    nodes = (node for variable in fit.spec.variables for node in walk(variable))
    return fit.rows.is_text(name) or any(is_call(node, "factor", "other") and name in names(node) for node in nodes)


def main_predictor(fit: Fit) -> str | None:
    """The numeric predictor that moves most with y. It does not depend on λ, so the panel keeps it in a drag."""
    numeric = [name for name in fit.predictors if not is_categorical(fit, name)]
    if len(numeric) < 2:
        return next(iter(numeric or fit.predictors), None)
    some = sample.fixed(len(fit.y), 2_000)
    with np.errstate(all="ignore"):
        strengths = np.abs(
            np.atleast_2d(np.corrcoef([fit.y[some], *(fit.rows[name][some] for name in numeric)]))[0, 1:]
        )
    return numeric[int(np.argmax(np.nan_to_num(strengths)))]


def bend_of(fit: Fit, name: str) -> Feature | None:
    """The one column that the model makes of this predictor, such as its log. Along that, the fit is straight."""
    own = [node for node in fit.spec.variables if name in names(node)]
    if len(own) != 1 or own[0] == Name(name) or names(own[0]) != (name,) or is_categorical(fit, name):
        return None
    feature = fit.solution.problem.design.variables[own[0]]
    for each in (feature, *feature.inputs):
        values = each(fit.rows.take(np.arange(1)))
        if isinstance(values, np.ndarray) and values.ndim == 1:
            return each if each.step else None
    return None


def _held(fit: Fit, varying: tuple[str, ...], rows: Rows) -> Rows:
    return held(fit.rows, fit.predictors, **{name: rows[name] for name in varying})


def _curves(fit: Fit, along: str, levels: list[str], by: str | None, grouping: Groups | None) -> list[Curve]:
    """All groups go through the model together, as one set of rows."""
    column = fit.rows[along]
    parts = [column[grouping.codes == code] for code in range(len(grouping.labels))] if grouping else [column]
    if levels:
        grids: list[Any] = [levels if fit.rows.is_text(along) else np.array(levels, float)] * len(parts)
    else:
        grids = [_grid(part) for part in parts]
    varying = {along: np.concatenate(grids)}
    if grouping and by:
        varying[by] = np.repeat(np.array(grouping.values), len(grids[0]))
    everything = fit.solution.bands(held(fit.rows, fit.predictors, **varying))
    pieces = zip(*(np.split(each, len(parts), axis=-1) for each in np.broadcast_arrays(*everything)), strict=True)
    curves = []
    for code, (x, bands) in enumerate(zip(grids, pieces, strict=True)):
        if levels:
            # A short level stretch for each category, and a break before the next.
            x = (np.arange(len(levels))[:, None] + [-0.38, 0.38, np.nan]).ravel()
            bands = tuple(np.repeat(each, 3, axis=-1) for each in bands)
        curves.append(Curve(x, Bands(*bands), code if grouping else None))
    return curves


def _grid(values: Vector) -> Vector:
    """Even steps, and more of them where the rows crowd: a log bends fastest there."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    crowded = np.geomspace(low, high, 30) if low > 0 else low + (high - low) * np.linspace(0, 1, 30) ** 3
    return np.sort(np.concatenate([np.linspace(low, high, _POINTS), crowded]))
