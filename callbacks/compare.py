"""The actions of the Compare tab and the Suggest dialog."""

import json

from unbend.callbacks.action import Action
from unbend.callbacks.general import pin
from unbend.scene.scene import Scene
from unbend.scene.state import State


def pin_all(scene: Scene, _: str, models: str) -> State:
    for model in json.loads(models):
        scene = scene.at(pin(scene, model, "1"))
    return scene.state.changed(tab="compare", compare="", dialog="")


def held_out(scene: Scene, _: str, answer: str) -> State:
    return scene.state.changed(test=json.loads(answer)["id"])


ACTIONS: dict[str, Action] = {"pin_all": pin_all, "held_out": held_out}
