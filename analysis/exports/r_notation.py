"""Trees and terms in R."""

from typing import ClassVar

import numpy as np

from unbend.analysis.exports.plan import Plan
from unbend.analysis.features import Feature
from unbend.analysis.language.tree import Call, Name, Node, is_call, walk
from unbend.analysis.meaning.printer import Printer
from unbend.analysis.meaning.variables import expression, holds_text, unwrapped
from unbend.analysis.steps.factor import Factor
from unbend.analysis.steps.other import Other
from unbend.analysis.steps.pca import Pca
from unbend.analysis.steps.poly import Poly
from unbend.analysis.steps.splines import NaturalSpline, Spline

_HELPERS = {
    "boxcox": "boxcox <- function(y, lambda) if (lambda == 0) log(y) else expm1(lambda * log(y)) / lambda",
    "yeojohnson": "yeojohnson <- function(y, lambda) "
    "boxcox(pmax(y, 0) + 1, lambda) - boxcox(pmax(-y, 0) + 1, 2 - lambda)",
    "pool": "pool <- function(x, kept, rest) factor(ifelse(x %in% kept, as.character(x), rest), union(kept, rest))",
}


class R(Printer):
    """`definitions` gathers the lines that what was printed relies on."""

    symbols: ClassVar = {"^": "^"}
    forms: ClassVar = {
        "I": "({})",
        "!": "(!({}))",
        "logit": "qlogis({})",
        "pos": "pmax({}, 0)",
        "fill": "replace({0}, is.na({0}), {1})",
        "z": "z",
        "lambda_": "lambda",
    }

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.definitions: dict[str, None] = {}

    def name(self, name: str) -> str:
        return self.plan.aliases.get(name, "pi")

    def text(self, value: str) -> str:
        def escaped(mark: str) -> str:
            return f"\\{mark}" if mark in '\\"' else mark if " " <= mark <= "~" else f"\\U{{{ord(mark):x}}}"

        # R's reader turns every line ending into a line feed.
        return '"' + "".join(map(escaped, value.replace("\r\n", "\n").replace("\r", "\n"))) + '"'

    def vector(self, values: object) -> str:
        items = (self.text(each) if isinstance(each, str) else self.number(each) for each in np.array(values).tolist())
        return f"c({', '.join(items)})"

    def side(self, node: Node) -> str:
        """As one variable of a formula, where an operator would mean something else."""
        if any(is_call(each, "boxcox", "yeojohnson") for each in walk(node)):
            self.definitions[_HELPERS["boxcox"]] = None
        if is_call(node, "yeojohnson"):
            self.definitions[_HELPERS["yeojohnson"]] = None
        plain = isinstance(node, Name) or (isinstance(node, Call) and node.function[0].isalpha())
        return self(node) if plain else f"I({self(node)})"

    def terms(self) -> str:
        spec = self.plan.fit.spec
        variables = {node: self.variable(each) for node, each in self.plan.fit.variables.items()}
        terms = [":".join(variables[node] for node in term) for term in spec.terms]
        return " + ".join(terms if spec.intercept else ["0", *terms]) or "1"

    def variable(self, feature: Feature) -> str:
        """In R's own words where R learns the same from the rows, and otherwise with the learnt numbers."""
        feature = unwrapped(feature)
        if is_call(feature.node, "I") and isinstance(feature.inputs[0].step, Factor | Other):
            return self.variable(feature.inputs[0])
        step, inputs = feature.step, [self(expression(each)) for each in feature.inputs]
        match step:
            case Factor():
                return f"factor({inputs[0]})"
            case Poly(degree, raw):
                return f"poly({inputs[0]}, {degree}{', raw = TRUE' * raw})"
            case Spline():
                return self._spline(step, inputs[0], feature)
            case Other(kept, _, rest):
                self.definitions[_HELPERS["pool"]] = None
                levels = kept if holds_text(feature.inputs[0]) else tuple(map(float, kept))
                return f"pool({inputs[0]}, {self.vector(levels)}, {self.text(rest)})"
            case Pca(centres, loadings):
                name = f"components{len(self.definitions) or ''}"
                axes = ",\n".join(f"  PC{k} = {self.vector(each)}" for k, each in enumerate(loadings, 1))
                body = f"sweep(cbind(...), 2, {self.vector(centres)}) %*% cbind(\n{axes}\n)"
                self.definitions[f"{name} <- function(...) {body}"] = None
                return f"{name}({', '.join(inputs)})"
        if is_call(feature.node, "scale") and np.ptp(feature.inputs[0](self.plan.fit.rows)):
            return f"scale({inputs[0]})"
        return self.side(expression(feature))

    def _spline(self, step: Spline, x: str, feature: Feature) -> str:
        self.definitions["library(splines)"] = None
        natural = isinstance(step, NaturalSpline)
        quantiles = np.quantile(feature.inputs[0](self.plan.fit.rows), np.linspace(0, 1, len(step.knots) + 2))
        size = f"df = {len(step.knots) + (1 if natural else step.degree)}"
        if tuple(quantiles[1:-1]) != step.knots:
            # Before 4.3, R left a knot on the boundary where ties put it.
            size = f"knots = {self.vector(step.knots)}"
        return f"{'ns' if natural else 'bs'}({x}, {size}{f', degree = {step.degree}' * (step.degree != 3)})"
