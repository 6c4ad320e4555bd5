"""All that the page shows, as the text after `#` in its URL."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import parse_qsl, quote, urlencode

from unbend.analysis.errors import UnbendError

VERSION = 1


@dataclass(frozen=True)
class State:
    """Anyone can edit a URL, so each reader gives its default in place of a value that makes no sense.

    The model is `data`, `model`, `where`, `out` and `pins`. Every other key belongs to the component that reads it.
    """

    values: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> Self:
        values = dict(parse_qsl(text.lstrip("#")))
        if cls(values).number("v", VERSION) > VERSION:
            raise UnbendError("A newer version of Unbend made this link. Upgrade Unbend to open it.")
        return cls({key: value for key, value in values.items() if key != "v"})

    def __str__(self) -> str:
        return urlencode({"v": VERSION, **self.values}, quote_via=quote, safe="~,:/")

    def __getitem__(self, key: str) -> str:
        return self.values.get(key, "")

    def changed(self, /, **changes: Any) -> Self:
        """An empty value removes its key. Lists and dicts are kept as JSON."""
        values = {**self.values, **{key: _text(value) for key, value in changes.items()}}
        return type(self)({key: value for key, value in values.items() if value})

    def only(self, *keys: str) -> Self:
        return type(self)({key: value for key, value in self.values.items() if key in keys})

    def choice(self, key: str, options: Iterable[str]) -> str:
        """The first option is the default."""
        options = list(options)
        return self[key] if self[key] in options else options[0]

    def number(self, key: str, default: float, low: float = -math.inf, high: float = math.inf) -> float:
        try:
            value = float(self[key])
        except ValueError:
            return default
        return min(max(value, low), high) if math.isfinite(value) else default

    def json(self, key: str, default: Any) -> Any:
        """A value of the same type as `default`."""
        try:
            value = json.loads(self[key])
        except (ValueError, RecursionError):
            return default
        return value if isinstance(value, type(default)) else default

    @property
    def out(self) -> tuple[int, ...]:
        """The numbers of the rows that are left out."""
        return row_numbers(self["out"])

    def with_out(self, rows: Iterable[int]) -> Self:
        return self.changed(out=",".join(map(str, sorted(set(rows)))))

    @property
    def pins(self) -> list[str]:
        return [each for each in self.json("pins", []) if isinstance(each, str)]


def row_numbers(text: str) -> tuple[int, ...]:
    return tuple(sorted({int(each) for each in text.split(",") if each.isdecimal() and len(each) < 10}))


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False) if value else ""
    return "" if value is None or value is False else "1" if value is True else str(value)
