"""What Unbend adds to the Flask app under the dashboard."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import PureWindowsPath
from typing import Any

from flask import Flask, current_app, request
from werkzeug.exceptions import HTTPException

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import limits
from unbend.server import UPLOAD
from unbend.server.capped import UNREADABLE
from unbend.server.guards import HEALTH, guard
from unbend.server.owner import owner, recognise_owners
from unbend.server.store import BROKE_OFF, Store

MAX_REQUEST_BYTES = 32 * 2**20

Answer = tuple[dict[str, Any], int]


def attach(app: Flask, store: Store, hosts: Iterable[str] = (), script_hashes: Iterable[str] = ()) -> None:
    """Add the guards, the owner's cookie, the upload route and the health check.

    `hosts` are the names to answer to besides loopback; "*" is any. With `script_hashes`, from Dash's
    `csp_hashes()`, no other inline script can run.
    """
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    guard(app, hosts, script_hashes)
    recognise_owners(app, store.secret)
    app.add_url_rule(UPLOAD, "upload", lambda: _upload(store), methods=["POST"])
    app.add_url_rule(HEALTH, "health", lambda: _health(store))


def _upload(store: Store) -> Answer:
    """The body is the file itself, and `?name=` its name."""
    # One byte over, so that the reader's own check is the one that speaks.
    request.max_content_length = limits.MAX_BYTES + 1
    name = PureWindowsPath(request.args.get("name", "")).name[-200:] or "table"
    try:
        limits.check_bytes(request.content_length or 0)
        received = store.receive(request.stream, name, owner(), size=request.content_length)
    except UnbendError as error:
        return _refuse(str(error), 413 if (request.content_length or 0) > limits.MAX_BYTES else 422)
    except HTTPException:
        return {"error": BROKE_OFF}, 400
    except OSError as error:
        current_app.logger.exception("An upload could not be stored")
        return _refuse(f"The server could not store the file ({error.strerror}). Tell whoever runs it.", 507)
    except Exception:
        current_app.logger.exception("An upload could not be read")
        return _refuse(UNREADABLE, 500)
    return ({"id": received.id} if received.view is None else asdict(received)), 200


def _refuse(message: str, status: int) -> Answer:
    # A browser that is still sending shows a network error in place of the answer.
    with suppress(HTTPException):
        while request.stream.read(2**16):
            pass
    return {"error": message}, status


def _health(store: Store) -> Answer:
    if all(os.access(folder, os.W_OK) for folder in (store.folder.incoming, store.folder.tables)):
        return {"status": "ok"}, 200
    return {"status": "the store's folder is missing or cannot be written"}, 503
