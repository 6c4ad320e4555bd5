"""The Lessons tab, and the banner of an open lesson."""

from unbend.components import widgets as w
from unbend.scene.scene import Scene


def tab(scene: Scene) -> w.Children:
    return None


def banner(scene: Scene) -> w.Children:
    return None
