"""The prediction for the typed values: in a sentence, as figures, and on the curve."""

from typing import Any

from dash import html

from unbend.analysis import prediction
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.meaning.phrases import code
from unbend.analysis.views.cases import Case, is_odd_mix, rows_of
from unbend.analysis.words import MISSING, listing
from unbend.components import widgets as w
from unbend.components.predict.curve import curve
from unbend.components.predict.form import case_of, inputs_of
from unbend.components.predict.measures import Measure, event, is_chance, measures, stated, why_absent
from unbend.scene.scene import Scene

_MOST_NAMED = 3


def answer(scene: Scene) -> w.Children:
    """A value that the model cannot take is reported here, so that the form stays in reach."""
    fit, case = scene.fit, case_of(scene)
    try:
        found = prediction.predict(fit.solution, rows_of(case)).iloc[0]
    except UnbendError as error:
        why = w.note(f"The model cannot take these values. {_cause(error)} Type another value.", kind="notice")
        return w.card("Prediction", why, kind="answer")
    return w.card(
        "Prediction",
        html.P(w.prose(_sentence(scene, case, found)), className="sentence"),
        *(w.note(text, kind="notice") for text in _warnings(scene, case, found)),
        html.Div([_tile(fit, each, found) for each in measures(fit)], className="tiles"),
        *curve(scene, case),
        kind="answer",
    )


def _cause(error: UnbendError) -> str:
    """The rest of the message is advice on refitting a table."""
    return str(error).partition(" Try ")[0].replace(" (row 1)", "")


def _sentence(scene: Scene, case: Case, found: Any) -> str:
    fit, inputs, (first, *_, last) = scene.fit, inputs_of(scene), measures(scene.fit)
    given = [f"{code(name)} = {inputs[name].shown(value).replace('`', '')}" for name, value in case.items()]
    where = f"At {listing(given)}" if 0 < len(given) <= _MOST_NAMED else "At these values" if given else "For any row"
    name, middle, limits = code(fit.response.name), stated(fit, first, found), stated(fit, last, found)
    if not middle:
        return f"{where}, the model gives no possible value of {name}. Try values nearer to the data."
    if is_chance(fit):
        return f"{where}, the chance that {name} is {event(fit)} is {middle}."
    kind = "predicted" if first.title == "Prediction" else first.title.lower()
    return f"{where}, the {kind} {name} is {middle}." + f" Expect a new case to fall from {limits}." * bool(limits)


def _warnings(scene: Scene, case: Case, found: Any) -> list[str]:
    fit, said = scene.fit, []
    if beyond := [code(name) for name, each in inputs_of(scene).items() if each.is_beyond(case[name])]:
        said.append(
            f"Extrapolation: {listing(beyond)} {'is' if len(beyond) == 1 else 'are'} outside the data. "
            "Nothing shows that the model holds there, and the intervals do not allow for that."
        )
    elif is_odd_mix(fit, case):
        said.append("Extrapolation: each value is within the data, but no row has a mix of values like this.")
    if failed := [f"{check.title.lower()}: {check.short}" for check in fit.checks[:3] if check.state == "bad"]:
        said.append(f"This model fails a check ({'; '.join(failed)}), so treat these figures with care.")
    if (found["median"] < 0 or found["pred_low"] < 0) and fit.y.min() >= 0:
        said.append(f"No {code(fit.response.name)} in the data is negative, yet this prediction reaches below 0.")
    return said


def _tile(fit: Fit, measure: Measure, found: Any) -> html.Div:
    text = stated(fit, measure, found)
    explanation = measure.explanation if text else why_absent(fit, measure)
    return html.Div([html.Span(measure.title), html.Strong(text or MISSING), html.Small(explanation)])
