"""R's algebra of terms: what `+ - : * / ^` mean on the right of `~`."""

from collections.abc import Iterable, Sequence
from functools import reduce

from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import Call, Constant, Name, Node, call, names

MAX_TERMS = 2_500
# Products of two terms, in all. Many may come to the same term, so the count of terms alone does not bound the time.
_MAX_PRODUCTS = 100 * MAX_TERMS
OPERATORS = ("+", "-", ":", "*", "/", "^")

Term = tuple[Node, ...]
_Terms = list[frozenset[Node]]
_INTERCEPT: frozenset[Node] = frozenset()


def expand(right: Node) -> tuple[tuple[Term, ...], bool]:
    """The terms in R's order, and whether there is an intercept."""
    order = {node: place for place, node in enumerate(dict.fromkeys(variables(right)))}
    terms = _Expansion().add([_INTERCEPT], right)
    ordered = (tuple(sorted(term, key=order.__getitem__)) for term in sorted(terms, key=len) if term)
    return tuple(ordered), _INTERCEPT in terms


def variables(node: Node) -> Iterable[Node]:
    """What the operators join: columns, and calls such as `log(x)`."""
    if isinstance(node, Call) and node.function in OPERATORS:
        for child in node.args:
            yield from variables(child)
    elif not isinstance(node, Constant):
        yield node


class _Expansion:
    products = 0

    def add(self, terms: _Terms, node: Node) -> _Terms:
        found = dict.fromkeys(terms)
        for part in parts_of(node):
            match part:
                case Constant(0):
                    found.pop(_INTERCEPT, None)
                case Constant(1) | Call("-", (Constant(0),)):
                    found[_INTERCEPT] = None
                case Call("-", (Constant(1),)):
                    found.pop(_INTERCEPT, None)
                case Call("-", (removed,)):
                    for term in self.terms(removed):
                        found.pop(term, None)
                case Call("+"):
                    found = dict.fromkeys(self.add(list(found), part))
                case _:
                    found.update(dict.fromkeys(self.terms(part)))
            self.check(len(found), node)
        return list(found)

    def terms(self, node: Node) -> _Terms:
        match node:
            case Call("+" | "-"):
                return [term for term in self.add([], node) if term]
            case Call("^", (base, Constant(float(power)))) if power >= 1 and power.is_integer():
                result = single = self.terms(base)
                for _ in range(min(int(power), len(single)) - 1):
                    result = self.cross(single, result, node)
                return result
            case Call(":" | "*" | "/" as operator, (left, right)) if names(left) and names(right):
                first, second = self.terms(left), self.terms(right)
                if operator == "/":
                    return first + self.cross([_INTERCEPT.union(*first)], second, node)
                return (first + second if operator == "*" else []) + self.cross(first, second, node)
            case Name():
                return [frozenset([node])]
            case Call(function) if function not in OPERATORS and names(node):
                return [frozenset([node])]
        way_out = (
            f"For arithmetic, write `I({node})`." if names(node) else "Name a column, or write `- 1` for no intercept."
        )
        raise UnbendError(f"`{node}` is not a term. {way_out}", span=node.span)

    def cross(self, first: _Terms, second: _Terms, node: Node) -> _Terms:
        found: dict[frozenset[Node], None] = {}
        for left in first:
            found.update(dict.fromkeys(left | right for right in second))
            self.products += len(second)
            self.check(len(found), node)
        return list(found)

    def check(self, count: int, node: Node) -> None:
        if count > MAX_TERMS or self.products > _MAX_PRODUCTS:
            raise UnbendError(
                f"This gives more than {MAX_TERMS:,} terms, the limit. Name only the interactions that you need.",
                span=node.span,
            )


def term_node(term: Term) -> Node:
    return reduce(lambda left, right: call(":", left, right), term)


def joined(parts: Sequence[Node]) -> Node:
    """With `+`. No parts leave the intercept alone."""
    return Call("+", tuple(parts)) if len(parts) > 1 else parts[0] if parts else Constant(1.0)


def parts_of(node: Node) -> tuple[Node, ...]:
    """The reverse of `joined`."""
    return node.args if isinstance(node, Call) and node.function == "+" else (node,)
