"""Trees as a reader would write them, with rounded numbers."""

import re
from typing import ClassVar

from unbend.analysis.language.arguments import number
from unbend.analysis.language.tree import PLAIN_NAME, Call, Constant, Node, is_call
from unbend.analysis.meaning.phrases import one_line
from unbend.analysis.meaning.printer import ATOM, POWER, PRODUCT, TEST, Printed, Printer
from unbend.analysis.steps.operators import TESTS

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


class Plain(Printer):
    symbols: ClassVar = {"*": "·", "/": "/", "^": "^", "==": " = ", "!=": " ≠ ", "<=": " ≤ ", ">=": " ≥ "}
    forms: ClassVar = {"pos": "({})₊", "abs": "|{}|", "pnorm": "Φ({})", "fill": "({}, or {} if missing)"}
    minus = "−"

    def __init__(self, digits: int) -> None:
        self.digits = digits

    def name(self, name: str) -> str:
        return name if PLAIN_NAME.fullmatch(name) else f"‹{one_line(name)}›"

    def text(self, value: str) -> str:
        return f"“{one_line(value)}”"

    def number(self, value: float) -> str:
        return re.sub(
            r"e\+?(-?)0*(\d+)", lambda m: f"×10{(m[1] + m[2]).translate(_RAISED)}", rounded(value, self.digits)
        )

    def render(self, node: Node) -> Printed:
        if isinstance(node, Constant) and not isinstance(node.value, str):
            if node.value == 1 / 3:
                return "1/3", PRODUCT
            text = self.number(float(node.value))
            return text, ATOM if "×" not in text else PRODUCT
        if not isinstance(node, Call):
            return super().render(node)
        if is_call(node, "I"):
            return self.render(node.args[0])
        if is_call(node, *TESTS):
            return f"[{_condition(node)}]", ATOM
        if is_call(node, "^") and (exponent := number(node.args[1])) is not None and exponent.is_integer():
            return self(node.args[0], ATOM) + f"{exponent:.0f}".translate(_RAISED), POWER
        return super().render(node)


def _condition(node: Node, least: int = 0) -> str:
    """A threshold is never rounded."""
    exact = Plain(15)
    match node:
        case Call("&" | "|" as joint, parts):
            word = " and " if joint == "&" else " or "
            text = word.join(_condition(each, 0 if is_call(each, joint) else TEST) for each in parts)
            return f"({text})" if least else text
        case Call("!", (inner,)):
            return f"not ({_condition(inner)})"
        case Call("is.na", (inner,)):
            return f"{exact(inner)} is missing"
    return Printer.render(exact, node)[0]


def rounded(value: float, digits: int) -> str:
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:.{digits}g}"
