"""Collects what the reader has to say while it works."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from unbend.analysis.table import Choice, Guess, Notice


@dataclass
class Report:
    notices: list[Notice] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)

    def notice(self, message: str, *choices: Choice, column: str | None = None) -> None:
        self.notices.append(Notice(message, column, choices))

    def guess(
        self, keyword: str, value: Any, options: Mapping[Any, str] | None = None, column: str | None = None
    ) -> None:
        """`options` maps each value to its label. The value in use is always among them."""
        offered = {**options, value: options.get(value, str(value))} if options else {}
        self.guesses.append(Guess(keyword, value, tuple(offered), tuple(offered.values()), column))


def read_as(column: str, type: str) -> Choice:
    label = {"number": "Read as numbers", "text": "Read as text", "date": "Read as dates"}[type]
    return Choice(label, {"types": {column: type}})


def listed(items: Collection[Any], most: int = 5) -> str:
    return _some([f"`{shortened(str(item))}`" for item in islice(items, most)], len(items))


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """As in "row 4" and "rows 4, 9, 17"."""
    return f"{noun}{'s' * (len(numbers) > 1)} {_some([str(number) for number in numbers[:5]], len(numbers))}"


def shortened(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:39]}…"


def _some(shown: list[str], total: int) -> str:
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")
