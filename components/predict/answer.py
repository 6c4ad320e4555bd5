"""The prediction for the typed values: in a sentence, as figures, and on the curve."""

from typing import Any

import numpy as np
from dash import html

from unbend.analysis import prediction
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.meaning.phrases import code
from unbend.analysis.views.cases import Case, is_odd_mix, rows_of
from unbend.analysis.words import MISSING, figure, listing
from unbend.components import widgets as w
from unbend.components.predict.curve import curve
from unbend.components.predict.form import case_of, inputs_of
from unbend.components.predict.measures import Measure, event, is_chance, measures, why_absent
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
        *(w.note(text, kind="notice") for text in _warnings(scene, case)),
        html.Div([_tile(fit, each, found) for each in measures(fit)], className="tiles"),
        *curve(scene, case),
        kind="answer",
    )


def _cause(error: UnbendError) -> str:
    """The rest of the message is advice on refitting a table."""
    return str(error).partition(" Try ")[0].replace(" (row 1)", "")


def _text(fit: Fit, measure: Measure, found: Any) -> str:
    """Empty if the model gives none. It has enough digits to tell the ends of the intervals apart."""
    values = [found[key] for key in measure.keys]
    if np.isnan(values).any():
        return ""
    if is_chance(fit):
        return " to ".join(map(_percent, values))
    width = found["conf_high"] - found["conf_low"]
    ratio = abs(found["conf_high"]) / width if 0 < width < np.inf and not fit.solution.perfect else 1
    digits = int(np.clip(np.log10(max(ratio, 1)) + 2.5, 4, 10))
    return " to ".join(figure(value, digits) for value in values)


def _percent(chance: float) -> str:
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def _sentence(scene: Scene, case: Case, found: Any) -> str:
    fit, inputs, (first, *_, last) = scene.fit, inputs_of(scene), measures(scene.fit)
    given = [f"{code(name)} = {inputs[name].shown(value).replace('`', '')}" for name, value in case.items()]
    where = f"At {listing(given)}" if 0 < len(given) <= _MOST_NAMED else "At these values" if given else "For any row"
    name, middle, limits = code(fit.response.name), _text(fit, first, found), _text(fit, last, found)
    if not middle:
        return f"{where}, the model gives no possible value of {name}. Try values nearer to the data."
    if is_chance(fit):
        return f"{where}, the chance that {name} is {event(fit)} is {middle}."
    kind = "predicted" if first.title == "Prediction" else first.title.lower()
    return f"{where}, the {kind} {name} is {middle}." + f" Expect a new case to fall from {limits}." * bool(limits)


def _warnings(scene: Scene, case: Case) -> list[str]:
    fit, found = scene.fit, []
    if beyond := [code(name) for name, each in inputs_of(scene).items() if each.is_beyond(case[name])]:
        found.append(
            f"Extrapolation: {listing(beyond)} {'is' if len(beyond) == 1 else 'are'} outside the data. "
            "Nothing shows that the model holds there, and the intervals do not allow for that."
        )
    elif is_odd_mix(fit, case):
        found.append("Extrapolation: each value is within the data, but no row has a mix of values like this.")
    if failed := [f"{check.title.lower()}: {check.short}" for check in fit.checks[:3] if check.state == "bad"]:
        found.append(f"This model fails a check ({'; '.join(failed)}), so treat these figures with care.")
    return found


def _tile(fit: Fit, measure: Measure, found: Any) -> html.Div:
    text = _text(fit, measure, found)
    explanation = measure.explanation if text else why_absent(fit, measure)
    return html.Div([html.Span(measure.title), html.Strong(text or MISSING), html.Small(explanation)])
