"""A curve's right side, with exact derivatives by the chain rule."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy

from unbend.analysis import features
from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.arguments import bind, look_up, number
from unbend.analysis.language.tree import Call, Name, Node, names
from unbend.analysis.rows import Rows
from unbend.analysis.steps import STEPS
from unbend.analysis.steps.operators import ARITHMETIC

# The derivative by argument `i`, given the value and the arguments.
SLOPES: dict[str, Any] = {
    "+": lambda i, value, *parts: 1.0,
    "-": lambda i, value, a: -1.0,
    "*": lambda i, value, a, b: a if i else b,
    "/": lambda i, value, a, b: -value / b if i else 1 / b,
    "^": lambda i, value, a, b: scipy.special.xlogy(value, a) if i else b * a ** (b - 1),
    "I": lambda i, value, a: 1.0,
    "exp": lambda i, value, a: value,
    "log": lambda i, value, a: 1 / a,
    "log10": lambda i, value, a: 1 / (a * np.log(10)),
    "log2": lambda i, value, a: 1 / (a * np.log(2)),
    "log1p": lambda i, value, a: 1 / (1 + a),
    "logit": lambda i, value, a: 1 / (a * (1 - a)),
    "sqrt": lambda i, value, a: 0.5 / value,
    "abs": lambda i, value, a: np.sign(a),
    "sin": lambda i, value, a: np.cos(a),
    "cos": lambda i, value, a: -np.sin(a),
    "atan": lambda i, value, a: 1 / (1 + a**2),
}

Columns = list[Vector]


@dataclass(frozen=True)
class _Parameter:
    place: int


@dataclass(frozen=True)
class _Column:
    place: int


@dataclass(frozen=True)
class _Apply:
    function: Callable[..., Any]
    slope: Callable[..., Any]
    parts: tuple["_Part", ...]


_Part = float | _Parameter | _Column | _Apply


@dataclass(frozen=True, eq=False)
class Formula:
    """A branch without parameters is a feature, so it may hold any step or comparison, and is computed once."""

    node: Node
    parameters: tuple[str, ...]
    _features: tuple[features.Feature, ...]
    _root: _Part

    @classmethod
    def learn(cls, node: Node, parameters: tuple[str, ...], rows: Rows) -> Self:
        found: list[features.Feature] = []

        def part(node: Node) -> _Part:
            if isinstance(node, Name) and node.name in parameters:
                return _Parameter(parameters.index(node.name))
            if (value := number(node)) is not None:
                return np.float64(value)
            if not isinstance(node, Call) or not set(names(node)) & set(parameters):
                found.append(features.numbers(node, rows)[0])
                return _Column(len(found) - 1)
            if node.function in ARITHMETIC:
                return _Apply(ARITHMETIC[node.function], SLOPES[node.function], tuple(map(part, node.args)))
            if not node.function.isidentifier():
                raise UnbendError(
                    f"A parameter cannot be used with `{node.function}`. A curve is arithmetic: + - * / and ^.",
                    span=node.span,
                )
            slope, step = look_up(node, SLOPES, "function of a parameter"), STEPS[node.function]
            return _Apply(step().apply, slope, tuple(map(part, bind(node, step.learn).args)))

        root = part(node)
        return cls(node, parameters, tuple(found), root)

    def columns(self, rows: Rows) -> Columns:
        return [feature(rows) for feature in self._features]

    def value(self, at: Any, columns: Columns) -> Any:
        """A parameter may be a column of many values, which gives a row of the result for each."""
        return _evaluate(self._root, at, columns, False)[0]

    def linearised(self, at: Vector, columns: Columns, length: int) -> tuple[Vector, Matrix]:
        """The value and the Jacobian."""
        value, slopes = _evaluate(self._root, at, columns, True)
        jacobian = np.zeros((len(at), length))
        for place, slope in slopes.items():
            jacobian[place] = slope
        # 0 times infinity: the curve has gone flat there, as a logistic does far out or a power does at 0.
        jacobian[~np.isfinite(jacobian)] = 0
        return np.broadcast_to(value, length), jacobian.T


def _evaluate(part: _Part, at: Any, columns: Columns, derive: bool) -> tuple[Any, dict[int, Any]]:
    match part:
        case _Parameter(place):
            return at[place], {place: 1.0} if derive else {}
        case _Column(place):
            return columns[place], {}
        case _Apply(function, slope, parts):
            arguments, inner = zip(*(_evaluate(each, at, columns, derive) for each in parts), strict=True)
            value = function(*arguments)
            slopes: dict[int, Any] = {}
            for i, by in enumerate(inner):
                outer = slope(i, value, *arguments) if by else None
                for place, each in by.items():
                    slopes[place] = slopes[place] + outer * each if place in slopes else outer * each
            return value, slopes
    return part, {}
