"""The parts of a document. The report sets them as HTML, and the command line as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """What stands in backticks is code. `kind` is a class in the report's style sheet."""

    text: str
    kind: str = ""


@dataclass(frozen=True)
class Verbatim:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """The first `words` columns are text, and the rest numbers."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1


Block: TypeAlias = Heading | Paragraph | Verbatim | Bullets | Grid


def listed(title: str, items: Sequence[str]) -> list[Block]:
    """Nothing, if there are no items."""
    return [Heading(title), Bullets(items)] if items else []
