from unbend.components.explore.profile_panel import reach
from unbend.scene.scene import Scene
from unbend.scene.simulated import truth_of
from unbend.scene.state import State
from unbend.scene.workspace import Workspace
from unbend.server.store import Store


def test_the_sliders_range_does_not_give_the_hidden_lambda_away(tmp_path):
    states = (State().changed(data="simulated", model="y ~ x", challenge=True, size=2000, draw=n) for n in range(99))
    state = next(each for each in states if truth_of(each).lambda_ == 2)
    scene = Scene(state, Workspace(Store(tmp_path)), "")
    assert reach(scene) == (-2, 2)
    assert reach(scene.at(state.changed(guess=1))) == (-3, 3)
