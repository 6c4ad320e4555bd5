"""The requests that change no state: a drag's frames, a hovered row, and downloads."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

from flask import Flask, Response, request, send_file

from unbend.analysis.errors import UnbendError
from unbend.callbacks.downloads import DOWNLOADS
from unbend.components.explore.frames import frames
from unbend.components.tooltip import tooltip
from unbend.components.widgets import json
from unbend.scene.scene import Scene
from unbend.scene.state import State
from unbend.scene.workspace import Workspace
from unbend.server.owner import owner

Handler = Callable[[Scene, dict[str, Any]], Response]


def register(app: Flask, workspace: Workspace) -> None:
    def view(handler: Handler) -> Callable[[], Response]:
        def respond() -> Response:
            asked = request.get_json()
            try:
                return handler(Scene(State(), workspace, owner()).at(State.parse(asked["state"])), asked)
            except UnbendError as error:
                return _json({"error": str(error)}, 422)

        return respond

    for name, handler in {"frames": _frames, "row": _row, "download": _download}.items():
        app.add_url_rule(f"/{name}", name, view(handler), methods=["POST"])


def _frames(scene: Scene, asked: dict[str, Any]) -> Response:
    return _json(frames(scene, [float(stop) for stop in asked["stops"][:201]]))


def _row(scene: Scene, asked: dict[str, Any]) -> Response:
    return _json(tooltip(scene, int(asked["row"])))


def _download(scene: Scene, asked: dict[str, Any]) -> Response:
    name, content = DOWNLOADS[asked["kind"]](scene, asked["arg"])
    return send_file(BytesIO(content), as_attachment=True, download_name="".join(filter(str.isprintable, name)))


def _json(value: Any, status: int = 200) -> Response:
    return Response(json(value), status, mimetype="application/json")
