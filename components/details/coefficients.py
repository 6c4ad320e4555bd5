"""The table that R's `summary` prints, and the equation."""

import math
from typing import Any

from dash import html

from unbend.analysis.checks import CLEAR
from unbend.analysis.fit import Fit
from unbend.analysis.views.leaving import same_units
from unbend.analysis.words import MISSING, figure, p_value
from unbend.components import widgets as w
from unbend.components.details.parts import explained, paged
from unbend.scene.scene import Scene

_COLUMNS = {
    "estimate": ("Estimate", "The fitted coefficient. The Meaning tab puts it in words."),
    "std_error": ("Std. error", "How much the estimate would vary from one sample to the next."),
    "statistic": ("t", "The estimate in standard errors. Beyond about ±2 it is clearly not 0."),
    "p_value": ("p", "How often chance alone would give an estimate this far from 0."),
    "conf_low": ("Lower 95%", "The low end of the 95% confidence interval."),
    "conf_high": ("Upper 95%", "The high end of the 95% confidence interval."),
}
_LONGEST_EQUATION = 4_000


def coefficients(scene: Scene) -> list[w.Children]:
    fit = scene.fit
    rows, pager = paged(scene, "coefficients", fit.coefficients)
    notes = [w.note(text) for text in _absences(fit) if text]
    return [
        w.card(
            "Coefficients",
            _table(scene, rows),
            pager,
            html.Div([*map(html.P, _summary(fit.summary))]),
            *notes,
            kind="wide",
        ),
        w.card("Equation", *_equations(scene), kind="wide"),
    ]


def _table(scene: Scene, rows: Any) -> w.Children:
    """A column that the method cannot fill is left out."""
    keys = [key for key in _COLUMNS if any(row[key] is not None for row in rows)]
    named = {"statistic": "z"} if math.isinf(scene.fit.solution.df_tests) else {}
    header = ["Term", *(explained(named.get(key, _COLUMNS[key][0]), _COLUMNS[key][1]) for key in keys)]
    cells = [[row["term"], *((p_value if key == "p_value" else figure)(row[key]) for key in keys)] for row in rows]
    if scene.with_all_rows:
        same = same_units(scene.fit, scene.with_all_rows)
        before = {
            row["term"]: figure(row["estimate"]) + " *" * (row["term"] not in same)
            for row in scene.with_all_rows.coefficients
        }
        header.insert(2, explained("With all rows", "The estimate if no row were left out."))
        cells = [[*row[:2], before.get(row[0], MISSING), *row[2:]] for row in cells]
        if any(row[0] not in same for row in cells):
            why = "* Not in the same units: λ, or this column's scale, is learnt from the rows and changed with them."
            return html.Div([w.table(header, cells), w.note(why)])
    return w.table(header, cells)


def _summary(summary: dict[str, Any]) -> list[str]:
    df = f"{round(summary['df_residual'], 1):,.10g}"
    lines = {
        "sigma": f"Residual standard error {{}} on {df} degrees of freedom.",
        "null_deviance": f"Deviance {figure(summary['deviance'])} on {df} degrees of freedom ({{}} with no predictor).",
        "dispersion": "Dispersion {}.",
        "r_squared": "R² {}.",
        "adj_r_squared": "Adjusted R² {}.",
    }
    parts = [line.format(figure(summary[key])) for key, line in lines.items() if summary.get(key) is not None]
    if summary["statistic"] is None:
        return [" ".join(parts)]
    test = f"F = {figure(summary['statistic'])} on {summary['df_model']:,} and {df} degrees of freedom"
    p = f"p = {p_value(summary['p_value'])}".replace("= <", "<")
    verdict = "clearly better" if summary["p_value"] < CLEAR else "not clearly better"
    return [" ".join(parts), f"{test}, {p}: the model is {verdict} than one with no predictor."]


def _absences(fit: Fit) -> list[str]:
    """Why numbers are missing."""
    aliased = any(row["estimate"] is None for row in fit.coefficients)
    flat = not fit.spec.is_curve and not fit.spec.terms
    return [
        fit.solution.absent,
        "The fit is perfect, so there is no scatter to base tests on." * fit.solution.perfect,
        "A term with no estimate repeats other terms, so its effect cannot be told from theirs." * aliased,
        "The F test asks whether the predictors help, and this model has none." * (flat and not fit.solution.absent),
    ]


def _equations(scene: Scene) -> list[w.Children]:
    found = scene.equations
    forms = {"As fitted": found.fitted, "In original units": found.original} if found.original else {"": found.fitted}
    return [*(_equation(label, text) for label, text in forms.items()), *map(w.note, found.notes)]


def _equation(label: str, text: str) -> w.Children:
    shown = text if len(text) <= _LONGEST_EQUATION else f"{text[:_LONGEST_EQUATION]} …"
    copy = w.button("Copy", kind="chip", data_local="copy", data_copy=text)
    return html.Div([label and html.Span(label, className="label"), html.Pre(shown), copy], className="formula")
