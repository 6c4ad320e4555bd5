"""The residuals against the fitted values or a predictor, and against the normal distribution."""

import numpy as np

from unbend.analysis.fit import Fit
from unbend.analysis.views.effect import is_categorical
from unbend.analysis.views.groups import spread_out
from unbend.analysis.views.residuals import against, normal_quantiles, rounded_off
from unbend.components import figure as fig
from unbend.components.explore.fit_panel import FITTED, dots
from unbend.components.explore.labels import column_axis
from unbend.scene.scene import Scene


def against_of(scene: Scene) -> str:
    return scene.state.choice("against", [FITTED, *scene.fit.predictors])


def residuals(scene: Scene, fit: Fit) -> list[fig.Figure]:
    name, levels = against_of(scene), list[str]()
    if name == FITTED:
        x = fit.solution.fitted
    else:
        x, levels = spread_out(fit.rows, name) if is_categorical(fit, name) else (fit.rows[name], [])
    found = against(x, rounded_off(fit.solution), scene.shown)
    if name == FITTED:
        x_axis = fig.axis("Fitted value", found.x, shift=fit.response.offset)
    else:
        x_axis = column_axis(fit.rows, name, levels, found.x)
    # Zero stays in the middle, so that the eye can follow the shape through a drag.
    reach = np.abs(found.y).max(axis=-1, keepdims=True)
    layers = [fig.rule(y=0), dots(scene, found.x, found.y), *([] if levels else [fig.line(*found.trend, "trend")])]
    y_axis = fig.axis(fit.solution.residual_name, -reach, reach)
    return [fig.Figure(f"Residuals against {x_axis.label}", x_axis, y_axis, layers)]


def qq(scene: Scene, fit: Fit) -> list[fig.Figure]:
    found = normal_quantiles(fit.solution, scene.shown)
    layers = [
        fig.band(found.grid, found.low, found.high, opacity=0.12),
        fig.line(found.grid, found.line, width=1.5),
        dots(scene, found.x, found.y),
    ]
    y_axis = fig.axis("Standardised residual", found.y, also=[found.low, found.high], pad=0.03)
    return [fig.Figure("Normal Q-Q plot", fig.axis("Normal quantile", found.grid), y_axis, layers)]
