"""The row that the intercept describes, if there is one."""

from typing import Any

import numpy as np
import pandas as pd

from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import Call, Name, names
from unbend.analysis.meaning.contrasts import is_category, shown
from unbend.analysis.meaning.phrases import code, interval, sentence, short
from unbend.analysis.meaning.scales import predicted, subject
from unbend.analysis.meaning.spans import shape_of, span_of
from unbend.analysis.typical import held
from unbend.analysis.words import listing

_ORIGINS = {
    **dict.fromkeys(("center", "scale", "meannorm", "poly"), "average"),
    "robustscale": "median",
    "minmax": "the smallest",
}
_NO_ROW = "The intercept only sets the height of the fit: with these terms it describes no particular row."


def intercept(fit: Fit) -> str:
    origins = {name: _origin(fit, name) for name in fit.predictors}
    row = held(fit.rows, (), **{name: [value] for name, (value, _) in origins.items()})
    try:
        with np.errstate(all="ignore"):
            others = np.abs(fit.solution.problem.design.matrix(row)[0, 1:])
    except UnbendError:
        return _NO_ROW
    if not (others < 1e-7).all():
        return _NO_ROW
    places = [words for _, words in origins.values()]
    if len(places) > 2 and all(words.endswith("` = 0") for words in places):
        places = ["zero for every predictor"]
    where = f"at {listing(places, 6)}" if places else "overall"
    middle, low, high = (each[0] for each in predicted(fit, row))
    value = "has no possible value" if np.isnan(middle) else f"is {short(middle)}{interval(low, high)}"
    text = sentence(f"{where}, {subject(fit)} {value}")
    for name, (origin, _) in origins.items():
        if not isinstance(origin, str) and not _within(fit, name, origin):
            span = span_of(fit.rows, name)
            extent = f"{code(name)} runs from {span.show(span.low)} to {span.show(span.high)}"
            return f"{text} That lies outside the data ({extent}), so the intercept only sets the height of the fit."
    return text


def _within(fit: Fit, name: str, value: float) -> bool:
    span = span_of(fit.rows, name)
    slack = 1e-9 * (span.high - span.low)
    return span.low - slack <= value <= span.high + slack


def _origin(fit: Fit, name: str) -> tuple[Any, str]:
    """The value at which the predictor's first variable is zero, as far as can be told, and the words for it."""
    node, feature = next(each for each in fit.variables.items() if name in names(each[0]))
    value: Any = 0.0
    if is_category(fit, name):
        at_reference = np.asarray(getattr(feature(fit.rows), "codes", 0) == 0) & ~pd.isna(fit.rows[name])
        value = fit.rows[name][at_reference.argmax()]
    elif shape := shape_of(feature, fit.rows):
        value = shape.root
        word = _ORIGINS.get(node.function) if isinstance(node, Call) and Name(name) in node.args else None
        if word and (value or word != "average"):
            return value, f"{word} {code(name)} ({shown(fit, name, value)})"
    return value, f"{code(name)} = {shown(fit, name, value)}"
