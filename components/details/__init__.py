"""The tabs below the panels."""

from unbend.components import widgets as w
from unbend.scene.scene import Scene


def details(scene: Scene) -> w.Children:
    return None
