"""The response: its column, the log toggle and the λ slider."""

from dataclasses import replace

import pandas as pd
from dash import html

from unbend.analysis import meaning
from unbend.analysis.language.edits import bare, units_of
from unbend.analysis.language.tree import Call, Constant
from unbend.analysis.response import ways_past_zero
from unbend.components import widgets as w
from unbend.components.controls import is_open, more, number_text
from unbend.components.explore import frames, profile_panel
from unbend.components.explore.labels import FAMILIES, POWERS, lambda_text
from unbend.components.explore.notices import without_zeros
from unbend.scene.scene import Scene
from unbend.scene.simulated import is_secret

TRANSFORMS = {
    "": "None",
    "log": "Natural log",
    "log10": "Log, base 10",
    "log2": "Log, base 2",
    "log1p": "log(1 + y)",
    "sqrt": "Square root",
    "inverse": "Reciprocal",
    "logit": "Logit",
    **FAMILIES,
}
_KINDS = {
    "positive": "always positive",
    "proportion": "from 0 to 1, like a proportion",
    "binary": "yes or no",
    "count": "whole numbers, like a count",
}


def response(scene: Scene) -> w.Children:
    fit, dial = scene.fit, scene.dial
    numeric = not fit.response.levels
    chooser = w.select("Response", _responses(scene), fit.spec.response_columns[0], "response")
    log = w.toggle("log", dial.value == 0, "log_response", title="Take the log of the response") if numeric else None
    kind = _KINDS.get(
        scene.memo(
            ("kind", scene.gapped(scene.spec), fit.response.outcome.node), lambda: meaning.kind_of_response(fit.y)
        )
    )
    kind = "never negative" if kind == _KINDS["positive"] and not fit.y.min() else kind
    return html.Section(
        [
            html.H2(["Response", kind and html.Small(kind)]),
            html.Div(
                [chooser, log, more(scene, "response", "More options for the response") if numeric else None],
                className="row",
            ),
            _options(scene) if numeric and is_open(scene, "response") else None,
            *(_lambda(scene) if scene.twin else []),
        ]
    )


def _responses(scene: Scene) -> list[str]:
    def find() -> list[str]:
        frame = scene.table.frame
        return [
            name
            for name in frame
            if pd.api.types.is_numeric_dtype(frame[name]) or frame[name].iloc[:5000].nunique() == 2
        ]

    return list(dict.fromkeys([*scene.memo("responses", find), *scene.spec.response_columns]))


def _lambda(scene: Scene) -> list[w.Children]:
    assert scene.twin and scene.twin.peak
    dial, peak, stops = scene.dial, scene.twin.peak, frames.stops(scene)
    secret = is_secret(scene.state)
    crowded = (-2.0, 1 / 3, -0.5, 0.5) if stops[-1] - stops[0] > 5 else (1 / 3,) if stops[-1] - stops[0] > 1.5 else ()
    slider = w.slider(
        "lambda-slider",
        "λ, the power of the response",
        stops,
        [lambda_text(stop) for stop in stops],
        dial.value,
        "lambda",
        marks={at: name for at, name in POWERS.items() if at not in crowded},
        shade=None if secret else peak.interval,
        data_engaged="1" if scene.fit.response.family else None,
        **frames.offer(scene),
    )
    named = (
        (POWERS | {1 / 3: "cube root"}).get(peak.suggested) if dial.family == "boxcox" or peak.suggested == 1 else None
    )
    suggested = "leave as is" if peak.suggested == 1 else named or lambda_text(peak.suggested)
    readout = [html.Span("λ = "), w.live("lambda-slider", lambda_text(dial.value)), html.Small(FAMILIES[dial.family])]
    return [
        html.Div(
            [
                html.Div(readout, className="readout"),
                w.button("", kind="icon play", title="Sweep λ", data_local="play"),
            ],
            className="row",
        ),
        slider,
        html.Div(
            [
                w.button(f"Best {lambda_text(peak.estimate)}", "lambda", title="The λ with the highest likelihood"),
                w.button(
                    f"Suggested: {suggested}",
                    "lambda",
                    value=peak.suggested,
                    title="A familiar power that the data allow",
                ),
            ],
            className="row even",
            hidden=secret,
        ),
        None if dial.positive else _past_zero(scene),
    ]


def _past_zero(scene: Scene) -> w.Children:
    y, outcome = scene.fit.y, scene.fit.response.outcome.node
    models = [str(replace(scene.spec, response=each)) for each in ways_past_zero(outcome, y)]
    what = "negative values" if y.min() < 0 else "zeros"
    return w.note(
        f"There are {what}, which a plain log cannot take. These can:",
        *w.ways_out(models, str(scene.spec)),
        without_zeros(scene),
    )


def _options(scene: Scene) -> w.Children:
    dial, node = scene.dial, bare(scene.spec.response)
    current = "inverse" if isinstance(node, Call) and node.args[0] == Constant(1.0) else getattr(node, "function", "")
    _, times, plus = units_of(dial.inner)
    rows = [
        w.labelled(
            "Transform",
            w.select("Transform the response", TRANSFORMS, current if current in TRANSFORMS else "", "transform"),
        ),
        w.labelled(
            "Units",
            html.Span("×"),
            w.field("Multiply the response by", number_text(times), "response_units", "times"),
            html.Span("+"),
            w.field("Add to the response", number_text(plus), "response_units", "plus"),
        ),
    ]
    if scene.twin:
        low, high = profile_panel.reach(scene)
        rows += [
            w.labelled("Shift", w.field("Add this before Box-Cox", number_text(dial.shift), "shift")),
            w.labelled(
                "λ from",
                w.field("Lowest λ on the slider", number_text(low), "reach", "from"),
                html.Span("to"),
                w.field("Highest λ on the slider", number_text(high), "reach", "to"),
            ),
        ]
    return html.Div(rows, className="options")
