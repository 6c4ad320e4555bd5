"""Sharing uploads, withdrawing them, and the project file."""

import re

from unbend.callbacks.action import Action
from unbend.components.share import uploads_in, view_of
from unbend.scene.scene import Scene
from unbend.scene.state import State
from unbend.server import project


def share(scene: Scene, _: str, ids: str) -> State:
    for id in ids.split(","):
        scene.workspace.store.share(id, scene.owner)
    return scene.state


def withdraw(scene: Scene, _: str, ids: str) -> State:
    for id in ids.split(","):
        scene.workspace.store.unshare(id, scene.owner)
    return scene.state


def project_download(scene: Scene, _: str) -> tuple[str, bytes]:
    """The rows travel as they were read, and ids mean nothing elsewhere, so the view names neither."""
    ids = uploads_in(scene.state)
    view = view_of(scene.state).changed(**dict.fromkeys(["data", "read", *ids]))
    held_out = scene.workspace.store.table(ids["test"], scene.owner) if "test" in ids else None
    stem = re.sub(r"\.\w{1,8}$", "", scene.table.name) or "project"
    return stem + project.SUFFIX, project.pack(scene.table, {"state": str(view)}, held_out)


ACTIONS: dict[str, Action] = {"share": share, "withdraw": withdraw}
