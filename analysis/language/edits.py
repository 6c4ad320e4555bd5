"""Changes to a resolved Spec, as the controls and the advice make them. Each keeps the rest of the text as it was."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from unbend.analysis.language.arguments import number
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.terms import OPERATORS, Term, joined, parts_of, term_node
from unbend.analysis.language.tree import Call, Constant, Name, Node, as_node, call, is_call, rewrite
from unbend.analysis.steps import rescale

BENDS = ("log", "log10", "log2", "log1p", "sqrt", "boxcox", "yeojohnson", "power", "factor", "other")
RESCALINGS = tuple(rescale.RESCALINGS)


@dataclass(frozen=True)
class Shape:
    """A predictor as the controls see it. From the column outwards: gaps, units, a bend, a rescaling and a basis.

    `bend` is one of BENDS or "inverse", with its `option`. `basis` is "poly", "raw", "ns" or "bs", with its `degree`.
    """

    column: str
    impute: bool = False
    times: float = 1.0
    plus: float = 0.0
    bend: str = ""
    option: float | None = None
    rescale: str = ""
    basis: str = "poly"
    degree: int = 1

    @property
    def node(self) -> Node:
        node: Node = call("impute", Name(self.column)) if self.impute else Name(self.column)
        node = in_units(node, self.times, self.plus)
        if self.bend == "inverse":
            node = call("I", call("/", 1, bare(node)))
        elif self.bend:
            node = call(self.bend, bare(node), *([] if self.option is None else [self.option]))
        if self.rescale:
            node = call(self.rescale, bare(node))
        if self.basis in ("ns", "bs"):
            return call(self.basis, bare(node), df=self.degree)
        options = {"raw": True} if self.basis == "raw" else {}
        return call("poly", bare(node), self.degree, **options) if self.degree > 1 else node

    @classmethod
    def of(cls, node: Node) -> Self | None:
        """None for a variable that only the model text can express."""
        found: dict[str, Any] = {}
        if isinstance(node, Call) and is_call(node, "poly", "ns", "bs") and node.args:
            options = dict(node.keywords)
            raw = str(options.pop("raw", "F")).startswith("T")
            sizes = [*node.args[1:], *(value for key, value in options.items() if key in ("df", "degree"))]
            if len(sizes) != 1 or len(options) + len(node.args) > 2 or (degree := number(sizes[0])) is None:
                return None
            found |= {"basis": "raw" if raw else node.function, "degree": int(degree)}
            node = node.args[0]
        if isinstance(node, Call) and is_call(node, *RESCALINGS) and len(node.args) == 1:
            found["rescale"], node = node.function, node.args[0]
        match bare(node):
            case Call("/", (Constant(1), inner)):
                found["bend"], node = "inverse", inner
            case Call(function, (inner, *rest), keywords) if function in BENDS:
                options_given = [number(each) for each in (*rest, *(value for _, value in keywords))]
                if len(options_given) > 1 or None in options_given:
                    return None
                found |= {"bend": function, "option": next(iter(options_given), None)}
                node = inner
        node, found["times"], found["plus"] = units_of(node)
        if isinstance(node, Call) and is_call(node, "impute") and len(node.args) == 1:
            found["impute"], node = True, node.args[0]
        return cls(node.name, **found) if isinstance(node, Name) else None


def bare(node: Node) -> Node:
    """Without an `I()` around it, which arithmetic does not need inside a function."""
    return node.args[0] if isinstance(node, Call) and node.function == "I" and len(node.args) == 1 else node


def in_units(node: Node, times: float, plus: float) -> Node:
    changed = node if times == 1 else call("*", node, times)
    changed = call("+", changed, plus) if plus else changed
    return node if changed is node else call("I", changed)


def units_of(node: Node) -> tuple[Node, float, float]:
    """The reverse of `in_units`."""
    node, times, plus = bare(node), 1.0, 0.0
    if isinstance(node, Call) and node.function == "+" and len(node.args) == 2 and (value := number(node.args[1])):
        node, plus = node.args[0], value
    if isinstance(node, Call) and node.function in ("*", "/") and (value := number(node.args[1])):
        times = value if node.function == "*" else 1 / value
        node = node.args[0]
    return node, times, plus


def with_variable(spec: Spec, old: Node, new: Node) -> Spec:
    """`new` in every term that had `old`, but not inside another variable such as `I(old^2)`."""
    return replace(
        spec, right=rewrite(spec.right, lambda n: new if n == old else None if is_call(n, *OPERATORS) else n)
    )


def with_terms(spec: Spec, terms: Iterable[Term], intercept: bool | None = None) -> Spec:
    parts = [term_node(term) for term in terms]
    if not (spec.intercept if intercept is None else intercept):
        parts.append(as_node(-1))
    return replace(spec, right=joined(parts))


def with_term(spec: Spec, term: Term) -> Spec:
    """At the end of the text."""
    if not spec.terms or any(is_call(part, "-") for part in parts_of(spec.right)):
        return with_terms(spec, [*spec.terms, term])
    return replace(spec, right=joined([*parts_of(spec.right), term_node(term)]))


def without(spec: Spec, term: Term) -> Spec:
    """Without the term, and without the interactions that contain it."""
    return with_terms(spec, [each for each in spec.terms if not set(term) <= set(each)])
