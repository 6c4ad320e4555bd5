"""Giving a predictor another shape in every term that has it."""

from collections.abc import Iterable, Mapping

from unbend.analysis.fit import Fit
from unbend.analysis.language.edits import with_terms, with_variable
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.terms import Term
from unbend.analysis.language.tree import Node, names
from unbend.analysis.steps.factor import Factor


def own_variables(fit: Fit, column: str) -> tuple[Node, ...]:
    """The numeric variables that are made of this column alone, such as `x` and `I(x^2)`."""
    if fit.spec.is_curve or fit.rows.is_text(column):
        return ()
    variables = fit.variables
    return tuple(
        node for node, feature in variables.items() if names(node) == (column,) and not isinstance(feature.step, Factor)
    )


def reshaped(spec: Spec, changes: Mapping[Node, Node]) -> Spec:
    """The text stays as it was typed, unless several variables become one."""
    if len(set(changes.values())) < len(changes):
        return with_terms(spec, reshaped_terms(spec.terms, changes))
    for old, new in changes.items():
        spec = with_variable(spec, old, new)
    return spec


def reshaped_terms(terms: Iterable[Term], changes: Mapping[Node, Node]) -> list[Term]:
    return list(dict.fromkeys(tuple(dict.fromkeys(changes.get(node, node) for node in term)) for term in terms))
