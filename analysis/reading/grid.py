"""The cells below a header, as Arrow columns."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.reading import cells


@dataclass(frozen=True)
class Grid:
    """A column holds text, or numbers or dates where there was nothing to guess.

    The parser has shown that `marks` stand for gaps, that `levels` do not where they are left, and that the
    `proven` decimal marks are in use. `decimal` is the one that the format suggests.
    """

    names: list[str]
    columns: list[pa.ChunkedArray]
    marks: set[str] = field(default_factory=set)
    levels: set[str] = field(default_factory=set)
    proven: set[str] = field(default_factory=set)
    decimal: str | None = None


def is_text(column: pa.ChunkedArray) -> bool:
    return not pa.types.is_primitive(column.type)


def spellings(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Every text that the column holds: each once if it is dictionary-encoded, which makes a search of it free."""
    return (
        pa.chunked_array([column.chunk(0).dictionary])
        if pa.types.is_dictionary(column.type) and len(column)
        else decoded(column)
    )


def decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(pa.large_string()) if pa.types.is_dictionary(column.type) else column


def encoded(column: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """Each text once, a gap included, and each cell's place among them."""
    if not pa.types.is_dictionary(column.type):
        column = column.cast(pa.large_string()).dictionary_encode()
    whole = column.combine_chunks()
    texts = pa.concat_arrays([whole.dictionary.cast(pa.large_string()), pa.nulls(1, pa.large_string())])
    return texts, whole.indices.fill_null(len(texts) - 1).to_numpy()


def stripped(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without spaces around the cells, and with empty cells as gaps."""
    if not is_text(column) or not len(column):
        return column
    texts = pc.utf8_trim(spellings(column), cells.PADDING)
    is_empty = pc.equal(pc.binary_length(texts), 0)
    if not pa.types.is_dictionary(column.type):
        return blanked(texts, is_empty)
    return column if texts.equals(spellings(column)) and not pc.any(is_empty).as_py() else stripped(decoded(column))


def blanked(column: pa.ChunkedArray, where: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(where, None, column) if pc.any(where).as_py() else column
