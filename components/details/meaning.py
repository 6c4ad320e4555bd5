"""Each effect in a sentence, the effects side by side, and which average the curve is."""

from typing import Any

import numpy as np
from dash import html

from unbend.analysis import meaning, prediction
from unbend.analysis.fit import Fit
from unbend.analysis.meaning.phrases import code
from unbend.analysis.typical import held
from unbend.analysis.views.cases import Input
from unbend.analysis.words import figure, listing
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.details.parts import paged
from unbend.scene.scene import Scene

_MOST_RANKED = 20


def meanings(scene: Scene) -> list[w.Children]:
    fit = scene.fit
    effects, pager = paged(scene, "meaning", scene.memo(("effects", scene.spec), lambda: meaning.effects(fit)), 15)
    sentences = html.Ul([html.Li(w.prose(effect.sentence)) for effect in effects], className="sentences")
    caution = w.note("These describe how the columns go together in this table. They do not show cause.")
    return [
        w.card("What the model says", sentences, pager, _held(fit), caution),
        w.card("Effects on one scale", *_ranked(fit)),
        _which_average(fit),
    ]


def _held(fit: Fit) -> w.Children:
    if len(fit.predictors) < 2:
        return None
    values = [f"`{name}` = {(each := Input.of(fit, name)).shown(each.typical)}" for name in fit.predictors]
    return w.note(f"Values of `{fit.response.name}` are for the other predictors held at {listing(values, 12)}.")


def _ranked(fit: Fit) -> list[w.Children]:
    everything = meaning.standardised(fit)
    if not everything:
        why = "A curve's parameters share no scale" if fit.spec.is_curve else "This model has no predictor"
        return [w.note(f"{why}, so there is nothing to rank.")]
    rows, link = everything[:_MOST_RANKED][::-1], fit.solution.link
    unit = "standard deviations of the fitted response" if link == "identity" else f"units of the {link} scale"
    reading = f"The change for one standard deviation of each term, in {unit}."
    if any(row["conf_low"] is not None for row in rows):
        reading += " A 95% interval that crosses 0 leaves the direction in doubt."
    if len(rows) < len(everything):
        reading += f" These are the largest {len(rows)} of {len(everything):,}."
    return [w.note(reading), html.Div(w.plot(_forest(rows)), className="ranked", style={"--count": len(rows)})]


def _forest(rows: list[dict[str, Any]]) -> fig.Figure:
    middle, low, high = (np.array([row[key] for row in rows], float) for key in ("estimate", "conf_low", "conf_high"))
    places = np.arange(len(rows))
    intervals = fig.line(np.column_stack([low, high, low * np.nan]).ravel(), places.repeat(3))
    return fig.Figure(
        "Standardised effects, largest first",
        fig.axis("Standardised effect", middle, low, high, 0),
        fig.categories("", [row["term"] for row in rows]),
        [fig.rule(x=0), intervals, *map(fig.marker, middle, places)],
    )


def _which_average(fit: Fit) -> w.Children:
    name = code(fit.response.name)
    if fit.response.is_linear:
        text = f"A link models the mean of {name} itself, so its predictions need no correction for bias."
        return (
            w.card("Median or mean?", html.P(w.prose(text)), kind="wide") if fit.solution.link != "identity" else None
        )
    typical = prediction.predict(fit.solution, held(fit.rows, fit.predictors)).iloc[0]
    text = (
        f"The model was fitted to {code(fit.spec.response)}. Turned back into {name}, its curve is a median: "
        "half of the rows lie above it. That suits a single case. Totals and budgets need the mean, which the "
        "Predict tab gives too."
    )
    example = (
        f"For a typical row the median is {figure(typical['median'])} and the mean is {figure(typical['mean'])}."
        if np.isfinite(typical["mean"])
        else "Under this transformation a typical row has no finite mean."
    )
    return w.card("Median or mean?", html.P(w.prose(text)), html.P(example), kind="wide")
