"""What several tabs share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from dash import html

from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.explore import profile_panel
from unbend.scene.scene import Scene

Item = TypeVar("Item")


def paged(scene: Scene, key: str, items: Sequence[Item], most: int = 40) -> tuple[Sequence[Item], w.Children]:
    """The items to show, and the button that shows more or fewer. One list at a time is shown whole."""
    if len(items) <= most:
        return items, None
    if scene.state["whole"] == key:
        return items, w.button(f"Show the first {most}", "set", "whole", kind="chip pager")
    return items[:most], w.button(f"Show all {len(items):,}", "set", "whole", key, kind="chip pager")


def explained(label: str, explanation: str) -> html.Abbr:
    return html.Abbr(label, title=explanation)


def guide_figure(scene: Scene) -> fig.Figure:
    """The method's own curve, as the fourth panel draws it."""
    state = scene.state.changed(fourth=profile_panel.METHOD)
    return profile_panel.figures(replace(scene, state=state), scene.fit)[0]
