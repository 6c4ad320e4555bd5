"""The typed row on the fitted curve, with its intervals."""

from contextlib import suppress

import numpy as np
from dash import html

from unbend.analysis.errors import UnbendError
from unbend.analysis.methods.base import Bands
from unbend.analysis.views.cases import Case, Input, Slice, slice_along
from unbend.analysis.views.effect import main_predictor
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.explore.labels import column_axis, response_label
from unbend.components.predict.form import inputs_of
from unbend.scene.scene import Scene


def curve(scene: Scene, case: Case) -> list[w.Children]:
    fit = scene.fit
    if not fit.predictors:
        return []
    along = inputs_of(scene)[scene.state.choice("along", [main_predictor(fit) or "", *fit.predictors])]
    with suppress(UnbendError):
        found = slice_along(fit, case, along)
        chooser = w.select("Plot the prediction along", fit.predictors, along.name, "set", "along", kind="quiet")
        others = html.Div(["Along", chooser, "with the other values as you set them"], className="row wrap note")
        return [others if len(fit.predictors) > 1 else None, w.plot(_figure(scene, along, found)), _key(found.bands)]
    return []


def _figure(scene: Scene, along: Input, found: Slice) -> fig.Figure:
    fit, (x, bands, here, levels) = scene.fit, found
    at = Bands(*(each[np.searchsorted(x, here)] for each in bands))
    # With other predictors the rows do not lie around this curve.
    rows = scene.shown if len(fit.predictors) == 1 and not levels else scene.shown[:0]
    y_axis = fig.axis(response_label(fit, True), fit.y[rows], bands.center, np.array(at), also=bands)
    x_axis = column_axis(fit.rows, along.name, levels, x)
    layers = [fig.points(fit.rows[along.name][rows], fit.y[rows], colour="muted")] if len(rows) else []
    if levels:
        x, bands = (x[:, None] + [-0.38, 0.38, np.nan]).ravel(), Bands(*(each.repeat(3) for each in bands))
    elif along.is_beyond(here):
        layers.append(fig.rule(x=np.clip(here, along.low, along.high), label="data end here"))
    layers += [
        fig.band(x, bands.pred_low, bands.pred_high, opacity=0.09),
        fig.band(x, bands.conf_low, bands.conf_high, opacity=0.22),
        fig.line(x, bands.center),
        fig.line([here, here], [at.pred_low, at.pred_high], "trend"),
        fig.line([here, here], [at.conf_low, at.conf_high], "trend", width=6),
        fig.marker(here, at.center, colour="trend"),
    ]
    return fig.Figure(f"The prediction along {along.name}", x_axis, y_axis, layers)


def _key(bands: Bands) -> w.Children:
    drawn = {"Inner band: confidence interval.": bands.conf_low, "Outer band: prediction interval.": bands.pred_low}
    named = [text for text, values in drawn.items() if not np.isnan(values).all()]
    return w.note(" ".join(["Orange: this prediction.", *named]), kind="key")
