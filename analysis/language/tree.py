"""The tree that a model text or a filter parses into, and the way back to text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

Span = tuple[int, int] | None

# R's order. An operator is a `Call`; a chain of + and - is one call, so that a long sum is not a deep tree.
COMPARING = 4
BINARY = {"|": 1, "&": 2, **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), COMPARING)}
BINARY |= {"+": 5, "*": 6, "/": 6, "%in%": 7, ":": 8, "^": 10}
UNARY = {"!": 3, "-": 9}
LOGICALS = {"TRUE": True, "FALSE": False, "True": True, "False": False}
PLAIN_NAME = re.compile(r"(?:[^\W\d]|\.(?!\d))[\w.]*")


@dataclass(frozen=True)
class Name:
    name: str
    span: Span = field(default=None, compare=False)

    def __str__(self) -> str:
        plain = PLAIN_NAME.fullmatch(self.name) and self.name not in (*LOGICALS, ".", "using")
        return self.name if plain else _quoted(self.name, "`")


@dataclass(frozen=True)
class Constant:
    value: float | bool | str
    span: Span = field(default=None, compare=False)

    def __str__(self) -> str:
        if isinstance(self.value, str):
            return _quoted(self.value, '"')
        if isinstance(self.value, bool):
            return str(self.value).upper()
        return repr(float(self.value)).removesuffix(".0")


@dataclass(frozen=True)
class Dot:
    """Every column that is not in the response."""

    span: Span = field(default=None, compare=False)

    def __str__(self) -> str:
        return "."


@dataclass(frozen=True)
class Call:
    function: str
    args: tuple["Node", ...] = ()
    keywords: tuple[tuple[str, "Node"], ...] = ()
    span: Span = field(default=None, compare=False)

    def __str__(self) -> str:
        return show(self)


Node = Name | Constant | Dot | Call


def call(function: str, *args: Node | float, **keywords: Node | float) -> Call:
    """`call("poly", x, 3, raw=True)`."""
    return Call(function, tuple(map(as_node, args)), tuple((key, as_node(each)) for key, each in keywords.items()))


def as_node(value: Node | float) -> Node:
    """A negative number is the negation of a constant, as it is when parsed."""
    if isinstance(value, Node):
        return value
    if isinstance(value, bool):
        return Constant(value)
    return Call("-", (Constant(-float(value)),)) if value < 0 else Constant(abs(float(value)))


def is_call(node: Node | None, *functions: str) -> bool:
    return isinstance(node, Call) and node.function in functions


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Call):
        for child in (*node.args, *(value for _, value in node.keywords)):
            yield from walk(child)


def names(*nodes: Node) -> tuple[str, ...]:
    """Each name in the trees, once, in the order of the text."""
    return tuple(dict.fromkeys(each.name for node in nodes for each in walk(node) if isinstance(each, Name)))


def rewrite(node: Node, change: Callable[[Node], Node | None]) -> Node:
    """From the top down: where `change` gives a node, it takes the place of the whole branch."""
    if (changed := change(node)) is not None:
        return changed
    if not isinstance(node, Call):
        return node
    keywords = tuple((key, rewrite(value, change)) for key, value in node.keywords)
    return replace(node, args=tuple(rewrite(each, change) for each in node.args), keywords=keywords)


def show(node: Node, equals: str = "=") -> str:
    """The text that parses back to `node`. R's coefficient names have `equals=" = "`."""
    if not isinstance(node, Call):
        return str(node)

    def part(child: Node, least: int) -> str:
        return show(child, equals) if _binding(child) >= least else f"({show(child, equals)})"

    operator, args = node.function, node.args
    if operator in UNARY:
        return operator + part(args[0], UNARY[operator])
    if operator == "+":
        rest = (
            f" - {part(a.args[0], 6)}" if isinstance(a, Call) and a.function == "-" else f" + {part(a, 6)}"
            for a in args[1:]
        )
        return part(args[0], 6) + "".join(rest)
    if operator in BINARY:
        level, gap = BINARY[operator], "" if operator in "/:^" else " "
        left, right = (level + 1, UNARY["-"]) if operator == "^" else (level + (level == COMPARING), level + 1)
        return f"{part(args[0], left)}{gap}{operator}{gap}{part(args[1], right)}"
    inside = [show(each, equals) for each in args] + [f"{Name(k)}{equals}{show(v, equals)}" for k, v in node.keywords]
    return f"{operator}({', '.join(inside)})"


def _binding(node: Node) -> int:
    return (BINARY.get(node.function) or UNARY.get(node.function, 99)) if isinstance(node, Call) else 99


def _quoted(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
