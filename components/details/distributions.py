"""Histograms of the response and the predictors, before and after they were changed, and of the residuals."""

import numpy as np
from dash import html

from unbend.analysis.arrays import Vector
from unbend.analysis.checks import SKEW
from unbend.analysis.features import Feature
from unbend.analysis.fit import Fit
from unbend.analysis.views.histograms import Histogram, changed_predictors, histogram
from unbend.analysis.words import figure
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.details.parts import paged
from unbend.components.explore.labels import column_axis, response_label
from unbend.scene.scene import Scene


def distributions(scene: Scene) -> list[w.Children]:
    changed, pager = paged(scene, "distributions", changed_predictors(scene.fit), 6)
    return [_response(scene.fit), _residuals(scene.fit), *(_predictor(scene.fit, *each) for each in changed), pager]


def _response(fit: Fit) -> w.Children:
    response, before = fit.response, histogram(fit.y)
    reading = w.note("The response itself need not look normal. Only the residuals should.")
    x = fig.categories(response.name, response.levels) if response.levels else fig.axis(response.name, before.edges)
    if not response.chain:
        return w.card(f"Response: {response.name}", reading, w.plot(_bars(before, x)))
    pair = _pair(before, x, fit.solution.problem.z, response_label(fit, False), response.offset)
    return w.card(f"Response: {response.name}", reading, pair)


def _predictor(fit: Fit, name: str, feature: Feature) -> w.Children:
    before = histogram(np.asarray(fit.rows[name]))
    pair = _pair(before, column_axis(fit.rows, name, [], before.edges), feature(fit.rows), str(feature.node))
    return w.card(f"Predictor: {name}", pair)


def _residuals(fit: Fit) -> w.Children:
    if fit.solution.perfect:
        return w.card("Residuals", w.note("The fit is perfect, so every residual is 0."))
    found = histogram(fit.solution.residuals)
    plot = w.plot(_bars(found, fig.axis(fit.solution.residual_name, found.edges), bell=True))
    return w.card("Residuals", w.note("Aim for bars that follow the bell curve."), plot)


def _pair(before: Histogram, x: fig.Axis, values: Vector, label: str, shift: float = 0.0) -> html.Div:
    after = histogram(values)
    figures = _bars(before, x, "Before"), _bars(after, fig.axis(label, after.edges, shift=shift), "After", "fit")
    return html.Div([w.plot(each) for each in figures], className="pair")


def _bars(found: Histogram, x: fig.Axis, when: str = "", colour: str = "point", bell: bool = False) -> fig.Figure:
    curve = [fig.line(found.grid, found.normal, "trend")] if bell else []
    tallest = np.nanmax([*found.counts, *(found.normal if bell else [])])
    layers = [fig.boxes(found.edges[:-1], found.edges[1:], 0, found.counts, colour, 0.6), *curve]
    shape = "" if x.levels else _shape(found.skewness)
    caption = f"{when}: {shape}" if when and shape else when or shape.capitalize()
    return fig.Figure(f"Histogram of {x.label}", x, fig.Axis("Rows", 0, tallest * 1.05), layers, caption)


def _shape(skewness: float) -> str:
    if np.isnan(skewness):
        return ""
    words = "little skew" if abs(skewness) <= SKEW else f"skewed {'right' if skewness > 0 else 'left'}"
    return f"{words} ({figure(round(skewness, 2), 3)})"
