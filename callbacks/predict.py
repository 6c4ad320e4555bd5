"""The actions of the Predict tab, and its download."""

import json
import re
from contextlib import suppress

import pandas as pd

from unbend.analysis.errors import UnbendError
from unbend.analysis.exports import safe_csv
from unbend.analysis.reading import read
from unbend.callbacks.action import Action, typed_number
from unbend.components.predict.form import inputs_of
from unbend.components.predict.many import predicted
from unbend.scene.scene import Scene
from unbend.scene.state import State

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def predict_at(scene: Scene, name: str, text: str) -> State:
    """An empty text goes back to the typical value."""
    given = {key: value for key, value in scene.state.json("at", {}).items() if key != name}
    if not (each := inputs_of(scene).get(name)) or not text.strip():
        return scene.state.changed(at=given)
    if each.is_date and each.read(text := _as_iso(text.strip())) is None:
        raise UnbendError(f"“{text[:40]}” is not a date. Type one such as {each.written(each.typical)}.")
    return scene.state.changed(at=given | {name: text if each.levels or each.is_date else each.written(_number(text))})


def predict_goal(scene: Scene, _: str, text: str) -> State:
    return scene.state.changed(goal=_number(text) if text.strip() else "")


def predict_rows(scene: Scene, _: str, answer: str) -> State:
    return scene.state.changed(new=json.loads(answer)["id"])


def predictions_download(scene: Scene, arg: str) -> tuple[str, bytes]:
    """The uploaded rows, and after them the columns of `Fit.predict`."""
    table, results = predicted(scene)
    frame = table.frame.copy(deep=False)
    for name, values in results.items():
        while name in frame:
            name = f"{name} (model)"
        frame[name] = values
    return f"{table.name} predictions.csv", safe_csv(frame)


def _as_iso(text: str) -> str:
    """A date in any spelling that the reader takes without doubt."""
    with suppress(UnbendError):
        table = read(pd.DataFrame({"date": [text]}), types={"date": "date"})
        if not (table.notices or text.isdecimal()) and pd.notna(value := table.frame["date"][0]):
            return str(value).removesuffix(" 00:00:00")
    return text


def _number(text: str) -> float:
    """Also as this tab prints one, such as −24,280."""
    text = text.strip().replace("−", "-")
    return typed_number(text.replace(",", "") if _GROUPED.fullmatch(text) else text)


ACTIONS: dict[str, Action] = {"predict_at": predict_at, "predict_goal": predict_goal, "predict_rows": predict_rows}
