"""Sentences for a predictor whose coefficients can be read by themselves."""

import math

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Vector
from unbend.analysis.features import Feature, is_test
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import Call, Name, is_call, names
from unbend.analysis.meaning.phrases import code, level, short
from unbend.analysis.meaning.scales import Scale
from unbend.analysis.meaning.spans import Shape, Span, shape_of, span_of
from unbend.analysis.words import figure

_UNITS = {
    "scale": "standard deviation",
    "robustscale": "interquartile range",
    "minmax": "whole range",
    "meannorm": "whole range",
}


def places_of(fit: Fit, name: str) -> list[int]:
    """The design's columns in which a predictor has a part."""
    terms = {term for term in fit.spec.terms if name in names(*term)}
    return [place for place, column in enumerate(fit.solution.problem.design.columns) if column.term in terms]


def levels_of(feature: Feature, fit: Fit) -> list[str]:
    """Empty for a variable that is a number."""
    values = feature(fit.rows.take(np.arange(1)))
    return list(values.categories) if isinstance(values, pd.Categorical) else []


def slopes(fit: Fit, name: str, scale: Scale, brief: bool = False) -> dict[int, str]:
    """A clause for each of the predictor's columns, or none if they cannot be read one at a time."""
    design, places = fit.solution.problem.design, places_of(fit, name)
    terms = {design.columns[place].term for place in places}
    if len(terms) != 1 or len(term := terms.pop()) != 1 or set(names(*term)) & set(fit.predictors) != {name}:
        return {}
    feature = design.variables[term[0]]
    if levels := levels_of(feature, fit):
        if len(levels) == len(places):
            return {}
        return {
            place: _against(feature, name, each, levels[0], scale.change(coefficient(fit, place, brief)))
            for place, each in zip(places, levels[1:], strict=True)
        }
    shape = shape_of(feature, fit.rows)
    if shape is None:
        return {}
    change = coefficient(fit, places[0], brief) * shape.slope
    span = span_of(fit.rows, name)
    if span.two_valued and isinstance(feature.node, Name):
        where = f"where {code(name)} is {span.show(span.high)} rather than {span.show(span.low)}"
        return {places[0]: f"{where}, {scale.change(change * (span.high - span.low))}"}
    if not shape.logged:
        step, words = _step(feature, shape, span)
        return {places[0]: f"for each {words} {code(name)}, {scale.change(change * step)}"}
    if scale.kind != "ratio":
        return {places[0]: f"for each doubling of {code(name)}, {scale.change(change * math.log(2))}"}
    elasticity = "" if brief else f", an elasticity of {short(change[0] * scale.rate)}"
    return {places[0]: f"for each 1% more {code(name)}, {scale.change(change * math.log(1.01))}{elasticity}"}


def coefficient(fit: Fit, place: int, brief: bool = False) -> Vector:
    """The estimate and its interval, which is NaN if there is none or none is wanted."""
    row = fit.coefficients[place]
    return np.array([row["estimate"], *(None if brief else row[key] for key in ("conf_low", "conf_high"))], float)


def _against(feature: Feature, name: str, this: str, reference: str, change: str) -> str:
    node = feature.node
    if is_test(node):
        test = node.args[0] if isinstance(node, Call) and is_call(node, "I") else node
        return f"where {code(test)}, compared with elsewhere, {change}"
    recoded = isinstance(node, Call) and isinstance(node.args and node.args[0], Call)
    return f"where {code(node if recoded else name)} is {level(this)} rather than {level(reference)}, {change}"


def _step(feature: Feature, shape: Shape, span: Span) -> tuple[float, str]:
    """A step in the column that gives a readable number, and the words that lead up to the column's name."""
    if unit := _UNITS.get(getattr(feature.node, "function", "")):
        step = 1 / abs(shape.slope)
        return step, f"extra {unit} ({short(step)}{' days' if span.date else ''}) of"
    if span.date:
        steps = ((365.25, "year"), (7.0, "week"), (1.0, "day"), (1 / 24, "hour"), (1 / 1440, "minute"))
        step, unit = next((each for each in steps if span.spread > each[0] * (0.5 if each[0] != 7 else 4)), steps[-1])
        return step, f"{unit} later in"
    step = 1.0 if 0.3 <= span.spread < 20 else 10.0 ** math.floor(math.log10(span.spread))
    return step, "extra unit of" if step == 1 else f"extra {figure(step)} of"
