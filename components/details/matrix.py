"""The matrix behind the fit, and the equations that least squares solves."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from dash import html

from unbend.analysis.fit import Fit
from unbend.analysis.views.normal_equations import condition_numbers, normal_equations
from unbend.analysis.words import count, figure
from unbend.components import widgets as w
from unbend.components.explore.labels import response_label
from unbend.scene.scene import Scene

_ROWS, _COLUMNS = 6, 11
# Belsley, Kuh and Welsch's mark for columns that nearly repeat each other.
_ILL_CONDITIONED = 30


def matrix(scene: Scene) -> list[w.Children]:
    fit = scene.fit
    if fit.spec.is_curve:
        why = "A curve is not linear in its parameters, so it has no fixed matrix X. It is fitted by repeated steps."
        return [w.card("Design matrix", w.note(why))]
    return [
        w.card("The design matrix X", *_design(fit), kind="wide"),
        w.card("The normal equations", *_equations(fit), kind="wide"),
        _conditioning(scene),
    ]


def _design(fit: Fit) -> list[w.Children]:
    problem, first = fit.solution.problem, fit.rows.take(np.arange(min(_ROWS, len(fit.y))))
    names, x = problem.design.names, problem.design.matrix(first)[:, :_COLUMNS]
    y = problem.z[: len(first)] + fit.response.offset
    more = ["…"] * (len(names) > _COLUMNS)
    header = [
        "Row",
        *names[:_COLUMNS],
        *more,
        f"Response: {response_label(fit, False) if fit.response.chain else fit.response.name}",
    ]
    rows = [
        [f"{row:,}", *map(_entry, cells), *more, figure(z)] for row, cells, z in zip(first.numbers, x, y, strict=True)
    ]
    reading = (
        f"X has {count(len(fit.y), 'row')} and {count(len(names), 'column')}, one for each coefficient. "
        "These are its first rows, beside the response y."
    )
    return [w.note(reading), w.table(header, rows, "design")]


def _equations(fit: Fit) -> list[w.Children]:
    problem, solution = fit.solution.problem, fit.solution
    if fit.spec.method_name != "ols":
        how = (
            "adds a penalty to them" if solution.penalty is not None else "solves them again and again with new weights"
        )
        return [w.note(f"Least squares solves XᵀX b = Xᵀy once. This method {how}. Choose least squares to see them.")]
    found, xt = normal_equations(problem, _COLUMNS), "XᵀW" if problem.weighting else "Xᵀ"
    b, cut = solution.estimates[problem.design.kept][:_COLUMNS], problem.design.rank > _COLUMNS
    reading = f"Least squares picks the coefficients b that solve {xt}X b = {xt}y."
    reading += " W holds the weights." * bool(problem.weighting)
    reading += " Columns that repeat others are left out." * (not problem.design.kept.all())
    reading += f" Only the first {_COLUMNS} of {problem.design.rank:,} columns are shown." * cut
    parts = [
        _block("", [[name] for name in found.names], cut, "names"),
        _block(f"{xt}X", [[*map(_entry, row), *["…"] * cut] for row in found.products], cut),
        html.Span("×"),
        _block("b", [[_entry(each)] for each in b], cut, "solved"),
        html.Span("="),
        _block(f"{xt}y", [[_entry(each)] for each in found.right], cut),
    ]
    return [
        w.note(reading),
        html.Div(html.Div(parts, className="product dense" if len(b) > _ROWS else "product"), className="scroller"),
    ]


def _entry(value: float) -> str:
    """Sums of raw powers have more digits than a row of them has room for."""
    return figure(value) if abs(value) < 1e6 else re.sub(r"\+0?", "", f"{value:.2e}").replace("-", "−")


def _block(title: str, rows: Sequence[Sequence[Any]], cut: bool, kind: str = "") -> html.Div:
    """A column is one piece of text, which keeps the components few."""
    columns = [
        html.Div("\n".join([" ".join(cell.split()) for cell in column] + ["⋮"] * cut))
        for column in zip(*rows, strict=True)
    ]
    return html.Div([html.B(title), html.Div(columns)], className=f"block {kind}")


def _conditioning(scene: Scene) -> w.Children:
    problem = scene.fit.solution.problem
    found = scene.memo(("condition", scene.spec), lambda: condition_numbers(problem))
    if found is None:
        return w.card("Condition number", w.note("X is too large for it to be worked out here."), kind="wide")
    raw, scaled = found
    overlap = "nearly repeat each other" if scaled > _ILL_CONDITIONED else "are well apart"
    text = (
        f"The condition number of X is {figure(raw, 3)}, and that of XᵀX is its square, {figure(raw * raw, 3)}. "
        f"With every column scaled to length 1 it is {figure(scaled, 3)}: the columns {overlap}."
    )
    reading = (
        "It says how much a small error in the data can grow in b, and 1 is ideal. Centring, or an orthogonal "
        "polynomial, lowers it. Unbend factors X and never inverts XᵀX, which would lose twice as many digits."
    )
    return w.card("Condition number", html.P(text), w.note(reading), kind="wide")
