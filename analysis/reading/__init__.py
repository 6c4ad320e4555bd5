"""One reader for the page, the command line and the API.

Text and workbooks become a grid of cells, which is trimmed to the table and then typed column by column.
Formats that know their types become a DataFrame, which is only brought to the types that a Table promises.
"""

import os
from pathlib import Path, PurePath
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import formats, frames, limits
from unbend.analysis.reading.overrides import TYPES, Overrides
from unbend.analysis.reading.report import Report, listed
from unbend.analysis.table import Table

Source: TypeAlias = str | os.PathLike[str] | bytes | pd.DataFrame | Table


def read(source: Source, *, name: str | None = None, **overrides: Any) -> Table:
    """Read a path, a file's bytes or a DataFrame. A Table is returned as it is.

    Each override takes the place of a guess: `separator`, `decimal`, `header`, `footer`, `encoding`, `multiline`,
    `missing`, `sheet` and `labels` for the file, and `types`, `decimals`, `dates` and `merge` by column.
    """
    if isinstance(source, Table):
        return source
    given, report = Overrides.checked(overrides), Report()
    if isinstance(source, pd.DataFrame):
        frame = frames.normalised(source, given, report)
    elif isinstance(source, bytes | bytearray | memoryview):
        frame = formats.parse(memoryview(bytes(source)), given, report)
    elif isinstance(source, str | os.PathLike):
        frame = formats.parse(_contents(Path(source)), given, report)
        name = name or PurePath(source).stem
        # Or Arrow keeps what the parse took, twice the file's size, for a next one that may never come.
        pa.default_memory_pool().release_unused()
    else:
        raise UnbendError(f"A {type(source).__name__} is not a table. Give a file's path, its bytes or a DataFrame.")
    # Not an error: another sheet or header row renames the columns under settings that were made earlier.
    if unknown := given.unknown_columns(frame.columns):
        report.notice(f"The settings for {listed(unknown)} were not used, because the table has no such column.")
    for column, dtype in zip(frame.columns, frame.dtypes, strict=True):
        report.guess("types", frames.type_of(dtype), TYPES, column)
    return Table(frame, name or "table", tuple(report.notices), tuple(report.guesses))


def _contents(path: Path) -> memoryview:
    try:
        with path.expanduser().open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            limits.check_bytes(size)
            if not size:
                # A pipe has no size, and perhaps no end.
                return memoryview(file.read(limits.MAX_BYTES + 1))
            # Arrow's memory comes in large pages, which fill several times faster than those of `bytes`.
            data = memoryview(pa.allocate_buffer(size)).cast("B")
            return data[: file.readinto(data)]
    except (OSError, RuntimeError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UnbendError(f"`{path!s:.200}` cannot be opened: {reason}. Check the path.") from error
