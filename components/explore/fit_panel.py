"""The data with the fitted curve and its bands."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from unbend.analysis.fit import Fit
from unbend.analysis.prediction import back_transformed
from unbend.analysis.rows import Rows
from unbend.analysis.views.effect import Effect, bend_of, effect, is_binary, is_categorical, main_predictor, placed
from unbend.analysis.views.groups import Groups, groups
from unbend.analysis.views.smoothing import loess
from unbend.components import figure as fig
from unbend.components.explore.labels import column_axis, response_label
from unbend.scene.scene import Scene
from unbend.scene.simulated import is_secret, truth_of

SCALES = {"original": "Original", "transformed": "Transformed", "both": "Both"}
SMOOTHERS = {"": "None", "loess": "Loess", "robust": "Robust loess"}
# No column can be called this: the reader trims names.
FITTED = " fitted"


def along_of(scene: Scene) -> str:
    return scene.state.choice("along", [main_predictor(scene.fit) or FITTED, *scene.fit.predictors, FITTED])


def grouping(scene: Scene, key: str) -> Groups | None:
    """By the column that `colour` or `facet` names."""
    return groups(scene.fit.rows, scene.state[key]) if scene.state[key] in scene.columns else None


def dots(scene: Scene, x: Any, y: Any, keep: Any = slice(None)) -> fig.Layer:
    """The drawn rows, in their colours."""
    colours, shown = grouping(scene, "colour"), scene.shown[keep]
    return fig.points(x[..., keep], y[..., keep], scene.fit.rows.numbers[shown], colours and colours.codes[shown])


def figures(scene: Scene, fit: Fit) -> list[fig.Figure]:
    scale, along = scene.state.choice("scale", SCALES), along_of(scene)
    originals = [True, False] if scale == "both" else [scale == "original"]
    if along == FITTED:
        return [_observed(scene, fit, original) for original in originals]
    by = scene.state["facet"] if grouping(scene, "facet") else scene.state["colour"]
    found = effect(fit, along, scene.shown, by)
    return [figure for original in originals for figure in _effect(scene, fit, found, original)]


def true_curve(scene: Scene, fit: Fit, along: str) -> tuple[Any, Any] | None:
    """The simulator's median, on the scale that was fitted."""
    truth = truth_of(scene.state)
    if not truth or is_secret(scene.state) or (fit.response.name, along) != ("y", "x") or is_categorical(fit, along):
        return None
    grid = np.linspace(fit.rows[along].min(), fit.rows[along].max(), 80)
    return grid, fit.response.forward(truth.median(grid))


def _observed(scene: Scene, fit: Fit, original: bool) -> fig.Figure:
    pair = (fit.solution.fitted[..., scene.shown], fit.solution.problem.z[..., scene.shown])
    x, y = (fit.response.inverse(pair[0]), fit.y[scene.shown]) if original else pair
    both = fig.axis(response_label(fit, original), y, also=[x], shift=0.0 if original else fit.response.offset)
    ends = np.concatenate([both.low, both.high], axis=-1)
    layers = [dots(scene, x, y), fig.line(ends, ends), *_smoother(scene, x, y)]
    return fig.Figure("Observed against fitted", replace(both, label=f"Fitted {both.label}"), both, layers)


def _effect(scene: Scene, fit: Fit, found: Effect, original: bool) -> list[fig.Figure]:
    along, bend = found.varying[0], None if original else bend_of(fit, found.varying[0])
    across: Callable[[Any], Any] = (lambda values: bend(Rows({along: values}))) if bend else (lambda values: values)
    up: Callable[[Any], Any] = fit.response.inverse if original else (lambda values: values)
    moved = len(found.varying) < len(fit.predictors) and not is_binary(fit)
    x, y = across(found.x), fit.y[scene.shown] if original and not moved else up(found.z)
    curves = [
        (across(c.x), back_transformed(c.bands, fit.response) if original else c.bands, c.group) for c in found.curves
    ]
    out = _left_out(scene, fit, found, across, up)
    x_axis = (
        fig.axis(str(bend.node), x)
        if bend
        else column_axis(fit.rows, along, found.levels, x, *(each.x for each in out))
    )
    y_axis = fig.axis(
        response_label(fit, original) + ", adjusted" * moved,
        y,
        *(each.y for each in out),
        also=[each for _, bands, _ in curves for each in (bands.center, bands.pred_low, bands.pred_high)],
        shift=0.0 if original else fit.response.offset,
    )
    facets = grouping(scene, "facet")
    coloured = not facets or scene.state["facet"] == scene.state["colour"]
    result, truth = [], true_curve(scene, fit, along)
    for place, caption in enumerate(facets.labels if facets else [""]):
        keep = facets.codes[scene.shown] == place if facets else slice(None)
        layers = [dots(scene, x, y, keep), *([] if facets else out)]
        for grid, bands, group in curves:
            if facets and group not in (None, place):
                continue
            colour = fig.series(group) if group is not None and coloured else "fit"
            if group is None or facets:
                layers.append(fig.band(grid, bands.pred_low, bands.pred_high, colour, 0.09))
            layers += [
                fig.band(grid, bands.conf_low, bands.conf_high, colour, 0.22),
                fig.line(grid, bands.center, colour),
            ]
        layers += [fig.line(across(truth[0]), up(truth[1]), "good", dashed=True)] if truth else []
        layers += [] if found.levels else _smoother(scene, x[keep], y[..., keep])
        result.append(
            fig.Figure(f"{y_axis.label} against {x_axis.label}, with the fit", x_axis, y_axis, layers, caption)
        )
    return result


def _left_out(
    scene: Scene, fit: Fit, found: Effect, across: Callable[[Any], Any], up: Callable[[Any], Any]
) -> list[fig.Layer]:
    if not scene.state.out:
        return []
    rows = Rows(scene.table.frame).take(np.array(scene.state.out) - 1)
    where = placed(fit, rows, found, across)
    return [fig.points(where[0], up(where[1]), rows.numbers, colour="trend", hollow=True)] if where else []


def _smoother(scene: Scene, x: Any, y: Any) -> list[fig.Layer]:
    kind = scene.state.choice("smooth", SMOOTHERS)
    return [fig.line(*loess(x, y, robust=kind == "robust"), "trend", dashed=True)] if kind and x.shape[-1] > 2 else []
