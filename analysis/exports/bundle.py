"""A script together with the table that it reads."""

import codecs
from typing import Literal

from unbend.analysis.errors import UnbendError
from unbend.analysis.exports.coefficients import zipped
from unbend.analysis.exports.data import safe_csv, selection_of
from unbend.analysis.exports.python import python_script
from unbend.analysis.exports.r import r_script
from unbend.analysis.fit import Fit

_LANGUAGES = {"python": ("analysis.py", python_script), "r": ("analysis.R", r_script)}


def script_bundle(fit: Fit, language: Literal["python", "r"]) -> bytes:
    """A zip of the script and `data.csv`, which is the whole table as it was read."""
    if language.lower() not in _LANGUAGES:
        raise UnbendError(f"There is no script for `{language}`. Choose python or r.")
    name, write = _LANGUAGES[language.lower()]
    # R would read the byte order mark as part of the first name.
    table = safe_csv(selection_of(fit).table.frame).removeprefix(codecs.BOM_UTF8)
    return zipped({name: write(fit, "data.csv"), "data.csv": table})
