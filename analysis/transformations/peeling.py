"""Reads the left side of a model as transformations around an outcome."""

from unbend.analysis import features
from unbend.analysis.domains import LAMBDA_RANGE, MAX_LAMBDA
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.arguments import bind, number
from unbend.analysis.language.tree import Call, Node
from unbend.analysis.steps import STEPS
from unbend.analysis.transformations import TRANSFORMATIONS
from unbend.analysis.transformations.base import Transformation
from unbend.analysis.transformations.families import Family
from unbend.analysis.transformations.simple import Affine, Power


def unwrap(node: Node) -> tuple[Node, list[tuple[Node, Node, Transformation]]]:
    """The outcome, and for each transformation from there outwards: its node, its argument and itself.

    What has no inverse, such as `y / x`, is itself the outcome.
    """
    links: list[tuple[Node, Node, Transformation]] = []
    while isinstance(node, Call) and (peeled := _peel(node, outermost=not links)):
        links[:0] = [(node, peeled[0], each) for each in peeled[1]]
        node = peeled[0]
    return node, links


def family_options(node: Call) -> tuple[Node, float | None, float]:
    """The column, λ and shift of `boxcox(...)` or `yeojohnson(...)`."""
    bound = bind(node, _family_form)
    return _family_form(*bound.args, **bound.kwargs)


def _family_form(y: Node, lambda_: float | None = None, shift: float = 0.0) -> tuple[Node, float | None, float]:
    return y, lambda_, shift


def _peel(node: Call, outermost: bool) -> tuple[Node, list[Transformation]] | None:
    known = TRANSFORMATIONS.get(node.function)
    if isinstance(known, Family):
        inner, lambda_, shift = family_options(node)
        if not outermost:
            raise UnbendError(f"`{node.function}` must be the outermost function of the response.", span=node.span)
        if abs(lambda_ or 0) > MAX_LAMBDA:
            raise UnbendError(LAMBDA_RANGE, span=node.span)
        return inner, [*([Affine(1, shift)] if shift else []), known.at(1.0 if lambda_ is None else lambda_)]
    if known or node.function == "I":
        inner = bind(node, STEPS["I"].learn).args[0]
        return None if features.is_test(node) else (inner, [known] if known else [])
    varying = [each for each in node.args if number(each) is None]
    if len(varying) != 1:
        return None
    inner, fixed = varying[0], [value for each in node.args if (value := number(each)) is not None]
    match node.function, node.args[0] is inner:
        case "-", _:
            return inner, [Affine(-1)]
        case "+", _:
            return inner, [Affine(1, sum(fixed))]
        case "*", _ if fixed[0]:
            return inner, [Affine(fixed[0])]
        case "/", True if fixed[0]:
            return inner, [Affine(1 / fixed[0])]
        case "/", False if fixed[0]:
            return inner, [Power(-1), Affine(fixed[0])]
        case "^", True if fixed[0]:
            return inner, [] if fixed[0] == 1 else [Power(fixed[0])]
    return None
