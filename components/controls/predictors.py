"""The predictors: a row for each, with its log toggle and degree, and the interactions."""

from itertools import combinations, islice

import numpy as np
from dash import html

from unbend.analysis.language.edits import Shape, term_node
from unbend.analysis.language.terms import Term
from unbend.analysis.language.tree import Call, Node, is_call
from unbend.components import widgets as w
from unbend.components.controls import is_open, more
from unbend.components.controls.shapes import for_all, is_numeric, options
from unbend.components.explore import profile_panel
from unbend.components.explore.labels import lambda_text
from unbend.scene.scene import Scene

MOST_DEGREE = 10
MOST_DF = 20
_LISTED = 25


def predictors(scene: Scene) -> w.Children:
    spec = scene.spec
    if spec.is_curve:
        return html.Section([html.H2("Predictors"), _curve_input(scene)])
    listed = spec.terms if scene.state["listed"] else spec.terms[:_LISTED]
    unused = [name for name in scene.columns if name not in (*scene.fit.predictors, *spec.response_columns)]
    present = set(map(frozenset, spec.terms))
    pairs = islice((pair for pair in combinations(spec.variables, 2) if frozenset(pair) not in present), 300)
    crossings = {str(term_node(pair)): _title(pair) for pair in pairs}
    return html.Section(
        [
            html.H2(["Predictors", more(scene, "predictors", "Options for all predictors")]),
            for_all(scene) if is_open(scene, "predictors") else None,
            *(_row(scene, term) for term in listed),
            w.button(f"Show all {len(spec.terms)}", "set", "listed", "1", kind="quiet")
            if listed != spec.terms
            else None,
            html.Div(
                [
                    w.menu("+ Predictor", unused, "add") if unused else None,
                    w.menu("+ Interaction", crossings, "cross") if crossings else None,
                ],
                className="row even",
                hidden=not (unused or crossings),
            ),
        ]
    )


def _title(term: Term) -> str:
    return " × ".join(shape.column if (shape := Shape.of(node)) else str(node) for node in term)


def _row(scene: Scene, term: Term) -> w.Children:
    key, title = str(term_node(term)), _title(term)
    shape = Shape.of(term[0]) if len(term) == 1 else None
    parts: list[w.Children] = [html.Span(title, className="name", title=key)]
    if shape and is_numeric(scene, shape):
        parts.append(w.toggle("log", shape.bend.startswith("log"), "log_predictor", key, aria_label=f"Log of {title}"))
        parts.append(_degree(shape, key))
    elif shape:
        parts.append(html.Small("categories"))
    elif is_call(term[0], "pca") and len(term) == 1:
        parts.append(_components(term[0]))
    parts.append(more(scene, f"x:{shape.column}", f"More options for {title}") if shape else None)
    parts.append(w.button("", "remove", key, kind="icon close", title=f"Remove {title}"))
    opened = shape and is_open(scene, f"x:{shape.column}")
    return html.Div(
        [
            html.Div(parts, className="row"),
            _codes(scene, shape, key) if shape else None,
            options(scene, shape, key) if shape and opened else None,
            *(_sliders(scene, term[0], shape, key) if shape else []),
        ],
        className="predictor",
    )


def _codes(scene: Scene, shape: Shape, key: str) -> w.Children:
    """A column of only 1, 2 and 3 is more often three groups than an amount."""
    if shape != Shape(shape.column) or scene.fit.rows.is_text(shape.column):
        return None
    values = np.unique(scene.fit.rows[shape.column][:2_000]).tolist()
    if not 3 <= len(values) <= 6 or values != list(range(1, len(values) + 1)) or len(scene.fit.y) < 3 * len(values):
        return None
    return w.note(f"Only 1 to {len(values)}.", w.button("Treat as categories", "bend", key, "factor", kind="chip"))


def _degree(shape: Shape, key: str) -> w.Children:
    spline = shape.basis in ("ns", "bs")
    degrees = sorted({*range(3 if shape.basis == "bs" else 1, (MOST_DF if spline else MOST_DEGREE) + 1), shape.degree})
    choices = {str(degree): f"{'df' if spline else 'deg'} {degree}" for degree in degrees}
    return w.select(f"Degree of {shape.column}", choices, str(shape.degree), "degree", key, kind="small")


def _components(node: Node) -> w.Children:
    assert isinstance(node, Call)
    choices = {str(k): f"keep {k}" for k in range(1, min(len(node.args), 20) + 1)}
    return w.select(
        "Components to keep", choices, str(dict(node.keywords).get("k", 2)), "components", node, kind="small"
    )


def _sliders(scene: Scene, node: Node, shape: Shape, key: str) -> list[w.Children]:
    """Live controls for a power and for a spline's df."""
    place, parts = scene.spec.variables.index(node), []
    if shape.bend == "power":
        _, peak, value = profile_panel.power_of(scene, node)
        stops, name = np.linspace(-3, 3, 121).round(2).tolist(), f"power-{place}"
        slider = w.slider(
            name,
            f"Power of {shape.column}",
            stops,
            [*map(lambda_text, stops)],
            value,
            "power",
            shape.column,
            shade=peak.interval,
        )
        best = w.button("Best", "power", shape.column, kind="chip", title="The power that fits best")
        parts.append(w.labelled("Power", w.live(name, lambda_text(value), "readout"), slider, best))
    if shape.basis in ("ns", "bs"):
        sizes, name = list(range(3 if shape.basis == "bs" else 1, MOST_DF + 1)), f"df-{place}"
        slider = w.slider(
            name, f"Flexibility of {shape.column}", sizes, [*map(str, sizes)], shape.degree, "df", shape.column
        )
        parts.append(w.labelled("Spline df", w.live(name, str(shape.degree), "readout"), slider))
    return parts


def _curve_input(scene: Scene) -> w.Children:
    if scene.spec.parameters or len(scene.fit.predictors) != 1:
        return w.note("The curve's formula names its predictors. Edit it in the model text.")
    numeric = [
        name for name in scene.columns if name not in scene.spec.response_columns and not scene.fit.rows.is_text(name)
    ]
    return w.select("Predictor of the curve", numeric, scene.fit.predictors[0], "curve_input")
