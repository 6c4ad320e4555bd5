"""The pieces that sentences share."""

import re
from dataclasses import dataclass

import numpy as np

from unbend.analysis.language.tree import Name, Node
from unbend.analysis.words import figure


@dataclass(frozen=True)
class Effect:
    """`term` is a coefficient's name, or a column's where no one coefficient tells its story."""

    term: str
    sentence: str


def one_line(name: str | Node) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", name.name if isinstance(name, Name) else str(name))


def code(name: str | Node) -> str:
    """A backtick inside would end the code early."""
    return "`" + one_line(name).replace("`", "'") + "`"


def level(text: str) -> str:
    return f"“{code(text)[1:-1]}”"


def short(value: float) -> str:
    return figure(value, 3)


def interval(low: float, high: float, digits: int = 3) -> str:
    """Nothing, where the method gives none."""
    return "" if np.isnan([low, high]).any() else f" (95% interval {figure(low, digits)} to {figure(high, digits)})"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
