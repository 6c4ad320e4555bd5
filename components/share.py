"""The Share dialog."""

from unbend.components import widgets as w
from unbend.scene.scene import Scene


def dialog(scene: Scene) -> w.Children:
    return None
