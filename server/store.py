"""Uploaded tables and who may see them. All state is in one folder, which workers and hosts can share."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import platformdirs

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import limits
from unbend.analysis.table import Table
from unbend.server import intake, saved
from unbend.server.folder import Folder
from unbend.server.upload import Entry, Upload, combined, reading_name, split

DEFAULT_QUOTA = 20 * 2**30

BROKE_OFF = "The upload broke off before the end of the file. Send it again."
_UNAVAILABLE = (
    "This table is not available: it was deleted, or it is private to the browser that uploaded it. "
    "Ask its owner to share it, upload the file yourself, or choose an example."
)
_NOT_YOURS = "Only the browser that uploaded this table can change it. Upload your own copy of the file."


@dataclass(frozen=True)
class Received:
    """`view` and `held_out` (a table's id) come with a project file."""

    id: str
    view: dict[str, Any] | None = None
    held_out: str | None = None


class Store:
    """An id always stands for the same rows. `quota` is in bytes."""

    def __init__(self, folder: str | Path | None = None, quota: int = DEFAULT_QUOTA) -> None:
        path = folder or os.environ.get("UNBEND_STORE") or platformdirs.user_data_dir("unbend", appauthor=False)
        self.folder = Folder(Path(path).expanduser().absolute(), quota)
        self.secret = os.environ.get("UNBEND_SECRET") or self.folder.secret()

    def add(
        self, source: IO[bytes] | str | Path | Table, name: str, owner: str, overrides: dict[str, Any] | None = None
    ) -> str:
        """Store a file, or a table that has been read already, and return its id."""
        if isinstance(source, Table):
            with self.folder.workspace() as work:
                saved.save(replace(source, name=name), {}, work / "table")
                self.folder.check_room()
                return self._publish(work / "table", None, name, owner)
        if isinstance(source, str | Path):
            with open(source, "rb") as stream:
                return self.receive(stream, name, owner, overrides, os.path.getsize(source)).id
        return self.receive(source, name, owner, overrides).id

    def receive(
        self, stream: IO[bytes], name: str, owner: str, overrides: dict[str, Any] | None = None, size: int | None = None
    ) -> Received:
        """Store a table or a project file. `size` is the length that the sender announced."""
        self.folder.sweep()
        with self.folder.workspace() as work:
            suffix = re.search(r"\.[a-z0-9]{1,10}\Z", name.lower())
            original = work / f"original{suffix[0] if suffix else ''}"
            self._copy(stream, original, size)
            intake.convert(original, name, overrides or {}, work)
            if (work / "view.json").exists():
                original.unlink()
                return self._publish_project(work, owner)
            self.folder.check_room()
            return Received(self._publish(work / "table", original, name, owner))

    def table(self, id: str, owner: str) -> Table:
        with self._open(id, owner) as (_, reading):
            return saved.load(reading)

    def entry(self, id: str, owner: str) -> Entry:
        with self._open(id, owner) as (upload, reading):
            return upload.entry(reading, owner)

    def owned(self, owner: str) -> list[Entry]:
        """The owner's uploads, newest first, each as it was last read, and `shared` if any reading of it is."""
        entries = []
        for upload in map(Upload, self.folder.tables.iterdir()):
            # Passed over: a stray file, an upload that is being deleted, and one from a newer version.
            with suppress(FileNotFoundError, NotADirectoryError, UnbendError):
                if upload.belongs_to(owner):
                    shared = any(upload.path.glob("*/shared"))
                    entries.append(replace(upload.entry(upload.readings()[-1], owner), shared=shared))
        return sorted(entries, key=lambda entry: entry.added, reverse=True)

    def reread(self, id: str, owner: str, overrides: dict[str, Any]) -> str:
        """Read the original again, with `overrides` on top of those of `id`, which keeps its rows. None undoes one."""
        with self._open(id, owner, to_change=True) as (upload, reading):
            overrides = combined(upload.entry(reading, owner).overrides, overrides)
            target = upload.path / reading_name(overrides)
            if not target.exists():
                with self.folder.workspace() as work:
                    intake.convert(upload.path / upload.record["source"], upload.record["name"], overrides, work)
                    self.folder.check_room()
                    self.folder.publish(work / "table", target)
            os.utime(target / "reading.json")
            return upload.id(target)

    def delete(self, id: str, owner: str) -> None:
        """Remove the upload, with every reading of it."""
        with self._open(id, owner, to_change=True) as (upload, _):
            self.folder.remove(upload.path)

    def share(self, id: str, owner: str) -> None:
        """Open this one reading to whoever has its id. Another might show a sheet that was not meant for them."""
        with self._open(id, owner, to_change=True) as (_, reading):
            (reading / "shared").touch()

    def unshare(self, id: str, owner: str) -> None:
        """Make every reading of the upload private again."""
        with self._open(id, owner, to_change=True) as (upload, _):
            for reading in upload.readings():
                (reading / "shared").unlink(missing_ok=True)

    @contextmanager
    def _open(self, id: str, owner: str, *, to_change: bool = False) -> Iterator[tuple[Upload, Path]]:
        """Asks the disk every time, so that a delete or a withdrawn share holds at once in every worker."""
        if not (names := split(id)):
            raise UnbendError(_UNAVAILABLE)
        upload = Upload(self.folder.tables / names[0])
        reading = upload.path / names[1]
        try:
            mine = upload.belongs_to(owner)
            if not (reading if mine else reading / "shared").exists():
                raise UnbendError(_UNAVAILABLE)
            if to_change and not mine:
                raise UnbendError(_NOT_YOURS)
            yield upload, reading
        except FileNotFoundError:
            raise UnbendError(_UNAVAILABLE) from None

    def _copy(self, stream: IO[bytes], target: Path, size: int | None) -> None:
        limits.check_bytes(size or 0)
        self.folder.check_room(size or 0)
        with target.open("wb") as file:
            while chunk := stream.read(2**16):
                file.write(chunk)
                limits.check_bytes(file.tell())
            # gunicorn ends a broken upload like a whole one, and half a CSV reads without complaint.
            if size is not None and file.tell() != size:
                raise UnbendError(BROKE_OFF)

    def _publish_project(self, work: Path, owner: str) -> Received:
        self.folder.check_room()
        ids = {
            role: self._publish(work / role, None, saved.name(work / role), owner)
            for role in ("held_out", "table")
            if (work / role).exists()
        }
        return Received(ids["table"], json.loads((work / "view.json").read_text()), ids.get("held_out"))

    def _publish(self, reading: Path, original: Path | None, name: str, owner: str) -> str:
        upload = Upload.build(reading, original, name, owner)
        id = upload.id(upload.readings()[0])
        self.folder.publish(upload.path, self.folder.tables / upload.path.name)
        return id
