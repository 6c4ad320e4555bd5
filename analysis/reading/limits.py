"""How large a table may be. Each limit is set above real use."""

from unbend.analysis.errors import UnbendError

MAX_BYTES = 500 * 2**20
MAX_ROWS = 10_000_000
MAX_COLUMNS = 2_000
# A small compressed or sparse file can stand for a huge table, so these two bound what it grows into.
MAX_UNPACKED_BYTES = 2**30
MAX_CELLS = 250_000_000
# A sheet is held whole, empty cells included, at about 100 bytes a cell.
MAX_SHEET_CELLS = 50_000_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise UnbendError(
            f"The file has {size / 2**20:,.0f} MB, and the limit is {MAX_BYTES / 2**20:,.0f} MB. "
            "Keep only the columns that you need, or save it as Parquet, which is smaller."
        )


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise UnbendError(
            f"The file unpacks to {size / 2**20:,.0f} MB, and the limit is {MAX_UNPACKED_BYTES / 2**20:,.0f} MB. "
            "Save only the rows and columns that you need, as CSV."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise UnbendError(
                f"The table has {count:,} {what}, and the limit is {limit:,}. "
                "Keep only the columns that you need, or a sample of the rows."
            )


def check_sheet(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise UnbendError(
            f"A sheet spans {rows:,} rows and {columns:,} columns, and the limit is {MAX_SHEET_CELLS:,} cells. "
            "Delete any stray cells far from the table, or save the sheet as CSV."
        )
