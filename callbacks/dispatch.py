"""The one callback: an event and the state go in, and the next state and the regions that changed come out."""

import logging
from hashlib import blake2b
from typing import Any

import numpy as np
import orjson
from dash import ClientsideFunction, Dash, Input, Output

from unbend.analysis.errors import Cancelled, UnbendError
from unbend.callbacks import compare, data, general, lessons, method, predict, predictors, response, share, simulator
from unbend.callbacks.action import Action
from unbend.components import page
from unbend.components.message import message
from unbend.scene.scene import Scene
from unbend.scene.state import State
from unbend.scene.workspace import Workspace
from unbend.server.jobs import job
from unbend.server.owner import owner

ACTIONS: dict[str, Action] = {
    name: action
    for module in (general, response, predictors, method, compare, predict, data, lessons, share, simulator)
    for name, action in module.ACTIONS.items()
}
OPEN = "open"
_FAULT = "Unbend failed at this, through no fault of yours. Your work is as it was. The server's log has the details."


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(Output(page.REPLY, "data"), Input(page.EVENT, "data"))
    def respond(event: dict[str, Any]) -> dict[str, Any]:
        with job(workspace.store.folder, event["id"]) as progress:
            return answer(Scene(State(), workspace, owner(), progress), event)

    app.clientside_callback(ClientsideFunction("unbend", "receive"), Input(page.REPLY, "data"))


def answer(blank: Scene, event: dict[str, Any]) -> dict[str, Any]:
    """After an error the state stays, and so does the picture. A link that cannot be opened whole opens in part."""
    state = tried = State()
    try:
        state = tried = State.parse(event["state"])
        if event["action"] != OPEN:
            tried = ACTIONS[event["action"]](blank.at(state), event["arg"], event["value"])
        return _reply(blank.at(tried), event, None)
    except UnbendError as error:
        trouble = message(error, tried, state["model"])
    except Cancelled:
        trouble = None
    except Exception:
        logging.getLogger("unbend").exception("The action %r failed", event["action"])
        trouble = message(UnbendError(_FAULT), tried, "")
    if event["action"] != OPEN:
        return {"id": event["id"], "failed": True, "regions": _changed({page.MESSAGE: trouble}, {})}
    try:
        scene = blank.at(blank.workable(state.only("data", "read", "model", "where", "out", "pins", "projector")))
    except UnbendError:
        scene = blank.at(blank.workable(State()))
    return _reply(scene, event, trouble) | {"failed": True}


def _reply(scene: Scene, event: dict[str, Any], trouble: Any) -> dict[str, Any]:
    with np.errstate(all="ignore"):
        regions = _changed(page.regions(scene) | {page.MESSAGE: trouble}, event["have"])
    return {
        "id": event["id"],
        "state": str(scene.state),
        "flags": page.flags(scene),
        "regions": regions,
        "title": scene.table.name,
    }


def _changed(regions: dict[str, Any], have: dict[str, str]) -> dict[str, tuple[str, str]]:
    """Each as its digest and its JSON, leaving out those that the page has already."""
    texts = {
        name: orjson.dumps(children, default=lambda component: component.to_plotly_json())
        for name, children in regions.items()
    }
    digests = {name: blake2b(text, digest_size=8).hexdigest() for name, text in texts.items()}
    return {name: (digest, texts[name].decode()) for name, digest in digests.items() if have.get(name) != digest}
