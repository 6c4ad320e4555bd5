"""What was asked for: a model, before it has seen any rows."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

from propcache import cached_property

from unbend.analysis.errors import UnbendError, near_miss
from unbend.analysis.language.parser import parse_model
from unbend.analysis.language.terms import OPERATORS, Term, expand, joined, parts_of, term_node
from unbend.analysis.language.tree import Call, Constant, Dot, Name, Node, is_call, names, rewrite, walk

MAX_DOTS = 10


@dataclass(frozen=True)
class Spec:
    """`response ~ right using method`. It prints back as its text."""

    response: Node
    right: Node
    method: Call | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*parse_model(text))

    @staticmethod
    def of(model: "str | Spec", columns: Collection[str]) -> "Spec":
        """A model as a caller gives it, resolved against a table's columns."""
        return (model if isinstance(model, Spec) else Spec.parse(model)).resolve(columns)

    def __str__(self) -> str:
        using = f" using {str(self.method).removesuffix('()')}" if self.method else ""
        return f"{self.response} ~ {self.right}{using}"

    def resolve(self, columns: Collection[str]) -> Self:
        """The same model with `.` spelt out, and every name checked against the table's columns."""
        others = tuple(Name(name) for name in columns if name not in self.response_columns)

        if sum(node == Dot() for node in walk(self.right)) > MAX_DOTS:
            raise UnbendError(f"`.` can be used {MAX_DOTS} times at most. Name the columns.", span=self.right.span)

        def spell(node: Node) -> Node | None:
            if isinstance(node, Call) and node.function == "+" and Dot() in node.args and len(others) > 1:
                parts = (others if part == Dot() else (rewrite(part, spell),) for part in node.args)
                return replace(node, args=tuple(each for part in parts for each in part))
            return joined(others) if node == Dot() else None if is_call(node, *OPERATORS) else node

        spec = replace(self, right=rewrite(rewrite(self.right, spell), _raw_spelt_out))
        hint = " A curve's parameter needs a starting value, as in `curve(a=1)`." if self.parameters else ""
        for node in filter(None, (self.response, spec.right, self.weights)):
            check_names(node, {*columns, *self.parameters}, self, hint)
        return spec

    def swapped(self, old: Node, new: Node) -> Self:
        """With `new` wherever `old` stood."""
        response, right, method = (
            node and rewrite(node, lambda each: new if each == old else None)
            for node in (self.response, self.right, self.method)
        )
        assert response and right and isinstance(method, Call | None)
        return replace(self, response=response, right=right, method=method)

    def without(self, terms: Collection[Term]) -> Self:
        """Less these terms. One that is not written out by itself, as in `a * b`, is subtracted."""
        gone = set(map(frozenset, terms))
        parts = parts_of(self.right)
        kept = [part for part in parts if not (own := expand(part)[0]) or not gone.issuperset(map(frozenset, own))]
        hidden = (term for term in expand(joined(kept))[0] if frozenset(term) in gone)
        minus = (Call("-", (term_node(term),)) for term in hidden)
        return replace(self, right=joined([*kept, *minus]))

    @property
    def method_name(self) -> str:
        return self.method.function if self.method else "ols"

    @property
    def is_curve(self) -> bool:
        """The right side of a curve is arithmetic, and has no terms."""
        return self.method_name == "curve"

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names on the right side of a typed curve that are not columns."""
        typed = self.method.keywords if self.method and self.is_curve and not self.method.args else ()
        return tuple(key for key, _ in typed if key != "weights")

    @property
    def weights(self) -> Node | None:
        return dict(self.method.keywords).get("weights") if self.method else None

    @cached_property
    def _expanded(self) -> tuple[tuple[Term, ...], bool]:
        return ((), False) if self.is_curve else expand(self.right)

    @property
    def terms(self) -> tuple[Term, ...]:
        return self._expanded[0]

    @property
    def intercept(self) -> bool:
        return self._expanded[1]

    @cached_property
    def variables(self) -> tuple[Node, ...]:
        """Each factor of a term, once."""
        return tuple(dict.fromkeys(node for term in self.terms for node in term))

    @cached_property
    def response_columns(self) -> tuple[str, ...]:
        return names(self.response)

    def predictors(self, columns: Collection[str]) -> tuple[str, ...]:
        """The columns that the right side uses."""
        used = names(self.right) if self.is_curve else names(*self.variables)
        return tuple(name for name in used if name in columns and name not in self.parameters)

    def required(self, columns: Collection[str]) -> tuple[str, ...]:
        """The columns in which a gap costs the row: all that are used, except inside `impute` and `is.na`."""
        nodes = (self.response, *((self.right,) if self.is_curve else self.variables), *filter(None, [self.weights]))
        bare = (rewrite(node, lambda each: Dot() if is_call(each, "impute", "is.na") else None) for node in nodes)
        return tuple(name for name in names(*bare) if name in columns and name not in self.parameters)


def _raw_spelt_out(node: Node) -> Node | None:
    """R's `raw=T`, which would otherwise pass for a column."""
    if not (isinstance(node, Call) and node.function == "poly"):
        return None
    short: dict[Any, Any] = {("raw", Name(word)): ("raw", Constant(word == "T")) for word in "TF"}
    return replace(node, keywords=tuple(short.get(each, each) for each in node.keywords))


class TermError(UnbendError):
    """A fault in one part of a model, found by code that does not know the rest. `instead` could take its place."""

    def __init__(self, message: str, node: Node, *instead: Node) -> None:
        super().__init__(message, span=node.span)
        self.node, self.instead = node, instead

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.node, *self.instead)


@contextmanager
def ways_out_of(spec: Spec) -> Iterator[None]:
    """Gives a TermError whole models as its ways out. The last does without the part."""
    try:
        yield
    except TermError as error:
        ways = [spec.swapped(error.node, each) for each in error.instead]
        if terms := [term for term in spec.terms if any(error.node in walk(each) for each in term)]:
            ways.append(spec.without(terms))
        raise UnbendError(str(error), span=error.span, ways_out=tuple(map(str, ways))) from None


def check_names(node: Node, known: Collection[str], spec: Spec | None = None, hint: str = "") -> None:
    """Refuse a name that is not a column. With a `spec`, the way out is that model with the near miss put right."""
    for each in walk(node):
        if isinstance(each, Name) and each.name not in known and each.name != "pi":
            guess = near_miss(each.name, known)
            if guess is None:
                listed = ", ".join(f"`{name}`" for name in sorted(known)[:12]) + (
                    " and more" if len(known) > 12 else ""
                )
                raise UnbendError(f"There is no column `{each.name}`. The table has {listed}.{hint}", span=each.span)
            ways_out = (str(spec.swapped(each, Name(guess))),) if spec else ()
            message = f"There is no column `{each.name}`. Did you mean `{guess}`?{hint}"
            raise UnbendError(message, span=each.span, ways_out=ways_out)
