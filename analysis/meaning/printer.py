"""A tree as text, with only the brackets that it needs. A subclass is a notation."""

from collections.abc import Mapping
from typing import ClassVar

from unbend.analysis.language.tree import Call, Constant, Name, Node, is_call

TEST, SUM, PRODUCT, NEGATION, POWER, ATOM = range(1, 7)
Printed = tuple[str, int]


class Printer:
    """`symbols` join two operands. `forms` are templates for functions, and must bind as tightly as a call does."""

    symbols: ClassVar[Mapping[str, str]] = {}
    forms: ClassVar[Mapping[str, str]] = {}
    minus = "-"

    def __call__(self, node: Node, least: int = 0) -> str:
        text, binding = self.render(node)
        return text if binding >= least else f"({text})"

    def name(self, name: str) -> str:
        raise NotImplementedError

    def text(self, value: str) -> str:
        raise NotImplementedError

    def number(self, value: float) -> str:
        return repr(value).removesuffix(".0")

    def render(self, node: Node) -> Printed:
        if isinstance(node, Name):
            return self.name(node.name), ATOM
        if isinstance(node, Constant):
            return self.text(node.value) if isinstance(node.value, str) else self.number(float(node.value)), ATOM
        assert isinstance(node, Call)
        function, args = node.function, node.args
        if function in self.forms:
            return self.forms[function].format(*map(self, args)), ATOM
        symbol = self.symbols.get(function, f" {function} ")
        match function:
            case "-":
                return self.minus + self(args[0], PRODUCT), SUM
            case "+":
                return self(args[0], SUM) + "".join(self._added(each, symbol) for each in args[1:]), SUM
            case "*" | "/":
                return self(args[0], PRODUCT) + symbol + self(args[1], NEGATION), PRODUCT
            case "^":
                return self(args[0], ATOM) + symbol + self(args[1], ATOM), POWER
            case "&" | "|" | "==" | "!=" | "<" | "<=" | ">" | ">=":
                return symbol.join(self(each, SUM) for each in args), TEST
        return f"{function}({', '.join(map(self, args))})", ATOM

    def _added(self, node: Node, plus: str) -> str:
        if isinstance(node, Call) and is_call(node, "-"):
            return plus.replace("+", self.minus) + self(node.args[0], PRODUCT)
        return plus + self(node, PRODUCT)
