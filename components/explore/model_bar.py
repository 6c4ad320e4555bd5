"""The model as text, which the controls edit too."""

from unbend.components import widgets as w
from unbend.scene.scene import Scene


def model_bar(scene: Scene) -> w.Children:
    pinned = str(scene.spec) in scene.state.pins
    return [
        w.field("Model", scene.state["model"], "model", kind="model", placeholder="response ~ predictors"),
        w.toggle("Pinned" if pinned else "Pin", pinned, "pin", title="Keep this model for the Compare tab"),
        w.button("Suggest", "set", "dialog", "suggest", kind="primary", title="Search for a better model"),
    ]
