"""The Data tab."""

from unbend.components import widgets as w
from unbend.scene.scene import Scene


def tab(scene: Scene) -> w.Children:
    return None
