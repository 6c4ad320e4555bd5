"""R's algebra of terms: what `+ - : * / ^` mean on the right of `~`."""

from collections.abc import Iterable

from unbend.analysis.errors import UnbendError
from unbend.analysis.language.tree import Call, Constant, Name, Node, names

MAX_TERMS = 2_500
OPERATORS = ("+", "-", ":", "*", "/", "^")

Term = tuple[Node, ...]
_Terms = list[frozenset[Node]]
_INTERCEPT: frozenset[Node] = frozenset()


def expand(right: Node) -> tuple[tuple[Term, ...], bool]:
    """The terms in R's order, and whether there is an intercept."""
    order = {node: place for place, node in enumerate(dict.fromkeys(variables(right)))}
    terms = _add([_INTERCEPT], right)
    ordered = (tuple(sorted(term, key=order.__getitem__)) for term in sorted(terms, key=len) if term)
    return tuple(ordered), _INTERCEPT in terms


def variables(node: Node) -> Iterable[Node]:
    """What the operators join: columns, and calls such as `log(x)`."""
    if isinstance(node, Call) and node.function in OPERATORS:
        for child in node.args:
            yield from variables(child)
    elif not isinstance(node, Constant):
        yield node


def _add(terms: _Terms, node: Node) -> _Terms:
    found = dict.fromkeys(terms)
    for part in node.args if isinstance(node, Call) and node.function == "+" else (node,):
        match part:
            case Constant(0):
                found.pop(_INTERCEPT, None)
            case Constant(1) | Call("-", (Constant(0),)):
                found[_INTERCEPT] = None
            case Call("-", (Constant(1),)):
                found.pop(_INTERCEPT, None)
            case Call("-", (removed,)):
                for term in _terms(removed):
                    found.pop(term, None)
            case Call("+"):
                found = dict.fromkeys(_add(list(found), part))
            case _:
                found.update(dict.fromkeys(_terms(part)))
        _check_count(len(found), node)
    return list(found)


def _terms(node: Node) -> _Terms:
    match node:
        case Call("+" | "-"):
            return [term for term in _add([], node) if term]
        case Call("^", (base, Constant(float(power)))) if power >= 1 and power.is_integer():
            result = single = _terms(base)
            for _ in range(min(int(power), len(single)) - 1):
                result = _cross(single, result, node)
            return result
        case Call(":" | "*" | "/" as operator, (left, right)) if names(left) and names(right):
            first, second = _terms(left), _terms(right)
            if operator == "/":
                return first + _cross([_INTERCEPT.union(*first)], second, node)
            return (first + second if operator == "*" else []) + _cross(first, second, node)
        case Name():
            return [frozenset([node])]
        case Call(function) if function not in OPERATORS and names(node):
            return [frozenset([node])]
    way_out = (
        f"For arithmetic, write `I({node})`." if names(node) else "Name a column, or write `- 1` for no intercept."
    )
    raise UnbendError(f"`{node}` is not a term. {way_out}", span=node.span)


def _cross(first: _Terms, second: _Terms, node: Node) -> _Terms:
    found: dict[frozenset[Node], None] = {}
    for left in first:
        found.update(dict.fromkeys(left | right for right in second))
        _check_count(len(found), node)
    return list(found)


def _check_count(count: int, node: Node) -> None:
    if count > MAX_TERMS:
        raise UnbendError(
            f"This gives more than {MAX_TERMS:,} terms, which is the limit. Name only the interactions that you need.",
            span=node.span,
        )
