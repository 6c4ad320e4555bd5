"""Turns a received file into saved tables: small plain text at once, anything else under a cap."""

import faulthandler
import json
import sys
from pathlib import Path
from typing import Any

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import read
from unbend.server import capped, project, saved

SMALL_BYTES = 2**20
SMALL_LINES = 5_000


def convert(source: Path, name: str, overrides: dict[str, Any], work: Path) -> None:
    """Write the reading `work/table`. A project also gives `work/view.json`, and perhaps `work/held_out`."""
    if taken := {"name", "source"} & set(overrides):
        raise UnbendError(f"`{min(taken)}` is not a setting of the reader. Leave it out.")
    if _is_small_text(source):
        _convert(source, name, overrides, work)
        return
    (work / "job.json").write_text(json.dumps([str(source), name, overrides]))
    capped.run(__name__, str(work))
    if (refusal := work / "refusal.txt").exists():
        raise UnbendError(refusal.read_text("utf-8"))


def _is_small_text(source: Path) -> bool:
    """Such a file cannot grow into much, and a new process would take far longer than reading it."""
    if source.stat().st_size > SMALL_BYTES:
        return False
    data = source.read_bytes()
    # Every compressed or binary format but gzip is sure to have zero bytes in its header.
    return b"\0" not in data and not data.startswith(b"\x1f\x8b") and len(data.splitlines()) <= SMALL_LINES


def _convert(source: Path, name: str, overrides: dict[str, Any], work: Path) -> None:
    if not project.is_project(source):
        saved.save(read(source, name=name, **overrides), overrides, work / "table")
        return
    opened = project.unpack(source)
    saved.save(opened.table, {}, work / "table")
    if opened.held_out:
        saved.save(opened.held_out, {}, work / "held_out")
    (work / "view.json").write_text(json.dumps(opened.view))


def _do_job(work: Path) -> None:
    # The server ends this process sooner, unless the server itself was killed.
    faulthandler.dump_traceback_later(capped.MAX_SECONDS + 10, exit=True)
    source, name, overrides = json.loads((work / "job.json").read_text())
    try:
        _convert(Path(source), name, overrides, work)
    except UnbendError as error:
        (work / "refusal.txt").write_text(str(error), "utf-8")


if __name__ == "__main__":
    _do_job(Path(sys.argv[1]))
