"""Blocks and errors as plain text."""

import json
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from unbend.analysis.errors import UnbendError
from unbend.components.paper.blocks import Block, Bullets, Grid, Heading, Paragraph, Verbatim

_WIDEST = 100


def show(blocks: Iterable[Block]) -> None:
    parts = ["\n".join(_lines(block)) + ("\n" if isinstance(block, Heading) else "\n\n") for block in blocks]
    print("".join(parts).rstrip())


def show_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def warn(messages: Iterable[str]) -> None:
    """On standard error, so that what is piped stays clean."""
    for message in messages:
        print(*_wrapped(f"Note: {message}"), sep="\n", file=sys.stderr)


def complaint(error: UnbendError, text: str | None) -> str:
    """`text` is the model or filter that the error's span points into."""
    lines = _wrapped(f"unbend: {error}")
    if error.span and text:
        start, end = error.span
        before, marked, after = map(_safe, (text[max(start - 40, 0) : start], text[start:end], text[end : end + 30]))
        lines += [f"  {before}{marked}{after}", "  " + " " * _width(before) + "^" * max(_width(marked), 1)]
    if error.ways_out:
        lines += ["Try:", *(f"  {_safe(model)}" for model in error.ways_out)]
    return "\n".join(lines)


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"{_safe(text)}:"
        case Paragraph(text):
            yield from _wrapped(text)
        case Verbatim(text):
            yield _safe(text)
        case Bullets(items):
            yield from (line for item in items for line in _wrapped(item, "- "))
        case Grid(header, rows, words):
            cells = [[_safe(cell) for cell in row] for row in (header, *rows)]
            widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
            for row in cells:
                pads = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
                yield "  ".join(cell + pads[i] if i < words else pads[i] + cell for i, cell in enumerate(row)).rstrip()


def _wrapped(text: str, bullet: str = "") -> list[str]:
    width = min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)
    wrapper = textwrap.TextWrapper(width, bullet, " " * len(bullet), break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(_safe(text))


def _safe(text: str) -> str:
    """A control character in a table could move the cursor or retitle the window."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each))
