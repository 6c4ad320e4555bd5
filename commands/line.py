"""The options that commands share. It imports nothing heavy, so that the dashboard claims its port at once."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unbend.analysis.errors import UnbendError, near_miss

if TYPE_CHECKING:
    from unbend.analysis.fit import Fit
    from unbend.analysis.table import Table

_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " "}
_BY_COLUMN = ("types", "decimals", "dates", "merge")


class CommandLine(argparse.ArgumentParser):
    """`args` is filled by `parse`."""

    def __init__(self, name: str, description: str, words: Sequence[str]) -> None:
        # Without abbreviations, a new option breaks nobody's script.
        layout = argparse.RawDescriptionHelpFormatter
        super().__init__(name, description=description, formatter_class=layout, allow_abbrev=False)
        self.words, self.args = words, argparse.Namespace()
        self._reader_keys: list[str] = []

    def parse(self) -> argparse.Namespace:
        positionals = (each for each in self._actions if not each.option_strings)
        shapes = {"?": "[{}]", "+": "{}..."}
        names = " ".join(shapes.get(str(each.nargs), "{}").format(each.metavar) for each in positionals)
        self.usage = self.usage or f"{self.prog} {names} [options]"
        self._add_reader()
        return self.parse_intermixed_args(self.words, self.args)

    def add_data(self, optional: bool = False) -> None:
        about = "a table's file, or the key of a built-in example, such as salary"
        self.add_argument("data", metavar="DATA", nargs="?" if optional else None, help=about)

    def add_model(self, many: bool = False) -> None:
        """With the table, and the choice of its rows."""
        self.add_data()
        about = "in quotes, such as 'log(y) ~ x + group' or 'y ~ x using gamma(log)'"
        self.add_argument("model", metavar="MODEL", nargs="+" if many else None, help=about)
        self.add_argument("--where", metavar="CONDITION", help="use only these rows, such as 'x > 0 & group != \"a\"'")
        about = "leave out these rows, such as 4,9,17; the first is 1"
        self.add_argument("--exclude", metavar="ROWS", type=row_numbers, action="extend", default=[], help=about)

    def add_json(self) -> None:
        self.add_argument("--json", action="store_true", help="print JSON with every digit, in place of text")

    def source(self) -> "Path | Table":
        """A file comes before an example of the same name. It is left unread if nothing overrides the reader."""
        name, overrides = self.args.data, self._overrides()
        if os.path.lexists(os.path.expanduser(name)) and not (os.path.isdir(name) and name in _examples()):
            return _read(name, **overrides) if overrides else Path(name)
        if name not in _examples():
            guess = near_miss(name, _examples())
            advice = f"Did you mean the example `{guess}`?" if guess else f"The examples are {', '.join(_examples())}."
            raise UnbendError(f"There is no file `{name}`. Check the path. {advice}")
        from unbend.analysis import examples

        return _read(examples.FOLDER / f"{name}.csv", **overrides) if overrides else examples.load(name)

    def table(self) -> "Table":
        return _read(self.source())

    def fit(self) -> "Fit":
        from unbend.analysis.fitting import fit_table

        return fit_table(self.table(), self.args.model, self.args.where, self.args.exclude)

    def text_behind(self, error: UnbendError) -> str | None:
        """The model or filter that the error's span points into."""
        if not error.span:
            return None
        from unbend.analysis.selection import FilterError

        text = getattr(self.args, "where" if isinstance(error, FilterError) else "model", None)
        if isinstance(text, list):
            return next((model for model in text if str(error).startswith(f"In `{model}`:")), None)
        return text

    def _add_reader(self) -> None:
        group = self.add_argument_group("reading DATA", "Each takes the place of a guess.")

        def add(name: str, metavar: str | None, about: str, **more: Any) -> None:
            self._reader_keys.append(group.add_argument(f"--{name}", metavar=metavar, help=about, **more).dest)

        switch = {"action": argparse.BooleanOptionalAction}
        pair = {"action": "append", "type": _pair}
        add("separator", "SIGN", "such as ';', or tab, space or none", type=lambda text: _SEPARATORS.get(text, text))
        add("decimal", "MARK", "'.' or ','")
        add("header", "N", "the row that holds the names; 0 if none does", type=int)
        add("footer", "N", "how many rows to drop at the end", type=int)
        add("encoding", "NAME", "such as utf_8 or cp1252")
        add("missing", "MARK", "a value that means a gap; repeat it for several", action="append")
        add("sheet", "NAME", "a workbook's sheet, by name or number", type=_sheet)
        add("multiline", None, "whether a quoted cell may span lines", **switch)
        add("labels", None, "whether to use the value labels of an SPSS or Stata file", **switch)
        add("type", "COLUMN=KIND", "number, text or date", dest="types", **pair)
        add("decimals", "COLUMN=MARK", "the decimal mark of one column", **pair)
        add("dates", "COLUMN=ORDER", "dmy, mdy or ymd", **pair)
        add("merge", "COLUMN=yes|no", "whether to merge levels that differ in case or spacing", **pair)

    def _overrides(self) -> dict[str, Any]:
        given = {key: value for key in self._reader_keys if (value := getattr(self.args, key)) is not None}
        return {key: dict(value) if key in _BY_COLUMN else value for key, value in given.items()}


def row_numbers(text: str) -> list[int]:
    try:
        return [int(each) for each in text.replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError("give row numbers, such as 4,9,17") from None


def _pair(text: str) -> tuple[str, str | bool]:
    column, _, value = text.rpartition("=")
    if not column:
        raise argparse.ArgumentTypeError("give a column, then =, then the value")
    return column, {"yes": True, "no": False}.get(value, value)


def _sheet(text: str) -> str | int:
    """A sheet called 2024 is likelier than a 2,024th."""
    return int(text) if text.isdecimal() and len(text) < 3 else text


def _examples() -> list[str]:
    from unbend.analysis.examples import EXAMPLES

    return list(EXAMPLES)


def _read(source: Any, **overrides: Any) -> "Table":
    from unbend.analysis.reading import read

    return read(source, **overrides)
