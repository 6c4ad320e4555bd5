"""The progress of a long request, kept in the store's folder so that any worker can report it or cancel it."""

import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Flask, abort, request

from unbend.analysis.errors import Cancelled
from unbend.server.folder import Folder

_EVERY = 0.25


@contextmanager
def job(folder: Folder, id: str) -> Iterator[Callable[[float], None]]:
    """Gives the function that reports the share done. A quick job never touches the disk."""
    path, last, started = _path(folder, id), time.monotonic(), False

    def progress(done: float) -> None:
        nonlocal last, started
        if time.monotonic() - last < _EVERY:
            return
        if not started:
            path.mkdir(exist_ok=True)
        last, started = time.monotonic(), True
        try:
            (path / "done").write_text(f"{done:.3f}")
        except FileNotFoundError:
            raise Cancelled from None

    try:
        yield progress
    finally:
        if started:
            shutil.rmtree(path, ignore_errors=True)


def attach_jobs(app: Flask, folder: Folder) -> None:
    """GET gives the share done, or nothing. DELETE cancels. Only the page that started a job knows its random id."""

    @app.route("/job/<id>", methods=["GET", "DELETE"])
    def report(id: str) -> dict[str, str]:
        if request.method == "DELETE":
            shutil.rmtree(_path(folder, id), ignore_errors=True)
        try:
            return {"done": (_path(folder, id) / "done").read_text()}
        except FileNotFoundError:
            return {}


def _path(folder: Folder, id: str) -> Path:
    return folder.incoming / f"job-{id}" if re.fullmatch(r"[0-9a-f]{1,40}", id) else abort(400)
