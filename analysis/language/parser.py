"""Text to tree. Nothing here or later hands the text to Python."""

import math
import re
from dataclasses import dataclass

from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import (
    BINARY,
    COMPARING,
    LOGICALS,
    PLAIN_NAME,
    UNARY,
    Call,
    Constant,
    Dot,
    Name,
    Node,
)

MAX_LENGTH = 50_000
MAX_DEPTH = 60

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{PLAIN_NAME.pattern})"
    r"|(?P<quoted>`(?:[^`\\]|\\.)*`)"
    r"""|(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”)"""
    r"|(?P<operator>%in%|\*\*|&&|\|\||[=!<>]=|[-+*/^:~(),=<>&|!−×])"
    r"|(?P<stray>\S)",
    re.DOTALL,
)
_SPELLINGS = {"**": "^", "&&": "&", "||": "|", "−": "-", "×": "*"}
_WORDS = {"and": "&", "or": "|", "in": "%in% c(…)"}
_BACKTICKS = "If it is part of a column's name, put the whole name in backticks."


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    span: tuple[int, int]


def parse_model(text: str) -> tuple[Node, Node, Call | None]:
    """The response, the right side and the method."""
    parser = _Parser(text)
    if not any(token.kind == "~" for token in parser.tokens):
        raise UnbendError(
            "A model needs a `~` between the response and the predictors, as in `y ~ x`.", span=(0, len(text))
        )
    response = parser.expression()
    parser.expect("~")
    right, method = parser.expression(), None
    if (parser.next.kind, parser.next.text) == ("name", "using"):
        parser.take()
        named = parser.expect("name", "a method, such as `robust` or `poisson(log)`,")
        method = parser.call(named, 0) if parser.next.kind == "(" else Call(named.text, span=named.span)
    parser.expect("end")
    return response, right, method


def parse_expression(text: str) -> Node:
    parser = _Parser(text)
    node = parser.expression()
    parser.expect("end")
    return node


class _Parser:
    """Precedence climbing, over the table in `tree`."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise UnbendError("A model or a filter is a line of text, such as `y ~ x` or `x > 0`.")
        if len(text) > MAX_LENGTH:
            raise UnbendError(
                f"The text has {len(text):,} characters, and the limit is {MAX_LENGTH:,}. Use `.` for all columns."
            )
        self.tokens = [*map(_token, _TOKEN.finditer(text)), _Token("end", "", (len(text), len(text)))]
        self.at = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.at]

    def take(self) -> _Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def span_from(self, start: int) -> tuple[int, int]:
        return start, self.tokens[self.at - 1].span[1]

    def expect(self, kind: str, wanted: str = "") -> _Token:
        token = self.next
        if token.kind == kind:
            return self.take()
        if token.kind == "=":
            problem = "A single `=` does not compare. Write `==` for equality."
        elif token.kind == "name" and token.text.lower() in _WORDS:
            problem = f"Write `{_WORDS[token.text.lower()]}` in place of `{token.text}`."
        elif not wanted and token.kind in ("name", "quoted", "number", "text", "("):
            problem = (
                f"Something is missing before `{token.text}`. "
                "Join terms with `+`, and put a name with spaces or signs in backticks."
            )
        elif kind == "end":
            problem = f"`{token.text}` does not belong here. Remove it, or check the brackets."
        else:
            place = "at the end" if token.kind == "end" else f"before `{token.text}`"
            problem = f"Add {wanted or f'`{kind}`'} {place}."
        raise UnbendError(problem, span=token.span)

    def expression(self, least: int = 1, depth: int = 0) -> Node:
        start = self.next.span[0]
        left = self.operand(depth)
        while (level := BINARY.get(operator := "+" if self.next.kind == "-" else self.next.kind, 0)) >= least:
            depth += 1
            args = [left]
            if operator == "+":
                while self.next.kind in ("+", "-"):
                    sign, term = self.take(), self.expression(level + 1, depth)
                    args.append(term if sign.kind == "+" else Call("-", (term,), span=self.span_from(sign.span[0])))
            else:
                self.take()
                args.append(self.expression(level if operator == "^" else level + 1, depth))
            left = Call(operator, tuple(args), span=self.span_from(start))
            if level == COMPARING == BINARY.get(self.next.kind):
                raise UnbendError("Comparisons do not chain. Join them, as in `x > 2 & x < 9`.", span=self.next.span)
        return left

    def operand(self, depth: int) -> Node:
        token = self.next
        if depth > MAX_DEPTH:
            raise UnbendError(
                f"The text nests more than {MAX_DEPTH} levels deep. Write it more simply.", span=token.span
            )
        if token.kind not in ("name", "quoted", "number", "text", "(", "+", *UNARY):
            self.expect("name", "a column or a number")
        self.take()
        match token.kind:
            case "number" if math.isfinite(float(token.text)):
                return Constant(float(token.text), token.span)
            case "number":
                raise UnbendError(f"`{token.text}` is too large a number. Use a smaller one.", span=token.span)
            case "text":
                return Constant(token.text, token.span)
            case "(":
                inside = self.expression(1, depth + 1)
                self.expect(")")
                return inside
            case "+":
                return self.expression(UNARY["-"], depth + 1)
            case "-" | "!":
                return Call(
                    token.kind, (self.expression(UNARY[token.kind], depth + 1),), span=self.span_from(token.span[0])
                )
            case "name" if self.next.kind == "(":
                return self.call(token, depth + 1)
            case "name" if token.text in LOGICALS:
                return Constant(LOGICALS[token.text], token.span)
            case "name" if token.text == ".":
                return Dot(token.span)
        return Name(token.text, token.span)

    def call(self, function: _Token, depth: int) -> Call:
        self.take()
        args, keywords = [], []
        while self.next.kind not in (")", "end"):
            if self.next.kind in ("name", "quoted") and self.tokens[self.at + 1].kind == "=":
                key, _ = self.take(), self.take()
                keywords.append((key.text, self.expression(1, depth)))
            else:
                args.append(self.expression(1, depth))
            if self.next.kind != ",":
                break
            self.take()
        self.expect(")")
        return Call(function.text, tuple(args), tuple(keywords), self.span_from(function.span[0]))


def _token(match: re.Match[str]) -> _Token:
    kind, text = match.lastgroup or "", match[0]
    if kind == "stray":
        problem = (
            f"This {text} is never closed. Add another."
            if text in "`'\"“"
            else f"`{text}` has no meaning here. {_BACKTICKS}"
        )
        raise UnbendError(problem, span=match.span())
    if kind in ("quoted", "text"):
        text = re.sub(r"\\([\\`'\"])", r"\1", text[1:-1])
    return _Token(_SPELLINGS.get(text, text) if kind == "operator" else kind, text, match.span())
