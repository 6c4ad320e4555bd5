"""A penalised fit at every penalty: its coefficients, and its cross-validated error."""

import numpy as np

from unbend.analysis.methods.base import Path
from unbend.analysis.words import figure
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.details.parts import guide_figure
from unbend.scene.scene import Scene

_NAMED, _DRAWN = 8, 100


def paths(scene: Scene) -> list[w.Children]:
    solution = scene.fit.solution
    path, penalty = solution.path, solution.penalty
    assert path and penalty is not None
    order = np.argsort(-np.abs(path.coefficients).mean(axis=0), kind="stable")
    colours = {path.names[column]: fig.series(place) for place, column in enumerate(order[:_NAMED])}
    colours |= {"the other terms": "muted"} if len(order) > _NAMED else {}
    kept = np.count_nonzero(solution.estimates[scene.spec.intercept :])
    reading = (
        f"A larger penalty pulls each coefficient towards 0. At {figure(penalty, 3)}, {kept:,} of {len(order):,} "
        "are not 0. Click either plot to set the penalty."
    )
    reading += f" The largest {_DRAWN} are drawn." * (len(order) > _DRAWN)
    return [
        w.card("Coefficient paths", w.note(reading), w.plot(_figure(path, order, penalty)), w.legend(colours)),
        w.card("Cross-validated error", w.note(solution.guide().reading), w.plot(guide_figure(scene))),
    ]


def _figure(path: Path, order: np.ndarray, penalty: float) -> fig.Figure:
    x, curves = np.log10(path.penalties), path.coefficients.T[order[:_DRAWN]]
    now = np.log10(penalty or path.penalties.min())
    layers = [
        *(fig.line(x, curve, "muted", width=0.8) for curve in curves[_NAMED:]),
        *(fig.line(x, curve, fig.series(place)) for place, curve in enumerate(curves[:_NAMED])),
        fig.rule(x=now, label="now" if penalty else "now 0", colour="ink"),
    ]
    x_axis = fig.axis("Penalty", x, now, pad=0.03, kind="log")
    y_axis = fig.axis("Coefficient per standard deviation", curves.ravel(), 0)
    return fig.Figure("Coefficient paths", x_axis, y_axis, layers, on_click="penalty")
