"""The actions on the state as a whole: the table, the model text, pins and rows."""

import json

from unbend.analysis.errors import UnbendError
from unbend.callbacks.action import Action
from unbend.scene.scene import Scene
from unbend.scene.state import State, row_numbers

MOST_PINS = 12


def set_key(scene: Scene, key: str, value: str) -> State:
    return scene.state.changed(**{key: value.strip() if key == "where" else value})


def model(scene: Scene, _: str, text: str) -> State:
    if not text.strip():
        raise UnbendError("The model text is empty. Write `response ~ predictors`, or use the controls.")
    return scene.state.changed(model=text.strip(), dialog="")


def open_model(scene: Scene, _: str, text: str) -> State:
    return model(scene, _, text).changed(tab="")


def data(scene: Scene, _: str, key: str) -> State:
    tab = "data" if scene.state["tab"] == "data" else ""
    return scene.workable(scene.state.only("projector").changed(data=key, tab=tab))


def uploaded(scene: Scene, _: str, answer: str) -> State:
    """A project file brings its view with it."""
    received = json.loads(answer)
    if received.get("view") is None:
        return data(scene, _, received["id"])
    view = State.parse(str(received["view"].get("state", "")))
    return scene.workable(view.changed(data=received["id"], test=received["held_out"] or view["test"]))


def pin(scene: Scene, text: str, on: str) -> State:
    """With no text, the current model: as it is now, which may be newer than the button."""
    text = text or str(scene.spec)
    others = [each for each in scene.state.pins if each != text]
    if on and len(others) >= MOST_PINS:
        raise UnbendError(f"{MOST_PINS} models are pinned, which is the limit. Remove one in the Compare tab.")
    return scene.state.changed(pins=[*others, text] if on else others)


def leave_out(scene: Scene, _: str, rows: str) -> State:
    return scene.state.with_out({*scene.state.out, *row_numbers(rows)})


def put_back(scene: Scene, _: str, rows: str) -> State:
    return scene.state.with_out(set(scene.state.out) - set(row_numbers(rows)))


def narrow(scene: Scene, _: str, condition: str) -> State:
    old = scene.state["where"]
    return scene.state.changed(where=" & ".join(filter(None, [f"({old})" if "|" in old else old, condition])))


ACTIONS: dict[str, Action] = {
    "set": set_key,
    "go": lambda _, __, state: State.parse(state),
    "model": model,
    "open_model": open_model,
    "data": data,
    "uploaded": uploaded,
    "pin": pin,
    "leave_out": leave_out,
    "put_back": put_back,
    "narrow": narrow,
}
