"""Sentences that quote the fit's own predictions, for where no coefficient tells the story."""

from typing import Any

import numpy as np

from unbend.analysis.arrays import thinned
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import names
from unbend.analysis.meaning.phrases import code, interval, level, short
from unbend.analysis.meaning.scales import predicted, subject
from unbend.analysis.meaning.slopes import levels_of
from unbend.analysis.meaning.spans import SAMPLE, span_of
from unbend.analysis.typical import held, typical
from unbend.analysis.words import figure, listing

_MOST_LEVELS = 6
_MOST_CASES = 4
_GRID = 201


def contrast(fit: Fit, name: str, brief: bool = False) -> str:
    """One clause, or one for each of a few values of the predictor that this one interacts with."""
    partner = next(iter(partners(fit, name)), None)
    if partner is None:
        return _clause(fit, name, {}, brief)
    cases = [typical(fit.rows, partner)] if brief else _values(fit, partner, _MOST_CASES)
    clauses = (
        f"where {code(partner)} is {shown(fit, partner, case)}, {_clause(fit, name, {partner: case}, brief)}"
        for case in cases
    )
    return "; ".join(clauses)


def partners(fit: Fit, name: str) -> list[str]:
    shared = names(*(node for term in fit.spec.terms if len(term) > 1 and name in names(*term) for node in term))
    return [each for each in shared if each != name and each in fit.predictors]


def is_category(fit: Fit, name: str) -> bool:
    """Also a number that is used as one, for which a value between two levels means nothing."""
    return fit.rows.is_text(name) or any(
        name in names(node) and (levels := levels_of(feature, fit)) and not set(levels) <= {"FALSE", "TRUE"}
        for node, feature in fit.variables.items()
    )


def shown(fit: Fit, name: str, value: Any) -> str:
    return level(value) if isinstance(value, str) else span_of(fit.rows, name).show(value)


def _values(fit: Fit, name: str, most: int) -> list[Any]:
    """The commonest levels in their own order, or a low and a high number."""
    if not is_category(fit, name):
        span = span_of(fit.rows, name)
        return [span.lower, span.upper]
    column = fit.rows[name]
    sample = thinned(column, SAMPLE)
    found, counts = np.unique(sample[sample == sample], return_counts=True)
    return found[np.sort(np.argsort(-counts, kind="stable")[:most])].tolist() or [typical(fit.rows, name)]


def _clause(fit: Fit, name: str, fixed: dict[str, Any], brief: bool) -> str:
    def at(values: Any, intervals: bool) -> list[Any]:
        varying = {name: values} | {other: [value] * len(values) for other, value in fixed.items()}
        return predicted(fit, held(fit.rows, fit.predictors, **varying), intervals)

    values = _values(fit, name, _MOST_LEVELS)
    if brief and len(values) > 2:
        order = np.argsort(at(values, False)[0])
        values = [values[order[0]], values[order[-1]]]
    places = [shown(fit, name, value) for value in values]
    if is_category(fit, name):
        pairs = [f"{each} for {place}" for each, place in zip(_amounts(at(values, not brief)), places, strict=True)]
        return f"by {code(name)}, {subject(fit)} is {listing(pairs, _MOST_LEVELS)}"
    span = span_of(fit.rows, name)
    grid = np.linspace(span.low, span.high, _GRID)
    curve = at(grid, False)[0]
    turns = _turns(curve)
    if len(turns) == 1:
        before, here, after = curve[turns[0] - 1 : turns[0] + 2]
        # The vertex of the parabola through three points of the grid.
        x = grid[turns[0]] + (grid[1] - grid[0]) * (before - after) / (2 * (before - 2 * here + after))
        extreme = "peaks" if here > after else "is lowest"
        turn = f"{extreme} at {short(at([x], False)[0][0])} when {code(name)} is about {span.show(x)}"
        if brief and span.lower < x < span.upper:
            return f"{subject(fit)} {turn}"
    first, last = _amounts(at(values, not brief))
    text = f"as {code(name)} goes from {places[0]} to {places[1]}, {subject(fit)} goes from {first} to {last}"
    if brief or not len(turns):
        return text
    return f"{text}, and it {turn if len(turns) == 1 else f'changes direction {len(turns)} times within the data'}"


def _amounts(columns: list[Any]) -> list[str]:
    """With enough digits to tell them apart."""
    middle = columns[0]
    with np.errstate(all="ignore"):
        digits = int(np.clip(np.nan_to_num(np.log10(np.abs(middle).max() / np.ptp(middle)), posinf=0) + 2.5, 3, 9))
    return [
        "no possible value" if np.isnan(each) else figure(each, digits) + interval(low, high, digits)
        for each, low, high in zip(*columns, strict=True)
    ]


def _turns(curve: Any) -> Any:
    """The places where a curve changes direction, rounding error aside."""
    if not np.isfinite(curve).all():
        return []
    rises = np.diff(curve)
    moving = np.flatnonzero(np.abs(rises) > 1e-11 * np.abs(curve).max())
    return moving[1:][np.diff(np.sign(rises[moving])) != 0]
