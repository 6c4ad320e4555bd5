"""The four live panels: each a heading, a line on how to read it, and its figures."""

from collections.abc import Callable

from dash import html

from unbend.analysis.checks import Check
from unbend.analysis.fit import Fit
from unbend.analysis.views.effect import is_binary
from unbend.components import figure as fig
from unbend.components import simulator
from unbend.components import widgets as w
from unbend.components.explore import fit_panel, profile_panel, residual_panels
from unbend.components.explore.fit_panel import FITTED
from unbend.scene.scene import Scene
from unbend.scene.simulated import is_secret

# Each draws the scene's own fit, or the same model at the many λ of a drag.
FIGURES: dict[str, Callable[[Scene, Fit], list[fig.Figure]]] = {
    "fit": fit_panel.figures,
    "residuals": residual_panels.residuals,
    "qq": residual_panels.qq,
    "profile": profile_panel.figures,
}


def visible(scene: Scene) -> list[str]:
    """One panel may be enlarged, and the others then compute nothing."""
    return [scene.state["large"]] if scene.state["large"] in FIGURES else list(FIGURES)


def panel(scene: Scene, name: str) -> w.Children:
    if name == "profile" and is_secret(scene.state):
        return simulator.question()
    title, reading, tools = _HEADINGS[name](scene)
    large = scene.state["large"] == name
    icon, hint = ("shrink", "Show all four panels") if large else ("enlarge", f"Enlarge: {title}")
    size = w.button("", "set", "large", "" if large else name, kind=f"icon {icon}", title=hint)
    plots = [w.plot(figure, f"{name}-{place}") for place, figure in enumerate(FIGURES[name](scene, scene.fit))]
    colours = fit_panel.grouping(scene, "colour") if name == visible(scene)[0] != "profile" else None
    return [
        html.Header([html.H2(title), *tools, size]),
        html.P(reading, className="reading"),
        html.Div(plots, className=f"plots of-{min(len(plots), 7)}"),
        colours
        and w.legend({label: fig.series(place) for place, label in enumerate(colours.labels)}, scene.state["colour"]),
    ]


Heading = tuple[str, w.Children, list[w.Children]]


def _fit(scene: Scene) -> Heading:
    fit, along = scene.fit, fit_panel.along_of(scene)
    tools: list[w.Children] = [
        w.segments("Scale", fit_panel.SCALES, scene.state.choice("scale", fit_panel.SCALES), "set", "scale")
    ]
    # Without a λ or a transformation, the two scales are one.
    tools = tools if scene.twin or fit.response.chain else []
    if fit.predictors:
        options = {name: f"along {name}" for name in fit.predictors} | {FITTED: "observed against fitted"}
        tools.insert(0, w.select("Plot the data against", options, along, "set", "along", kind="quiet"))
    if along == FITTED:
        reading = "Aim for points along the diagonal."
    elif len(fit.predictors) > 1 and is_binary(fit):
        reading = "The curve holds the other predictors at typical values. The points are as observed."
    elif len(fit.predictors) > 1:
        reading = "Aim for points along the curve. Other predictors are held at typical values."
    else:
        reading = "Aim for points along the curve." + (
            "" if fit.solution.absent else " Bands: 95% confidence and prediction."
        )
    if fit_panel.true_curve(scene, fit, along):
        reading = "Aim for the truth: the dashed green line."
    if len(scene.shown) < len(fit.y):
        aim = reading.partition(". ")[0].rstrip(".")
        reading = f"{aim}. Drawing {len(scene.shown):,} of {len(fit.y):,} rows, with the extremes."
    return "Fit", reading, tools


def _residuals(scene: Scene) -> Heading:
    options = {FITTED: "against fitted values"} | {name: f"against {name}" for name in scene.fit.predictors}
    chooser = w.select(
        "Plot the residuals against", options, residual_panels.against_of(scene), "set", "against", kind="quiet"
    )
    shape, spread = scene.fit.checks[:2]
    name = shape.along.strip("`")
    # With one predictor, the fitted values show the same bend.
    elsewhere = name in options and name != residual_panels.against_of(scene) and len(scene.fit.predictors) > 1
    link = (
        w.button(f"along {name}", "set", "against", name, kind="pointer settled", title="Show the bend")
        if elsewhere
        else None
    )
    return "Residuals", ["Aim for a flat, even band. ", _state(shape), link, _state(spread)], [chooser]


def _qq(scene: Scene) -> Heading:
    return "Normal Q-Q", ["Aim for points inside the band. ", _state(scene.fit.checks[2])], []


def _profile(scene: Scene) -> Heading:
    subjects, chosen = profile_panel.subjects(scene), profile_panel.subject_of(scene)
    title, reading = profile_panel.heading(scene)
    others = {key: label for key, label in subjects.items() if key != chosen}
    chooser = w.select("What this panel shows", {"": "Show…"} | others, "", "set", "fourth", kind="quiet")
    return title, html.Span(w.prose(reading), className="settled"), [chooser] if len(subjects) > 1 else []


def _state(check: Check) -> html.Span:
    return html.Span(
        f"{check.title}: {check.short}", className=f"state settled {check.state}", title=check.message.replace("`", "")
    )


_HEADINGS: dict[str, Callable[[Scene], Heading]] = {
    "fit": _fit,
    "residuals": _residuals,
    "qq": _qq,
    "profile": _profile,
}
