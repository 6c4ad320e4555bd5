"""The built-in tables, each with a model to open on."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from unbend.analysis.errors import UnbendError
from unbend.analysis.table import Table

FOLDER = Path(__file__).parent.parent / "examples"


@dataclass(frozen=True)
class Example:
    """`model` is the text that it opens on, and `hint` says in one line what to look for."""

    key: str
    title: str
    model: str
    hint: str
    source: str
    licence: str


EXAMPLES: dict[str, Example] = {
    entry["key"]: Example(**entry) for entry in tomllib.loads((FOLDER / "index.toml").read_text("utf-8"))["example"]
}


@cache
def load(key: str) -> Table:
    """The example's rows. Every caller gets the same table, so none may change it."""
    if key not in EXAMPLES:
        raise UnbendError(f"There is no example called `{key}`. Choose one of {', '.join(EXAMPLES)}.")
    return Table(pd.read_csv(FOLDER / f"{key}.csv"), EXAMPLES[key].title)
