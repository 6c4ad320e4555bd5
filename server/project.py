"""The project file: a zip of JSON and Parquet that carries the data and the view to another installation."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pandas.api import types

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import limits
from unbend.analysis.table import Notice, Table

VERSION = 1
SUFFIX = ".unbend"
MANIFEST = "unbend-project.json"
MAX_MANIFEST_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Project:
    table: Table
    view: dict[str, Any]
    held_out: Table | None


def pack(table: Table, view: dict[str, Any], held_out: Table | None = None) -> bytes:
    """`view` is any JSON object. The reader's guesses stay behind, with the original file that they are about."""
    tables = {"table": table} | ({"held_out": held_out} if held_out else {})
    about = {
        role: {"name": each.name, "notices": [{"message": n.message, "column": n.column} for n in each.notices]}
        for role, each in tables.items()
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(MANIFEST, json.dumps({"version": VERSION, "view": view, **about}), zipfile.ZIP_DEFLATED)
        for role, each in tables.items():
            archive.writestr(f"{role}.parquet", each.frame.to_parquet(index=False, compression="zstd"))
    return buffer.getvalue()


def is_project(path: Path) -> bool:
    """By its suffix, or by the name of its first member, which a zip holds at byte 30."""
    with path.open("rb") as file:
        start = file.read(30 + len(MANIFEST))
    return path.suffix == SUFFIX or (start[:2], start[30:]) == (b"PK", MANIFEST.encode())


def unpack(path: Path) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(_member(archive, MANIFEST, MAX_MANIFEST_BYTES), parse_constant=lambda _: None)
            if manifest["version"] > VERSION:
                raise UnbendError("A newer version of Unbend saved this project. Upgrade Unbend to open it.")
            held_out = _table(archive, "held_out", manifest) if "held_out" in manifest else None
            return Project(_table(archive, "table", manifest), dict(manifest["view"]), held_out)
    # zipfile raises RuntimeError for a password or an unknown compression, and Arrow raises OSError for bad pages.
    except (
        *(zipfile.BadZipFile, zlib.error, pa.ArrowException),
        *(EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError),
    ) as error:
        raise UnbendError("This project file is damaged. Save the project again, or upload its data.") from error


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    size = archive.getinfo(name).file_size
    if size > limit:
        raise UnbendError(
            f"`{name}` in this project unpacks to {size / 2**20:,.0f} MB, and the limit is {limit / 2**20:,.0f} MB. "
            "Save the project again with fewer rows or columns."
        )
    # Asking for the declared size, not for everything, also bounds a member that understates it.
    with archive.open(name) as member:
        return member.read(size)


def _table(archive: zipfile.ZipFile, role: str, manifest: dict[str, Any]) -> Table:
    file = pq.ParquetFile(pa.BufferReader(_member(archive, f"{role}.parquet", limits.MAX_UNPACKED_BYTES)))
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
    frame = file.read().to_pandas(ignore_metadata=True)
    if frame.empty or not frame.columns.is_unique or not all(map(_is_table_type, frame.dtypes)):
        raise ValueError("not the columns of a Table")
    notices = (Notice(str(n["message"]), n["column"] and str(n["column"])) for n in manifest[role]["notices"])
    return Table(frame, str(manifest[role]["name"]), tuple(notices))


def _is_table_type(dtype: Any) -> bool:
    return (
        dtype in ("float64", "int64", "str")
        or isinstance(dtype, pd.CategoricalDtype)
        or types.is_datetime64_dtype(dtype)
    )
