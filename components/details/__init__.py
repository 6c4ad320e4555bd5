"""The tabs below the panels. Only the open one computes anything."""

from collections.abc import Callable

from dash import html

from unbend.components import widgets as w
from unbend.components.details.checks import checks
from unbend.components.details.classification import classification
from unbend.components.details.coefficients import coefficients
from unbend.components.details.distributions import distributions
from unbend.components.details.influence import influence
from unbend.components.details.matrix import matrix
from unbend.components.details.meaning import meanings
from unbend.components.details.paths import paths
from unbend.components.details.steps import steps
from unbend.scene.scene import Scene

# Each gives a list of cards. The first is the default.
TABS: dict[str, Callable[[Scene], list[w.Children]]] = {
    "coefficients": coefficients,
    "meaning": meanings,
    "classification": classification,
    "paths": paths,
    "checks": checks,
    "influence": influence,
    "distributions": distributions,
    "steps": steps,
    "matrix": matrix,
}


def details(scene: Scene) -> w.Children:
    applies = {
        "classification": scene.fit.summary["auc"] is not None,
        "paths": scene.fit.solution.penalty is not None,
    }
    titles = {key: key.capitalize() for key in TABS if applies.get(key, True)}
    chosen = scene.state.choice("details", titles)
    return [
        w.segments("Details", titles, chosen, "set", "details", kind="tabs"),
        html.Div(TABS[chosen](scene), className=f"cards on-{chosen}"),
    ]
