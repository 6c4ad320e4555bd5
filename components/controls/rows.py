"""Which rows are used, and how they are drawn."""

from dash import html

from unbend.analysis.conditions import conditions
from unbend.components import widgets as w
from unbend.components.controls import is_open, more
from unbend.components.explore.fit_panel import SMOOTHERS
from unbend.scene.scene import Scene


def rows(scene: Scene) -> w.Children:
    state, columns = scene.state, {"": "None"} | {name: name for name in scene.columns}
    clear = w.button("", "set", "where", kind="icon close", title="Clear the filter") if state["where"] else None
    box = w.field("Row filter", state["where"], "set", "where", placeholder="All rows", kind="code")
    options = [
        w.labelled("Facet by", w.select("Facet by", columns, state.choice("facet", columns), "set", "facet")),
        w.labelled(
            "Smoother", w.select("Smoother on the data", SMOOTHERS, state.choice("smooth", SMOOTHERS), "set", "smooth")
        ),
    ]
    return html.Section(
        [
            html.H2("Rows"),
            w.labelled("Filter", box, clear, more(scene, "filter", "Build a filter")),
            _builder(scene) if is_open(scene, "filter") else None,
            w.labelled(
                "Colour by",
                w.select("Colour by", columns, state.choice("colour", columns), "set", "colour"),
                more(scene, "drawing", "Facets and smoothers"),
            ),
            html.Div(options, className="options") if is_open(scene, "drawing") else None,
        ]
    )


def _builder(scene: Scene) -> w.Children:
    name = scene.state.choice("pick", [*scene.fit.predictors, *scene.columns])
    found = scene.memo(("conditions", name), lambda: conditions(scene.table, name))
    return html.Div(
        [
            w.labelled("Column", w.select("Column to filter on", scene.columns.keys(), name, "set", "pick")),
            w.labelled("Keep rows", w.menu("Where it…", found, "narrow")),
        ],
        className="options",
    )
