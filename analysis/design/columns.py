"""The columns of a design, in R's order and with R's names, each as a product of powers of atoms."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import pandas as pd

from unbend.analysis.arrays import MAX_CELLS
from unbend.analysis.errors import UnbendError
from unbend.analysis.features import Feature
from unbend.analysis.language.spec import TermError
from unbend.analysis.language.terms import Term
from unbend.analysis.language.tree import Call, Constant, Node, show
from unbend.analysis.steps.poly import MAX_DEGREE, Poly

MAX_COLUMNS = 2_500
MAX_LEVELS = 1_000

# A variable's values, or one column of its matrix, or the dummy for one of its levels.
Atom = tuple[Node, int]
Monomial = frozenset[tuple[Atom, int]]


@dataclass(frozen=True)
class DesignColumn:
    """`term` is () for the intercept."""

    name: str
    term: Term
    monomial: Monomial


def base_of_power(feature: Feature) -> tuple[Feature, list[int]] | None:
    """x and the exponents, for `I(x^3)` and raw polynomials: knowing them lets the fit centre x first."""
    if isinstance(feature.step, Poly) and feature.step.raw:
        return feature.inputs[0], list(range(1, feature.step.degree + 1))
    match feature.node:
        case Call("I", (Call("^", (_, Constant(float(power)))),)) if power in range(1, MAX_DEGREE + 1):
            return feature.inputs[0].inputs[0], [int(power)]
    return None


def lay_out(
    terms: tuple[Term, ...], intercept: bool, learnt: dict[Node, tuple[Feature, Any]], rows: int
) -> list[DesignColumn]:
    columns = [DesignColumn("(Intercept)", (), frozenset())] if intercept else []
    spanned = intercept
    for place, term in enumerate(terms):
        choices = []
        for node in term:
            feature, values = learnt[node]
            if isinstance(values, pd.Categorical):
                _check_levels(node, len(values.categories), rows)
                # R's rule: drop the first level if the term without this factor is already in the model.
                rest = set(term) - {node}
                covered = spanned and (not rest or any(rest <= set(earlier) for earlier in terms[:place]))
                levels = list(enumerate(values.categories))
                choices.append(
                    [(f"{_label(node)}{level}", (node, code), 1) for code, level in levels[covered:] or levels]
                )
                spanned = True
            else:
                choices.append(_numeric(feature, node, values))
        check_size(len(columns) + math.prod(map(len, choices)), rows)
        # The first factor varies fastest.
        for parts in product(*reversed(choices)):
            powers: dict[Atom, int] = {}
            for _, atom, power in parts:
                powers[atom] = powers.get(atom, 0) + power
            columns.append(
                DesignColumn(":".join(name for name, _, _ in reversed(parts)), term, frozenset(powers.items()))
            )
    if not columns:
        raise UnbendError("The model has no terms and no intercept. Add a predictor, or remove the `- 1`.")
    return columns


def _numeric(feature: Feature, node: Node, values: Any) -> list[tuple[str, Atom, int]]:
    suffixes = feature.suffixes(values)
    if power := base_of_power(feature):
        return [
            (_label(node) + suffix, (power[0].node, 0), exponent)
            for suffix, exponent in zip(suffixes, power[1], strict=True)
        ]
    return [(_label(node) + suffix, (node, place), 1) for place, suffix in enumerate(suffixes)]


def term_label(term: Term) -> str:
    return ":".join(map(_label, term))


def _label(node: Node) -> str:
    return show(node, " = ")


def _check_levels(node: Node, levels: int, rows: int) -> None:
    if levels > MAX_LEVELS or levels == rows > 20:
        raise TermError(
            f"`{node}` has {levels:,} levels in {rows:,} rows, like an id or a name, and each would need a "
            f"coefficient. Remove it, as in `. - {node}`, or pool its rare levels with `other({node})`.",
            node,
            *([Call("other", (node,))] if levels < rows else []),
        )


def check_size(columns: int, rows: int) -> None:
    if columns > MAX_COLUMNS or columns * rows > MAX_CELLS:
        raise UnbendError(
            f"The model needs {columns:,} or more coefficients for {rows:,} rows. The limit is {MAX_COLUMNS:,} "
            f"coefficients, and {MAX_CELLS:,} for the two multiplied. "
            "Use fewer terms or interactions, or pool rare levels with `other()`."
        )
