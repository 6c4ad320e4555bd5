"""The rows that pull hardest on the fit, and those that are left out."""

import numpy as np

from unbend.analysis.arrays import Index
from unbend.analysis.checks import COOKS
from unbend.analysis.views.influence import contour, most_influential, pulling_residuals
from unbend.analysis.words import figure
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.details.parts import explained, paged
from unbend.components.explore.fit_panel import dots
from unbend.components.tooltip import tooltip
from unbend.scene.scene import Scene

_LISTED = 6
_MEASURES = {
    "cooks": ("Cook's distance", f"How far the fit would move without this row. Above {COOKS} is far."),
    "leverage": ("Leverage", "How unusual the row's predictors are, from 0 to 1."),
    "standardised": ("Std. residual", "How far the row lies from the fit, in standard deviations."),
}


def influence(scene: Scene) -> list[w.Children]:
    solution = scene.fit.solution
    if solution.perfect:
        why = "The fit is perfect, so no row has a residual by which to measure its pull."
        return [w.card("Influence", w.note(why)), _left_out(scene)]
    top = most_influential(solution, _LISTED)
    if solution.cooks is None:
        why = "A penalised fit has no leverage or Cook's distance. These rows have the largest residuals."
        return [w.card("Rows furthest from the fit", w.note(why), _listed(scene, top)), _left_out(scene)]
    far = not (solution.cooks[top] > COOKS / 3).any()
    reading = (
        f"Aim for no point beyond the orange lines, where Cook's distance passes {COOKS} and 1. "
        + "No row comes near, so they may lie outside the plot. " * far
        + "Click a point or drag a box to select rows."
    )
    advice = "They are blue in the plot. Leave one out to see what it decides; drop it for good only if it is wrong."
    return [
        w.card("Leverage and residuals", w.note(reading), w.plot(_figure(scene, top))),
        w.card("Most influential rows", w.note(advice), _listed(scene, top)),
        _left_out(scene),
    ]


def _figure(scene: Scene, top: Index) -> fig.Figure:
    fit, shown = scene.fit, scene.shown
    x, y = fit.solution.leverage, pulling_residuals(fit.solution)
    assert x is not None
    kind = "Pearson " if fit.solution.residual_name != "Residual" else "capped " * (fit.spec.method_name == "robust")
    x_axis = fig.axis("Leverage", x[shown], x[top], 0)
    y_axis = fig.axis(f"Standardised {kind}residual", y[shown], y[top], -2, 2, pad=0.08)
    layers = [fig.rule(y=0), dots(scene, x[shown], y[shown])]
    for distance in (COOKS, 1):
        leverage, size = contour(distance, fit.solution.rank, float(np.max(x_axis.high)))
        layers += [
            fig.line(leverage, sign * size, "trend", dashed=True, width=1.5 * distance + 0.3) for sign in (1, -1)
        ]
    # A long table's sample may lack them.
    unseen = np.setdiff1d(top, shown)
    layers += [fig.points(x[unseen], y[unseen], fit.rows.numbers[unseen])] if len(unseen) else []
    layers += [fig.points(x[top], y[top], colour="fit", hollow=True)] if len(top) else []
    return fig.Figure("Standardised residuals against leverage", x_axis, y_axis, layers)


def _listed(scene: Scene, top: Index) -> w.Children:
    measures = {key: values for key in _MEASURES if (values := getattr(scene.fit.solution, key)) is not None}
    rows = [
        [
            tooltip(scene, row)[0],
            *(figure(values[place], 3) for values in measures.values()),
            _button("Leave out", "leave_out", row),
        ]
        for place, row in zip(top, scene.fit.rows.numbers[top].tolist(), strict=True)
    ]
    return w.table(["Row", *(explained(*_MEASURES[key]) for key in measures), ""], rows, "rows")


def _left_out(scene: Scene) -> w.Children:
    if not scene.state.out:
        return None
    out, pager = paged(scene, "out", scene.state.out, 10)
    lines = {row: tooltip(scene, row) for row in out}
    rows = [
        [title, ", ".join(rest[:-1]), _button("Put back", "put_back", row)] for row, (title, *rest) in lines.items()
    ]
    everything = w.button("Put all back", "put_back", value=scene.state["out"], kind="chip") if len(out) > 1 else ""
    return w.card("Left out", w.table(["Row", "Values", everything], rows, "text rows"), pager, kind="wide")


def _button(label: str, action: str, row: int) -> w.Children:
    return w.button(label, action, value=row, kind="chip", aria_label=f"{label} row {row}")
