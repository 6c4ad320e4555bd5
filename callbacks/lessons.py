"""The actions of lessons."""

from unbend.analysis.errors import UnbendError
from unbend.callbacks import simulator
from unbend.callbacks.action import Action
from unbend.scene import lessons
from unbend.scene.lessons import ANSWER, LESSON, STEP
from unbend.scene.scene import Scene
from unbend.scene.simulated import SIMULATED
from unbend.scene.state import State


def open_step(scene: Scene, key: str, place: str) -> State:
    """Nothing of the last view stays but the size of the type, so a step looks the same however it is reached."""
    if not (lesson := lessons.find(scene.workspace.lessons, key)):
        raise UnbendError("That lesson can no longer be opened. The Lessons tab lists those that can.")
    step = lesson.steps[lesson.place(State({STEP: place})) - 1]
    return step.state.changed(projector=scene.state["projector"])


def close(scene: Scene, _: str, tab: str) -> State:
    return scene.state.changed(**dict.fromkeys([LESSON, STEP, ANSWER]), tab=tab or scene.state["tab"])


def open_simulator(scene: Scene, _: str, challenge: str) -> State:
    state = scene.state.only("projector").changed(data=SIMULATED, model="y ~ x")
    return simulator.challenge(scene.at(state), _, challenge) if challenge else state


ACTIONS: dict[str, Action] = {"open_step": open_step, "close_lesson": close, "open_simulator": open_simulator}
