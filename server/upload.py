"""One upload on disk: whose it is, its original bytes, and a folder for each way it has been read.

A table's id is the upload's random name followed by a digest of the overrides that it was read with.
"""

import hashlib
import json
import re
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from unbend.analysis.table import Choice
from unbend.server import saved

_ID = re.compile(r"([0-9a-f]{24})([0-9a-f]{12})")


@dataclass(frozen=True)
class Entry:
    """What can be said of a stored table without loading it. `size` is its upload's bytes on disk."""

    id: str
    name: str
    added: datetime
    rows: int
    columns: int
    size: int
    overrides: dict[str, Any]
    shared: bool
    mine: bool


def split(id: str) -> tuple[str, str] | None:
    """The names of an id's upload and reading. Ids come from URLs, so nothing else may reach a path."""
    match = _ID.fullmatch(id)
    return (match[1], match[2]) if match else None


def same_upload(id: str, other: str) -> bool:
    """Whether both are readings of one upload."""
    names, others = split(id), split(other)
    return bool(names and others and names[0] == others[0])


def combined(earlier: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    """`overrides` on top of `earlier`. None leaves a choice to the reader again."""
    return {key: value for key, value in Choice("", overrides).applied_to(earlier).items() if value is not None}


def reading_name(overrides: dict[str, Any]) -> str:
    return _digest(json.dumps(overrides, sort_keys=True))[:12]


@dataclass(frozen=True)
class Upload:
    path: Path

    @classmethod
    def build(cls, reading: Path, original: Path | None, name: str, owner: str) -> Self:
        """Gather a first reading and its original in a new folder beside them. Without one, the rows are the source."""
        path = reading.with_name(secrets.token_hex(12))
        path.mkdir()
        first = reading.rename(path / reading_name(saved.read_record(reading / "reading.json")["overrides"]))
        source = original.rename(path / original.name).name if original else f"{first.name}/{saved.ROWS}"
        saved.write_record(path / "upload.json", name=name, owner=_digest(owner), added=time.time(), source=source)
        return cls(path)

    @property
    def record(self) -> dict[str, Any]:
        return saved.read_record(self.path / "upload.json")

    def belongs_to(self, owner: str) -> bool:
        return secrets.compare_digest(_owner_digest(self.path), _digest(owner))

    def id(self, reading: Path) -> str:
        return self.path.name + reading.name

    def readings(self) -> list[Path]:
        """The one chosen last comes last."""
        found = [path for path in self.path.iterdir() if path.is_dir()]
        return sorted(found, key=lambda reading: (reading / "reading.json").stat().st_mtime_ns)

    def entry(self, reading: Path, owner: str) -> Entry:
        record, about = self.record, saved.read_record(reading / "reading.json")
        return Entry(
            id=self.id(reading),
            name=record["name"],
            added=datetime.fromtimestamp(record["added"], UTC),
            rows=about["rows"],
            columns=about["columns"],
            size=sum(path.stat().st_size for path in self.path.rglob("*") if path.is_file()),
            overrides=about["overrides"],
            shared=(reading / "shared").exists(),
            mine=self.belongs_to(owner),
        )


@lru_cache(maxsize=2**16)
def _owner_digest(upload: Path) -> str:
    """It never changes, and every request asks. In a busy worker each file operation queues for the GIL again."""
    return saved.read_record(upload / "upload.json")["owner"]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
