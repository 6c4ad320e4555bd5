"""One reading of an upload, as it lies on disk: a folder with the rows as Parquet and the rest as JSON."""

import json
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from unbend.analysis.errors import UnbendError
from unbend.analysis.table import Table

VERSION = 1
ROWS = "table.parquet"
SMALL_CELLS = 500_000


def write_record(path: Path, **fields: Any) -> None:
    path.write_text(json.dumps({"version": VERSION, **fields}), "utf-8")


def read_record(path: Path) -> dict[str, Any]:
    record = json.loads(path.read_text("utf-8"))
    if record["version"] > VERSION:
        raise UnbendError("A newer version of Unbend stored this table. Upgrade Unbend, or upload the file again.")
    return record


def save(table: Table, overrides: dict[str, Any], folder: Path) -> None:
    folder.mkdir(parents=True)
    table.frame.to_parquet(folder / ROWS, index=False)
    (folder / "table.json").write_text(table.to_json(), "utf-8")
    rows, columns = table.frame.shape
    write_record(folder / "reading.json", rows=rows, columns=columns, overrides=overrides)


def name(folder: Path) -> str:
    return json.loads((folder / "table.json").read_text("utf-8"))["name"]


def load(folder: Path) -> Table:
    """A reading never changes, so it is cached: a whole class's small tables, but few large ones."""
    if _cells(folder) <= SMALL_CELLS:
        return _load_small(folder)
    # A class opens a shared link all at once, and must not load a copy each.
    with _one_at_a_time:
        return _load_large(folder)


@lru_cache(maxsize=4096)
def _cells(folder: Path) -> int:
    record = read_record(folder / "reading.json")
    return record["rows"] * record["columns"]


def _load(folder: Path) -> Table:
    return Table.from_json(pd.read_parquet(folder / ROWS), (folder / "table.json").read_text("utf-8"))


_one_at_a_time = threading.Lock()
_load_small = lru_cache(maxsize=128)(_load)
_load_large = lru_cache(maxsize=4)(_load)
