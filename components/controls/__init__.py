"""The side bar. Each control reads its value from the Spec, and its action writes a new Spec."""

from unbend.components import widgets as w
from unbend.scene.scene import Scene


def is_open(scene: Scene, name: str) -> bool:
    return scene.state["more"] == name


def more(scene: Scene, name: str, title: str) -> w.Children:
    """Opens one set of the rarer options, and closes any other."""
    shown = is_open(scene, name)
    return w.button(
        "", "set", "more", "" if shown else name, kind="icon more", title=title, aria_expanded=str(shown).lower()
    )


def number_text(value: float) -> str:
    return f"{value:.12g}"
