import gc
import weakref

import pytest

import unbend
from unbend.components import page
from unbend.scene.scene import Scene
from unbend.scene.state import State
from unbend.scene.workspace import Workspace
from unbend.server.store import Store


@pytest.mark.parametrize("model", ["log(mpg) ~ poly(weight, 3) + origin", "boxcox(mpg) ~ ns(weight, df=3)"])
def test_a_fit_is_freed_as_soon_as_it_is_dropped(model, tmp_path):
    """In a cycle, a long table's arrays would pile up until the collector's next full pass."""

    def shown():
        workspace = Workspace(Store(tmp_path), unbend.example("auto"))
        scene = Scene(State({"data": "opened", "model": model}), workspace, "")
        page.regions(scene)
        return weakref.ref(scene.fit), weakref.ref(scene.twin.profile)

    # An import's own frames may be left in a cycle, so all of them happen first.
    shown()
    gc.disable()
    try:
        assert [each() for each in shown()] == [None, None]
    finally:
        gc.enable()
