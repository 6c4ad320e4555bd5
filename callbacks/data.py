"""The actions of the Data tab: reading a file again, moving about the grid, and deleting an upload."""

import json
from typing import Any

import numpy as np

from unbend.analysis.errors import UnbendError
from unbend.analysis.table import Table
from unbend.callbacks.action import Action
from unbend.components.data import grid
from unbend.components.data.paging import page_of
from unbend.components.data.source import overrides_of, why_fixed
from unbend.components.data.uploads import DELETING
from unbend.scene.scene import Scene
from unbend.scene.state import State
from unbend.scene.workspace import OPENED
from unbend.server.upload import combined, same_upload


def reread(scene: Scene, _: str, overrides: str) -> State:
    return _read_with(scene, json.loads(overrides))


def reread_typed(scene: Scene, keyword: str, text: str) -> State:
    if keyword == "missing":
        return _read_with(scene, {keyword: [mark.strip() for mark in text.split(",") if mark.strip()]})
    text = text.strip()
    return _read_with(scene, {keyword: _whole(text, text)}) if text else scene.state


def reread_afresh(scene: Scene, _: str, __: str) -> State:
    return _read_with(scene, dict.fromkeys(overrides_of(scene)))


def sort_rows(scene: Scene, name: str, _: str) -> State:
    """Upwards, then downwards, then not at all."""
    again, descending = scene.state["sort"] == name, bool(scene.state["descending"])
    return scene.state.changed(
        sort="" if again and descending else name, descending=again and not descending, rows_page=""
    )


def go_to_row(scene: Scene, _: str, text: str) -> State:
    if not text.strip():
        return scene.state.changed(found_row="")
    number, total = _whole(text.strip().replace(",", ""), 0), len(scene.table.frame)
    if not 1 <= number <= total:
        raise UnbendError(f"There is no row “{text[:40]}”. Type a number from 1 to {total:,}.")
    order = grid.order_of(scene)
    place = number - 1 if order is None else int(np.argmax(order == number - 1))
    return scene.state.changed(rows_page=page_of(place, grid.ROWS), found_row=number)


def go_to_column(scene: Scene, _: str, name: str) -> State:
    place = list(scene.columns).index(name) if name in scene.columns else 0
    return scene.state.changed(grid_page=page_of(place, grid.COLUMNS), found_column=name)


def relate(scene: Scene, _: str, response: str) -> State:
    return scene.state.changed(relate=response, relations_page="", pairs="")


def add_pair(scene: Scene, names: str, name: str) -> State:
    return scene.state.changed(pairs=[*json.loads(names), name])


def delete_upload(scene: Scene, _: str, id: str) -> State:
    """The state forgets it too. If it was the table in use, the first table takes its place."""
    scene.workspace.store.delete(id, scene.owner)
    gone = [key for key, value in scene.state.values.items() if same_upload(value, id)]
    if "data" in gone:
        return scene.workable(scene.state.only("tab", "view", "projector"))
    return scene.state.changed(**dict.fromkeys([*gone, DELETING]))


def _read_with(scene: Scene, overrides: dict[str, Any]) -> State:
    if reason := why_fixed(scene):
        raise UnbendError(reason)
    if scene.state["data"] == OPENED:
        state = scene.state.changed(read=combined(overrides_of(scene), overrides))
    else:
        state = scene.state.changed(data=scene.workspace.store.reread(scene.state["data"], scene.owner, overrides))
    table = scene.at(state).table
    kept = [row for row in state.out if row <= len(table.frame)] if _numbering(table) == _numbering(scene.table) else []
    # In two steps, so that the rows stay out even if the model has to go.
    return scene.workable(scene.workable(state.changed(out="")).with_out(kept))


def _numbering(table: Table) -> tuple[Any, ...]:
    """Two readings of a file that agree in this give each row the same number."""
    guessed = {guess.keyword: guess.value for guess in table.guesses}
    return guessed.get("sheet"), guessed.get("header"), len(table.frame) + guessed.get("footer", 0)


def _whole(text: str, otherwise: Any) -> Any:
    return int(text) if text.isdecimal() and len(text) < 10 else otherwise


ACTIONS: dict[str, Action] = {
    "reread": reread,
    "reread_typed": reread_typed,
    "reread_afresh": reread_afresh,
    "sort_rows": sort_rows,
    "go_to_row": go_to_row,
    "go_to_column": go_to_column,
    "relate": relate,
    "add_pair": add_pair,
    "delete_upload": delete_upload,
}
