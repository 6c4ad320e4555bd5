"""The figures of Compare and Suggest. Their fits need not use the rows of the scene's own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from unbend.analysis.fit import Fit
from unbend.analysis.views import sample
from unbend.analysis.views.overlay import Overlay, moves_rows, overlay
from unbend.analysis.views.residuals import against, normal_quantiles, rounded_off
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.compare import parts
from unbend.components.explore.labels import column_axis, response_label
from unbend.scene.scene import Scene


def curves_card(
    scene: Scene, fits: Mapping[int, Fit], along: str, guide: Fit, legend: w.Children, *tools: w.Children
) -> w.Children:
    """`fits` are by the place of their colour. `guide` is the best of them."""
    models, numeric = list(fits.values()), not guide.rows.is_text(along)
    beyond = numeric and bool(scene.state["beyond"])
    found = overlay(models, along, beyond, guide)
    # Past the last colour they repeat, dashed.
    lines = [
        fig.line(*curve, fig.series(place), dashed=fig.series(place) != f"series-{place}")
        for place, curve in zip(fits, found.curves, strict=True)
    ]
    figure = _over_data(
        guide, along, found, [fig.points(found.x, found.y, guide.rows.numbers[found.shown], colour="muted"), *lines]
    )
    readings = {
        "The data lie in the shaded part. Outside it, every curve is a guess.": beyond,
        f"In the units of `{guide.response.name}`, whatever scale was fitted.": not beyond,
        "Other predictors are held at typical values, and the best model moves the points to match.": moves_rows(
            models
        ),
        "Other predictors are held at typical values, so a curve need not follow the points.": (
            not moves_rows(models) and any(set(fit.predictors) - {along} for fit in models)
        ),
    }
    reading = " ".join(text for text, holds in readings.items() if holds) + sampled(guide)
    toggle = w.toggle("Beyond the data", beyond, "set", "beyond", title="Follow the curves past the data's range")
    plot = w.plot(_widened(figure, found) if beyond else figure, kind="tall")
    return parts.card("Curves", reading, plot, legend, tools=[*tools, *([toggle] if numeric else [])])


def sampled(fit: Fit) -> str:
    return f" Drawing a sample of the {len(fit.y):,} rows, with the extremes." if len(fit.y) > sample.MOST else ""


def fit_preview(fit: Fit, along: str) -> fig.Figure:
    found = overlay([fit], along)
    figure = _over_data(fit, along, found, [fig.points(found.x, found.y), fig.line(*found.curves[0])])
    return replace(figure, caption=f"Fit along {along}", bare=True)


def residuals(fit: Fit, colour: str = "trend") -> fig.Figure:
    values = rounded_off(fit.solution)
    found = against(fit.solution.fitted, values, sample.shown(len(values), [fit.solution.fitted, values]))
    reach = np.abs(found.y).max()
    layers = [fig.rule(y=0), fig.points(found.x, found.y), fig.line(*found.trend, colour)]
    x, y = fig.axis("Fitted value", found.x), fig.axis("Residual", -reach, reach)
    return fig.Figure(f"Residuals of {fit.spec}", x, y, layers, "Residuals", bare=True)


def qq(fit: Fit, colour: str) -> fig.Figure:
    found = normal_quantiles(fit.solution, sample.shown(len(fit.y), [fit.solution.residuals]))
    layers = [
        fig.band(found.grid, found.low, found.high, colour, 0.16),
        fig.line(found.grid, found.line, colour, width=1.5),
        fig.points(found.x, found.y),
    ]
    x, y = fig.axis("Normal quantile", found.grid), fig.axis("Residual", found.y, also=[found.low, found.high])
    return fig.Figure(f"Normal Q-Q plot of {fit.spec}", x, y, layers, "Normal Q-Q", bare=True)


def _over_data(fit: Fit, along: str, found: Overlay, layers: Sequence[fig.Layer]) -> fig.Figure:
    x = column_axis(fit.rows, along, found.levels, found.x)
    y = fig.axis(response_label(fit, True), found.y, also=[y for _, y in found.curves])
    return fig.Figure(f"{y.label} against {x.label}, with the fitted curves", x, y, layers)


def _widened(figure: fig.Figure, found: Overlay) -> fig.Figure:
    """There is room above and below to see a curve leave, but not so much that the data become a flat line."""
    room = (figure.y.high - figure.y.low) * 0.6
    heights = [np.clip(y, figure.y.low - room, figure.y.high + room) for _, y in found.curves]
    x = fig.axis(figure.x.label, found.x, *(x for x, _ in found.curves), pad=0.01, kind=figure.x.kind)
    y = fig.axis(figure.y.label, found.y, *heights, pad=0)
    y = replace(y, low=np.fmin(y.low, figure.y.low), high=np.fmax(y.high, figure.y.high))
    shade = fig.boxes(np.nanmin(found.x), np.nanmax(found.x), y.low, y.high, "muted", 0.12)
    return replace(figure, x=x, y=y, layers=[shade, *figure.layers])
