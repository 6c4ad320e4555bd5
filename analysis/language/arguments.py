"""Matches a call in the model text to the Python function behind it, by that function's own signature.

An annotation says what an argument may be: `int`, `float` and `bool` are constants, `str` is a bare word such as
`hc3`, and anything else is handed over as its tree. `lambda=` is spelt `lambda_` in Python.
"""

import inspect
import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from unbend.analysis.errors import UnbendError, near_miss
from unbend.analysis.language.tree import Call, Constant, Name, Node

Entry = TypeVar("Entry")
signature = cache(inspect.signature)


def look_up(call: Call, registry: Mapping[str, Entry], kind: str) -> Entry:
    if call.function in registry:
        return registry[call.function]
    known = [name for name in registry if name.isidentifier()]
    guess = near_miss(call.function, known)
    advice = f"Did you mean `{guess}`?" if guess else f"Choose from {', '.join(known)}."
    span = call.span and (call.span[0], call.span[0] + len(call.function))
    raise UnbendError(f"`{call.function}` is not a {kind} that Unbend knows. {advice}", span=span)


def bind(call: Call, function: Callable[..., Any], *first: Any) -> inspect.BoundArguments:
    """`first` are arguments that come before those of the text."""
    keywords = {"lambda_" if key == "lambda" else key: value for key, value in call.keywords}
    parameters = signature(function).parameters
    try:
        if len(keywords) < len(call.keywords):
            raise TypeError
        bound = signature(function).bind(*first, *call.args, **keywords)
    except TypeError:
        usage = ", ".join(_usage(each) for each in list(parameters.values())[len(first) :])
        raise UnbendError(f"`{call}` does not fit the form `{call.function}({usage})`.", span=call.span) from None
    for name, given in list(bound.arguments.items())[len(first) :]:
        kind = parameters[name].annotation
        if parameters[name].kind is inspect.Parameter.VAR_KEYWORD:
            bound.arguments[name] = {key: _option(value, kind, key) for key, value in given.items()}
        elif not isinstance(given, tuple):
            bound.arguments[name] = _option(given, kind, name.rstrip("_"))
    return bound


def number(node: Node) -> float | None:
    """The value of arithmetic on plain numbers, such as `-1/3`; otherwise None."""
    if isinstance(node, Constant):
        return node.value if isinstance(node.value, float) else None
    if not isinstance(node, Call) or node.function not in _ARITHMETIC:
        return None
    values = [number(each) for each in node.args]
    try:
        result = None if None in values else _ARITHMETIC[node.function](*values)
    except (ArithmeticError, ValueError):
        return None
    return result if result is not None and math.isfinite(result) else None


_ARITHMETIC: dict[str, Any] = {
    "+": lambda *parts: sum(parts),
    "-": lambda a: -a,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": math.pow,
}


def _option(node: Node, kind: Any, name: str) -> Any:
    value = number(node)
    if kind in (int, int | None):
        if value is not None and value.is_integer():
            return int(value)
        wanted = "a whole number"
    elif kind in (float, float | None):
        if value is not None:
            return value
        wanted = "a number"
    elif kind is bool:
        if str(node) in ("TRUE", "T", "FALSE", "F"):
            return str(node).startswith("T")
        wanted = "TRUE or FALSE"
    elif kind in (str, str | None):
        if isinstance(node, Name | Constant):
            return node.name if isinstance(node, Name) else str(node.value)
        wanted = "a word"
    else:
        return node
    raise UnbendError(f"`{name}` must be {wanted}, not `{node}`.", span=node.span)


def _usage(parameter: inspect.Parameter) -> str:
    name = parameter.name.rstrip("_")
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return f"{name}…"
    return name if parameter.default is parameter.empty else f"{name}=…"
