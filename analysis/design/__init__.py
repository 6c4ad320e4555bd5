"""The right side of a model, learnt from rows and factored once for every fit that shares it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from propcache import cached_property

from unbend.analysis import features
from unbend.analysis.arrays import Mask, Matrix, Vector
from unbend.analysis.design import centring, factoring
from unbend.analysis.design.columns import Atom, DesignColumn, base_of_power, check_size, lay_out
from unbend.analysis.errors import UnbendError
from unbend.analysis.features import Feature
from unbend.analysis.language.terms import Term
from unbend.analysis.language.tree import Node
from unbend.analysis.rows import Rows


@dataclass(frozen=True, eq=False)
class Design:
    """Methods work in `basis`, orthonormal columns that span the design: a fit is `basis @ theta`.

    Its coefficients are `to_coefficients @ theta`, one for each of `columns`, and NaN where one is not `kept`.
    """

    variables: dict[Node, Feature]
    columns: list[DesignColumn]
    kept: Mask
    basis: Matrix
    centred: centring.Centring
    unmix: Matrix

    @classmethod
    def learn(cls, terms: tuple[Term, ...], intercept: bool, rows: Rows, tuned: features.Tuned | None = None) -> Self:
        check_size(len(terms), len(rows))
        learnt, width = {}, 0
        for node in dict.fromkeys(node for term in terms for node in term):
            _, values = learnt[node] = features.learn_variable(node, rows, tuned)
            check_size(width := width + values.size // len(rows), len(rows))
        variables = {node: feature for node, (feature, _) in learnt.items()}
        columns = lay_out(terms, intercept, learnt, len(rows))
        atoms = _atoms(variables, rows, {node: values for node, (_, values) in learnt.items()})
        kept = np.ones(len(columns), bool)
        while kept.any():
            with np.errstate(all="ignore"):
                centred = centring.Centring.learn(
                    [each.monomial for each, keep in zip(columns, kept, strict=True) if keep], atoms
                )
            basis, r = factoring.qr(centred.apply(atoms, len(rows)))
            if (fine := factoring.independent(r, centred.noise * len(rows) ** 0.5)).all():
                return cls(variables, columns, kept, basis, centred, np.linalg.inv(r))
            kept[kept] = fine
        raise UnbendError("Every predictor is zero in every row, and there is no intercept. Choose other predictors.")

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rank(self) -> int:
        return self.basis.shape[1]

    @cached_property
    def to_coefficients(self) -> Matrix:
        mapping = np.full((len(self.columns), self.rank), np.nan)
        mapping[self.kept] = self.centred.mix @ self.unmix
        return mapping

    @cached_property
    def from_coefficients(self) -> Matrix:
        """The kept columns are `basis @ from_coefficients`."""
        return np.linalg.inv(self.to_coefficients[self.kept])

    @cached_property
    def leverage(self) -> Vector:
        return np.einsum("ij,ij->i", self.basis, self.basis)

    def basis_at(self, rows: Rows) -> Matrix:
        """What `basis` would hold for other rows."""
        return self.centred.apply(_atoms(self.variables, rows), len(rows)) @ self.unmix

    def matrix(self, rows: Rows) -> Matrix:
        """R's `model.matrix`, aliased columns too."""
        return centring.raw([column.monomial for column in self.columns], _atoms(self.variables, rows), len(rows))


def _atoms(variables: dict[Node, Feature], rows: Rows, known: Mapping[Node, Any] | None = None) -> dict[Atom, Vector]:
    atoms: dict[Atom, Vector] = {}
    for node, feature in variables.items():
        if power := base_of_power(feature):
            atoms[power[0].node, 0] = power[0](rows)
            continue
        values = known[node] if known else feature(rows)
        if isinstance(values, pd.Categorical):
            gaps = np.where(values.codes < 0, np.nan, 0) if (values.codes < 0).any() else False
            atoms |= {(node, code): (values.codes == code) + gaps for code in range(len(values.categories))}
        else:
            atoms |= {(node, place): column for place, column in enumerate(values.reshape(len(rows), -1).T)}
    return atoms
