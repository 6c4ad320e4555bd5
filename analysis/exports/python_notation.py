"""Trees and designs in Python, as pandas and numpy on a DataFrame called `rows`."""

import json
from collections.abc import Iterator
from typing import ClassVar

from unbend.analysis.design.columns import Atom
from unbend.analysis.exports.plan import Plan
from unbend.analysis.features import Feature, is_test
from unbend.analysis.language.tree import Call, Node, call, names
from unbend.analysis.meaning.arithmetic import atom_features
from unbend.analysis.meaning.printer import ATOM, NEGATION, PRODUCT, Printed, Printer
from unbend.analysis.meaning.slopes import levels_of
from unbend.analysis.meaning.variables import dummy, expression
from unbend.analysis.steps.operators import ARITHMETIC
from unbend.analysis.steps.pca import Pca
from unbend.analysis.steps.poly import Poly
from unbend.analysis.steps.splines import NaturalSpline, Spline

_NUMPY = ("log", "log10", "log2", "log1p", "sqrt", "exp", "abs", "sin", "cos", "sign")


class Python(Printer):
    """`helpers` gathers the names of the helper functions that were used."""

    symbols: ClassVar = {"^": " ** "}
    forms: ClassVar = {
        **{name: f"np.{name}({{}})" for name in _NUMPY},
        "I": "({})",
        "atan": "np.arctan({})",
        "logit": "special.logit({})",
        "pos": "np.maximum({}, 0)",
        "is.na": "pd.isna({})",
        "boxcox": "special.boxcox({}, {})",
        "yeojohnson": "stats.yeojohnson({}, {})",
        "z": "z",
        "lambda_": "lambda_",
    }

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.helpers: dict[str, None] = {}

    def name(self, name: str) -> str:
        if name in self.plan.used:
            return f'rows["{self.plan.aliases[name]}"]'
        return self.plan.aliases.get(name, "np.pi")

    def text(self, value: str) -> str:
        # JSON would split a character beyond the basic plane in two.
        return json.dumps(value) if value.isascii() else ascii(value)

    def render(self, node: Node) -> Printed:
        """Python's `&`, `|` and `~` want truth values, and its arithmetic on those is logic."""
        match node:
            case Call("fill", (inner, value)):
                return f"{self(inner, ATOM)}.fillna({self(value)})", ATOM
            case Call("!", (inner,)):
                return f"~{self(_truth(inner), ATOM)}", NEGATION
            case Call("&" | "|" as joint, parts):
                return super().render(Call(joint, tuple(map(_truth, parts))))
            case Call("as number", (inner,)):
                return f"{self(inner, ATOM)} * 1.0", PRODUCT
            case Call(function, parts) if function in ARITHMETIC and any(map(is_test, parts)):
                return super().render(Call(function, tuple(call("as number", a) if is_test(a) else a for a in parts)))
        return super().render(node)

    def design(self, aliased: bool) -> Iterator[str]:
        """A function that gives the columns of R's model matrix, under R's names."""
        design = self.plan.fit.solution.problem.design
        features = atom_features(design)
        order = list(features)
        used = {atom[0] for column in design.columns for atom, _ in column.monomial}
        made = {node: text for node in order if node in used and (text := self._matrix(features[node]))}
        matrices = {node: f"basis{place}" for place, node in enumerate(made, 1)}
        yield "def design(rows):"
        yield from (f"    {matrices[node]} = {text}" for node, text in made.items())
        yield "    columns = {"
        for column, kept in zip(design.columns, design.kept, strict=True):
            ordered = sorted(column.monomial, key=lambda each: (order.index(each[0][0]), each[0][1]))
            factors = [
                self._atom(atom, features[atom[0]], matrices, ATOM if power > 1 else PRODUCT * (len(ordered) > 1))
                + f" ** {power}" * (power > 1)
                for atom, power in ordered
            ]
            line = f"{self.text(column.name)}: {' * '.join(factors) or '1'},"
            yield f"        {line}" if kept or aliased else f"        # Aliased with the others: {line}"
        yield "    }"
        yield "    return pd.DataFrame(columns, index=rows.index).astype(float)"

    def _atom(self, atom: Atom, feature: Feature, matrices: dict[Node, str], least: int) -> str:
        node, place = atom
        if node in matrices:
            return f"{matrices[node]}[:, {place}]"
        levels = levels_of(feature, self.plan.fit)
        return self(dummy(feature, levels[place]) if levels else expression(feature), least)

    def _matrix(self, feature: Feature) -> str:
        step = feature.step
        if not isinstance(step, Poly | Spline | Pca):
            return ""
        x = ", ".join(self(expression(each)) for each in feature.inputs)
        if isinstance(step, Pca):
            loadings = [list(each) for each in step.loadings]
            return f"(np.column_stack([{x}]) - {list(step.centres)}) @ np.transpose({loadings})"
        if isinstance(step, Poly):
            self.helpers["poly"] = None
            return f"poly({x}, alpha={list(step.alpha)}, beta={list(step.beta)})"
        self.helpers["splines"] = None
        knots = f"knots={list(step.knots)}, boundary={list(step.boundary)}"
        if isinstance(step, NaturalSpline):
            self.helpers["ns"] = None
            return f"ns({x}, {knots})"
        return f"splines({knots}, degree={step.degree})({x})"


def _truth(node: Node) -> Node:
    return node if is_test(node) or not names(node) else call("!=", node, 0)
