"""Principal components: how much each holds, what it is made of, and where the rows lie."""

import numpy as np

from unbend.analysis.features import Feature
from unbend.analysis.meaning import kind_of_response
from unbend.analysis.steps.pca import Pca
from unbend.analysis.words import figure
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.details.parts import paged
from unbend.components.explore.fit_panel import grouping
from unbend.scene.scene import Scene

_MOST = 8


def principal_components(scene: Scene) -> list[w.Children]:
    variables = scene.fit.variables.values()
    return [
        card
        for feature in variables
        if isinstance(step := feature.step, Pca)
        for card in (_variance(scene, feature, step), _scores(scene, feature, step))
    ]


def _variance(scene: Scene, feature: Feature, step: Pca) -> w.Children:
    shares, kept = 100 * np.array(step.variance_explained[: 2 * _MOST]), len(step.loadings)
    places, labels = np.arange(len(shares)), step.suffixes(len(shares))
    bars = [
        fig.boxes(places[part] - 0.35, places[part] + 0.35, 0, shares[part], colour)
        for part, colour in ((places < kept, "fit"), (places >= kept, "muted"))
        if part.any()
    ]
    plot = fig.Figure("Variance explained", fig.categories("", labels), fig.Axis("% of variance", 0, 100), bars)
    loadings = np.round(step.loadings[:_MOST], 3).T
    columns, pager = paged(scene, "loadings", list(zip(feature.inputs, loadings, strict=True)), 12)
    header = ["Loadings", *(f"{labels[place]} ({shares[place]:.1f}%)" for place in range(min(kept, _MOST)))]
    table = w.table(header, [[str(each.node), *map(figure, row)] for each, row in columns])
    reading = "The model keeps the blue components. A loading is a column's weight in a component."
    return w.card("Variance explained", w.note(reading), w.plot(plot, kind="low"), table, pager)


def _scores(scene: Scene, feature: Feature, step: Pca) -> w.Children:
    fit, shown = scene.fit, scene.shown
    scores, name = feature(fit.rows.take(shown)), fit.response.name
    y, label = (scores[:, 1], "PC2") if len(step.loadings) > 1 else (fit.y[shown], name)
    labels, codes = list[str](), None
    if colours := grouping(scene, "colour"):
        labels, codes = colours.labels, colours.codes[shown]
    elif kind_of_response(fit.y) == "binary":
        labels, codes = [f"{name} = {each}" for each in fit.response.levels or "01"], fit.y[shown].astype(int)
    points = fig.points(scores[:, 0], y, fit.rows.numbers[shown], codes)
    plot = fig.Figure("Principal component scores", fig.axis("PC1", scores[:, 0]), fig.axis(label, y), [points])
    legend = w.legend({each: fig.series(place) for place, each in enumerate(labels)})
    return w.card("Scores", w.note("Each point is a row. Rows that are alike lie close."), w.plot(plot), legend)
