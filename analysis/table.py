"""A table as it was read, with what the reader has to say about it."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Self

import pandas as pd


@dataclass(frozen=True)
class Choice:
    """One way to settle a notice: read the same source again with `overrides` on top of the earlier ones."""

    label: str
    overrides: dict[str, Any]

    def applied_to(self, earlier: dict[str, Any]) -> dict[str, Any]:
        """The overrides to read with. Those given by column, such as `types`, are merged column by column."""
        return earlier | {
            keyword: (earlier.get(keyword) or {}) | value if isinstance(value, dict) else value
            for keyword, value in self.overrides.items()
        }


@dataclass(frozen=True)
class Notice:
    """Something that the reader changed, left out or could not be sure of."""

    message: str
    column: str | None = None
    choices: tuple[Choice, ...] = ()

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Guess:
    """A keyword of `read`, the value that was used, and the values to offer (none: any value may be typed).

    `labels` name the options, in their order. A guess about one column has that `column`.
    """

    keyword: str
    value: Any
    options: tuple[Any, ...] = ()
    labels: tuple[str, ...] = ()
    column: str | None = None

    def overrides(self, value: Any) -> dict[str, Any]:
        """The keywords of `read` that put `value` in the place of this guess."""
        return {self.keyword: value if self.column is None else {self.column: value}}


@dataclass(frozen=True, eq=False)
class Table:
    """Rows are numbered from 1, in the order of `frame`.

    `frame` has a RangeIndex and unique text names. Each column holds numbers (float64 or int64),
    text (`str`, or `category` where the levels have an order of their own) or dates (datetime64, no time zone).
    """

    frame: pd.DataFrame
    name: str = "table"
    notices: tuple[Notice, ...] = ()
    guesses: tuple[Guess, ...] = ()

    def to_json(self) -> str:
        """Everything but the frame."""
        notices, guesses = [asdict(n) for n in self.notices], [asdict(g) for g in self.guesses]
        return json.dumps({"name": self.name, "notices": notices, "guesses": guesses})

    @classmethod
    def from_json(cls, frame: pd.DataFrame, text: str) -> Self:
        """The table whose `to_json` gave `text`."""
        saved = json.loads(text)
        notices = (
            Notice(n["message"], n["column"], tuple(Choice(**c) for c in n["choices"])) for n in saved["notices"]
        )
        guesses = (
            Guess(**g | {"options": tuple(g["options"]), "labels": tuple(g.get("labels", ()))})
            for g in saved["guesses"]
        )
        return cls(frame, saved["name"], tuple(notices), tuple(guesses))
