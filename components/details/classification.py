"""How well a yes-or-no model sorts the rows, at a threshold that the user chooses."""

from dataclasses import replace

from dash import html

from unbend.analysis.meaning.phrases import code, level
from unbend.analysis.methods.base import Confusion
from unbend.analysis.words import MISSING, figure
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.details.parts import guide_figure
from unbend.scene.scene import Scene

_SLIDER = "threshold-slider"
_STOPS = [each / 100 for each in range(1, 100)]


def classification(scene: Scene) -> list[w.Children]:
    fit, threshold = scene.fit, scene.state.number("threshold", 0.5, _STOPS[0], _STOPS[-1])
    cells = fit.solution.confusion(threshold)
    assert cells
    no, yes = map(level, fit.response.levels) if fit.response.levels else ("0", "1")
    area = (
        f"The area under the curve (AUC) is {fit.summary['auc']:.3f}: guessing gives 0.5, and a perfect model 1. "
        "The dot is the present threshold."
    )
    rule = f"A row is called {yes} if its fitted chance that {code(fit.response.name)} is {yes} reaches the threshold."
    slider = w.slider(_SLIDER, "Threshold", _STOPS, [f"{each:.2f}" for each in _STOPS], threshold, "set", "threshold")
    control = w.labelled("Threshold", slider, w.live(_SLIDER, f"{threshold:.2f}", "readout"))
    table = w.table(
        ["", f"Called {yes}", f"Called {no}"],
        [
            [f"Truly {yes}", html.B(figure(cells.true_positive)), figure(cells.false_negative)],
            [f"Truly {no}", figure(cells.false_positive), html.B(figure(cells.true_negative))],
        ],
    )
    caution = w.note("These are the rows that the model learnt from, so new rows will do a little worse.")
    return [
        w.card("ROC curve", w.note(area), w.plot(_roc(scene, cells))),
        w.card("Confusion table", w.note(rule), control, table, html.P(_rates(cells, yes, no)), caution),
    ]


def _roc(scene: Scene, cells: Confusion) -> fig.Figure:
    curve, (found, alarms, missed, cleared) = guide_figure(scene), cells
    here = fig.marker(alarms / (alarms + cleared), found / (found + missed))
    return replace(curve, layers=[*(layer for layer in curve.layers if layer.kind != "marker"), here])


def _rates(cells: Confusion, yes: str, no: str) -> str:
    def share(part: float, rest: float) -> str:
        return f"{part / (part + rest):.1%}" if part + rest else MISSING

    found, alarms, missed, cleared = cells
    return (
        f"{share(found + cleared, alarms + missed)} of the rows are called right: {share(found, missed)} of the "
        f"{yes} rows (sensitivity), and {share(cleared, alarms)} of the {no} rows (specificity)."
    )
