"""The assumptions in words, the tests behind them, and how far the predictors overlap."""

from dash import html

from unbend.analysis.checks import Check
from unbend.analysis.fit import Fit
from unbend.analysis.views import readings
from unbend.analysis.views.residuals import against
from unbend.analysis.words import MISSING, figure, p_value
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.details.parts import explained, paged
from unbend.components.explore.fit_panel import dots
from unbend.scene.scene import Scene

_TESTS = {"breusch_pagan": "Breusch-Pagan", "shapiro_wilk": "Shapiro-Wilk"}


def checks(scene: Scene) -> list[w.Children]:
    rule = "A check fails only if the sign is both clear and large. On a long table a test alone finds every trifle."
    return [
        w.card("Four checks", html.Ul([*map(_check, scene.fit.checks)], className="sentences"), w.note(rule)),
        w.card("Scale-location", *_scale_location(scene)),
        w.card("Tests", *_tests(scene.fit)),
        w.card("Overlap of the predictors (VIF)", *_overlap(scene)),
    ]


def _check(check: Check) -> html.Li:
    return html.Li(
        [html.Div(f"{check.title}: {check.short}", className=f"state {check.state}"), *w.prose(check.message)]
    )


def _tests(fit: Fit) -> list[w.Children]:
    rows = [
        [_TESTS[key], figure(test.statistic), figure(test.df), p_value(test.p_value)] for key, test in fit.tests.items()
    ]
    said = [html.P(f"{title}: {readings.reading_of_test(fit, key)}") for key, title in _TESTS.items()]
    return [w.table(["Test", "Statistic", "df", "p"], rows), *said]


def _scale_location(scene: Scene) -> list[w.Children]:
    fit = scene.fit
    if fit.solution.perfect:
        return [w.note("The fit is perfect, so the residuals have no spread to show.")]
    found = against(fit.solution.fitted, readings.scale_location(fit), scene.shown)
    plot = fig.Figure(
        "Scale-location plot",
        fig.axis("Fitted value", found.x, shift=fit.response.offset),
        fig.axis("√|standardised residual|", found.y, 0),
        [dots(scene, found.x, found.y), fig.line(*found.trend, "trend")],
    )
    return [w.note("Aim for a level line. One that climbs means that the errors grow with the fit."), w.plot(plot)]


def _overlap(scene: Scene) -> list[w.Children]:
    if not scene.fit.vif:
        return [w.note(readings.why_no_vif(scene.fit))]
    rows, pager = paged(scene, "vif", sorted(scene.fit.vif, key=lambda row: -(row["gvif"] or 0)), 12)
    header = [
        "Term",
        explained("VIF", "The variance inflation factor, generalised for a term of several columns."),
        explained("Interval widened", "Compared with a term that is unrelated to the others."),
        "Reading",
    ]
    cells = [
        [
            row["term"],
            figure(row["gvif"], 3),
            MISSING if row["gvif"] is None else f"× {figure(readings.widening(row['gvif'], row['df']), 3)}",
            readings.reading_of_vif(row["gvif"], row["df"]),
        ]
        for row in rows
    ]
    reading = (
        f"Above about {readings.HIGH_VIF}, a term mostly repeats the others, so its own coefficient is unsure. "
        "Predictions do not suffer. Powers and interactions overlap by design."
    )
    return [w.note(reading), w.table(header, cells), pager]
