"""What each step learnt from the rows, and what a change of units did."""

from contextlib import suppress
from typing import Any

import numpy as np
from dash import html

from unbend.analysis import meaning
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.meaning.phrases import level
from unbend.analysis.words import count, figure, listing
from unbend.components import widgets as w
from unbend.components.details.parts import paged
from unbend.components.details.pca import principal_components
from unbend.scene.scene import Scene

_NONE = (
    "No step in this model learns from the rows. Those that do include standardising, splines, a fitted power, "
    "filling gaps, pooling rare levels and principal components. Find them in each predictor's options."
)
_REUSED = "New rows get these same values, so that their predictions match the fit."


def steps(scene: Scene) -> list[w.Children]:
    fit = scene.fit
    learnt = [[html.Code(row["term"]), _learnt(row)] for row in fit.steps]
    if fit.response.estimates_lambda and fit.response.family:
        power = f"The power λ = {figure(fit.response.family.lambda_, 3)}, which has the highest likelihood."
        learnt.insert(0, [html.Code(str(fit.spec.response)), power])
    rows, pager = paged(scene, "steps", learnt)
    listed = [w.table(["Step", "What it learnt"], rows, "text"), pager, w.note(_REUSED)] if rows else [w.note(_NONE)]
    return [w.card("What each step learnt", *listed, kind="wide"), _rescaling(scene), *principal_components(scene)]


def _learnt(row: dict[str, Any]) -> str:
    match row:
        case {"centre": centre, "spread": spread}:
            parts = [f"subtract {figure(centre, 6)}"] * (centre != 0) + [f"divide by {figure(spread, 6)}"] * (
                spread != 1
            )
            return f"{', then '.join(parts).capitalize() or 'No change'}."
        case {"knots": knots, "boundary": (low, high)}:
            inner = f"knots at {listing([*map(figure, knots)], 12)}" if knots else "no inner knot"
            return f"A spline from {figure(low)} to {figure(high)}, with {inner}."
        case {"kept": kept, "pooled": pooled, "pool": pool}:
            rare = f"pool {listing([*map(level, pooled)], 8)} as" if pooled else "count any new one as"
            return f"Keep {count(len(kept), 'level')}, and {rare} {level(pool)}."
        case {"value": str(value)}:
            return f"Fill gaps with the commonest level, {level(value)}."
        case {"value": value}:
            return f"Fill gaps with the median, {figure(value, 6)}."
        case {"loadings": loadings, "variance_explained": shares}:
            return f"Keep {count(len(loadings), 'component')}, with {sum(shares[: len(loadings)]):.1%} of the variance."
        case {"lambda": power} if power is not None:
            unit = "" if row.get("unit", 1) == 1 else f", after dividing by {figure(row['unit'])}"
            return f"The power λ = {figure(power, 3)}{unit}."
    return "; ".join(f"{key}: {value}" for key, value in row.items() if key not in ("step", "term", "lambda"))


def _rescaling(scene: Scene) -> w.Children:
    after, before = scene.fit, _unscaled(scene)
    if before is None:
        return None
    if np.abs(before.fitted_original - after.fitted_original).max() <= 1e-7 * np.ptp(after.y):
        reading = "The coefficients changed, and the fit did not: every fitted value and residual is the same."
    else:
        reading = (
            "Here the fit changed too. Moving a predictor's zero does that if the model has no intercept, "
            "a penalty, or an interaction without its main terms."
        )
    pairs, pager = paged(scene, "rescaling", list(zip(before.coefficients, after.coefficients, strict=False)))
    rows = [
        [_renamed(old["term"], new["term"]), figure(old["estimate"]), figure(new["estimate"])] for old, new in pairs
    ]
    measures = [
        [html.B(label), figure(before.summary[key]), figure(after.summary[key])]
        for key, label in {"r_squared": "R²", "rmse_original": "RMSE"}.items()
        if after.summary[key] is not None
    ]
    table = w.table(["Term", "Before", "After"], rows + measures, "narrow")
    return w.card("Before and after rescaling", html.P(reading), table, pager, kind="wide")


def _unscaled(scene: Scene) -> Fit | None:
    """The same model without its changes of units, if it has any and their terms pair off."""
    if (spec := meaning.unscaled(scene.spec)) != scene.spec:
        with suppress(UnbendError):
            fit = scene.fitted(spec, scene.fit.selection)
            return fit if len(fit.solution.names) == len(scene.fit.solution.names) else None
    return None


def _renamed(old: str, new: str) -> str:
    return old if old == new else f"{old} → {new}"
