"""The reverse question: which x gives this y? The state's key `goal` holds the y."""

import numpy as np
from dash import html

from unbend.analysis.errors import UnbendError
from unbend.analysis.reverse import Crossing, Reverse, reverse
from unbend.analysis.views.cases import Input
from unbend.analysis.words import figure
from unbend.components import widgets as w
from unbend.components.predict.form import inputs_of
from unbend.components.predict.measures import event, is_chance
from unbend.scene.scene import Scene

_MOST = 6


def backwards(scene: Scene) -> w.Children:
    fit = scene.fit
    if len(fit.predictors) != 1 or (along := inputs_of(scene)[fit.predictors[0]]).levels:
        return None
    name = f"Chance of {event(fit)}" if is_chance(fit) else fit.response.name
    goal = scene.state.number(
        "goal", 0.5 if is_chance(fit) else float(f"{np.quantile(fit.y, 0.5, method='lower'):.6g}")
    )
    field = w.field(f"Target {fit.response.name}", f"{goal:.15g}", "predict_goal")
    try:
        found = _answer(scene.memo(("reverse", scene.spec, goal), lambda: reverse(fit, goal)), along)
    except UnbendError as error:
        found = [w.note(str(error), kind="notice")]
    ask = html.Div([html.Span(name, className="name"), field], className="input")
    return w.card(f"Work backwards: which {along.name} gives this?", ask, *found, kind="backwards")


def _answer(found: Reverse, along: Input) -> list[w.Children]:
    ranges = [_range(found, each, along) for each in found.crossings[:_MOST]]
    message = found.message
    if is_chance(found.fit):
        message = message.replace(f"`{found.fit.response.name}` = ", "a chance of ", 1)
    return [html.P(w.prose(message), className="sentence"), *ranges]


def _range(found: Reverse, crossing: Crossing, along: Input) -> w.Children:
    value = crossing.x if along.is_date else float(f"{crossing.x:.6g}")
    use = w.button("Predict there", "predict_at", along.name, along.written(value), kind="chip")
    show = along.written if along.is_date else figure
    if found.band is None:
        return w.note(f"This model gives no interval around {show(crossing.x)}.", use)
    low, high = (None if end is None else show(end) for end in (crossing.low, crossing.high))
    span = (
        f"from {low} to {high}" if low and high else f"from {low} up" if low else f"up to {high}" if high else "at all"
    )
    subject = "one new case with this result" if found.band == "prediction" else "this result"
    return w.note(f"Any value {span} is consistent with {subject} (95% interval).", use)
