"""Whether the table can be read again, and what it was read with."""

from typing import Any

from unbend.analysis.examples import EXAMPLES
from unbend.scene.scene import Scene
from unbend.scene.workspace import OPENED
from unbend.server.upload import same_upload, split


def why_fixed(scene: Scene) -> str:
    """Empty if the table can be read again in another way."""
    key = scene.state["data"]
    if (key == OPENED and scene.workspace.path) or any(same_upload(key, entry.id) for entry in scene.uploads):
        return ""
    if key in EXAMPLES:
        return "An example is built in, so it cannot be read in another way."
    if split(key):
        return "This table was shared with you, and only its owner can have it read in another way."
    return "This table did not come from a file, so it cannot be read in another way."


def overrides_of(scene: Scene) -> dict[str, Any]:
    key = scene.state["data"]
    return scene.workspace.store.entry(key, scene.owner).overrides if split(key) else scene.state.json("read", {})
