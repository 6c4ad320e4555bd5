"""The actions of the simulator."""

import random

from unbend.analysis.simulation import FORMS
from unbend.callbacks.action import Action
from unbend.scene.scene import Scene
from unbend.scene.state import State


def simulate(scene: Scene, key: str, value: str) -> State:
    return scene.workable(scene.state.changed(**{key: value}, out=""))


def draw(scene: Scene, *_: str) -> State:
    """A challenge starts again from λ = 1, with the right form, so that λ is all there is to find."""
    state = scene.state.changed(draw=random.randrange(10**6), out="", guess="")
    if state["challenge"]:
        state = state.changed(model=f"y ~ {FORMS[state.choice('form', FORMS)].terms}", fourth="", where="")
    return state


def challenge(scene: Scene, _: str, on: str) -> State:
    return draw(scene.at(scene.state.changed(challenge=on)))


def guess(scene: Scene, *_: str) -> State:
    return scene.state.changed(guess=f"{1 if scene.dial.value is None else scene.dial.value:g}")


ACTIONS: dict[str, Action] = {
    "simulate": simulate,
    "draw": draw,
    "challenge": challenge,
    "guess": guess,
    "many_draws": lambda scene, _, on: scene.state.changed(fourth="draws" if on else ""),
}
