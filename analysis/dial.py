"""Where a response sits on the λ slider, whichever way it was spelt: `log(y)` is at 0, and plain `y` at 1."""

from dataclasses import dataclass, replace

from unbend.analysis import features
from unbend.analysis.fit import Fit
from unbend.analysis.language.arguments import number
from unbend.analysis.language.edits import Shape, bare, with_terms
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.terms import Term
from unbend.analysis.language.tree import Call, Constant, Name, Node, call, names
from unbend.analysis.transformations.peeling import family_options

_POWERS = {"log": 0.0, "log10": 0.0, "log2": 0.0, "sqrt": 0.5}


@dataclass(frozen=True)
class Dial:
    """`value` is None for a response that is no power, such as a logit. `positive` is said of `inner` itself."""

    family: str
    inner: Node
    shift: float
    value: float | None
    positive: bool

    def response(self, lambda_: float | None) -> Node:
        """With None, λ is to be estimated."""
        given: list[Node | float] = [] if lambda_ is None else [call("/", 1, 3) if lambda_ == 1 / 3 else lambda_]
        return call(self.family, self.inner, *given, **({"shift": self.shift} if self.shift else {}))


def dial_of(fit: Fit) -> Dial:
    node, family = bare(fit.spec.response), fit.response.family
    if family and isinstance(node, Call):
        inner, _, shift = family_options(node)
        return Dial(node.function, inner, shift, float(family.lambda_), _positive(inner, fit))
    inner, value = node, 1.0
    match node:
        case Call("log1p", (inner,)):
            return Dial("yeojohnson", inner, 0, 0.0 if fit.y.min() >= 0 else None, _positive(inner, fit))
        case Call("logit" | "exp", (inner,)):
            return Dial("boxcox" if (positive := _positive(inner, fit)) else "yeojohnson", inner, 0, None, positive)
        case Call(function, (argument,)) if function in _POWERS:
            inner, value = argument, _POWERS[function]
        case Call("/", (Constant(1), argument)):
            inner, value = argument, -1.0
        case Call("^", (argument, power)) if (exponent := number(power)) is not None:
            inner, value = argument, exponent
    if _positive(inner, fit):
        return Dial("boxcox", inner, 0, value, True)
    return Dial("yeojohnson", inner, 0, 1.0 if value == 1 else None, False)


def straight_line(fit: Fit) -> Spec:
    """The model that the others are measured against: nothing transformed, by least squares."""
    spec = replace(fit.spec, response=fit.response.outcome.node, method=None)
    if fit.spec.is_curve:
        return with_terms(spec, [(Name(name),) for name in fit.predictors], intercept=True)
    terms: list[Term] = []
    for term in spec.terms:
        plain = [_unbent(node) for node in term]
        terms += (
            [(node,) for node in plain[0]] if len(term) == 1 else [tuple(dict.fromkeys(n for e in plain for n in e))]
        )
    return with_terms(spec, dict.fromkeys(terms))


def _unbent(node: Node) -> list[Node]:
    shape = Shape.of(node)
    if shape and shape.bend in ("factor", "other"):
        return [node]
    if shape:
        return [Shape(shape.column, shape.impute).node]
    return [node] if features.is_test(node) or "impute(" in str(node) else [Name(name) for name in names(node)]


def _positive(inner: Node, fit: Fit) -> bool:
    if fit.response.levels:
        return False
    return bool((fit.y if inner == fit.response.outcome.node else features.numbers(inner, fit.rows)[1]).min() > 0)
