"""The keywords of `read`, checked."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Self

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading.report import listed

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "spaces", "none": "none (one column)"}
DECIMALS = {".": "point (1,250.5)", ",": "comma (1.250,5)"}
TYPES = {"number": "number", "text": "text", "date": "date"}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western (Windows)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}


@dataclass(frozen=True)
class Overrides:
    """None, or no entry for a column, leaves the choice to the reader."""

    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    footer: int | None = None
    encoding: str | None = None
    multiline: bool | None = None
    missing: list[str] | None = None
    sheet: str | int | None = None
    labels: bool | None = None
    types: dict[str, str] = field(default_factory=dict)
    decimals: dict[str, str] = field(default_factory=dict)
    dates: dict[str, str] = field(default_factory=dict)
    merge: dict[str, bool] = field(default_factory=dict)

    @classmethod
    def checked(cls, keywords: dict[str, Any]) -> Self:
        given = {keyword: value for keyword, value in keywords.items() if value is not None}
        if "missing" in given:
            marks = given["missing"] if isinstance(given["missing"], list | tuple) else [given["missing"]]
            given["missing"] = [str(mark).strip() if type(mark) in (str, int, float) else mark for mark in marks]
        for keyword, value in given.items():
            if keyword not in _RULES:
                raise UnbendError(f"The reader has no setting `{keyword}`. It has {listed(_RULES, len(_RULES))}.")
            holds, wanted = _RULES[keyword]
            if not holds(value):
                raise UnbendError(f"`{keyword}` cannot be {value!r:.60}. Give {wanted}.")
        return cls(**given)

    def unknown_columns(self, names: Collection[str]) -> list[str]:
        return sorted({*self.types, *self.decimals, *self.dates, *self.merge}.difference(names))


def _is_separator(value: Any) -> bool:
    is_sign = isinstance(value, str) and len(value) == 1 and value.isascii() and not value.isalnum()
    return value == "none" or (is_sign and value not in '"\r\n\0')


def _is_encoding(value: Any) -> bool:
    try:
        return bool("a".encode(value))
    except (LookupError, TypeError, ValueError):
        return False


def _is_count(value: Any) -> bool:
    return isinstance(value, int) and 0 <= value <= 100_000


def _by_column(*options: Any) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(isinstance(k, str) and v in options for k, v in value.items())


_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "separator": (_is_separator, 'one sign such as "," or ";", " " for aligned text, or "none" for one column'),
    "decimal": (lambda value: value in tuple(DECIMALS), '"." or ","'),
    "header": (_is_count, "the number of the row that holds the names, or 0 if none does"),
    "footer": (_is_count, "the number of rows to leave out at the end"),
    "encoding": (_is_encoding, 'the name of an encoding, such as "utf_8" or "cp1251"'),
    "multiline": (lambda value: isinstance(value, bool), "true or false"),
    "missing": (lambda marks: all(isinstance(m, str) and m.isprintable() for m in marks), 'a list like ["NA", -99]'),
    "sheet": (lambda value: type(value) in (str, int), "a sheet's name, or its number from 1"),
    "labels": (lambda value: isinstance(value, bool), "true or false"),
    "types": (_by_column(*TYPES), '"number", "text" or "date" by column, as in {"zip": "text"}'),
    "decimals": (_by_column(*DECIMALS), '"." or "," by column, as in {"price": ","}'),
    "dates": (_by_column(*DATE_ORDERS), '"dmy", "mdy" or "ymd" by column, as in {"sold": "dmy"}'),
    "merge": (_by_column(True, False), 'true or false by column, as in {"town": true}'),
}
