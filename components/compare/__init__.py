"""The Compare tab. Only the open view computes."""

from dash import html

from unbend.components import widgets as w
from unbend.components.compare import degrees, models, stepwise
from unbend.scene.scene import Scene

# Each view's title, its controls and its results.
VIEWS = {
    "models": ("Models", models.tools, models.view),
    "degrees": ("Degrees", degrees.tools, degrees.view),
    "stepwise": ("Stepwise", stepwise.tools, stepwise.view),
}


def tab(scene: Scene) -> w.Children:
    chosen = scene.state.choice("compare", VIEWS)
    _, tools, view = VIEWS[chosen]
    switch = w.segments("What to compare", {key: each[0] for key, each in VIEWS.items()}, chosen, "set", "compare")
    return html.Div([html.Header([switch, *tools(scene)]), *view(scene)], className="compare")
