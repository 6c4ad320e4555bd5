"""Least squares without some rows, worked out from the fit to all of them: no fold needs a QR of its own."""

from dataclasses import fields

import numpy as np

from unbend.analysis.arrays import Index, Matrix, Vector
from unbend.analysis.comparing.submodels import has_margins
from unbend.analysis.features import Feature
from unbend.analysis.fit import Fit
from unbend.analysis.methods.base import Solution
from unbend.analysis.methods.ols import LeastSquares
from unbend.analysis.rows import Rows
from unbend.analysis.steps.factor import Factor
from unbend.analysis.steps.operators import Operator
from unbend.analysis.steps.poly import Poly
from unbend.analysis.steps.power import BoxTidwell
from unbend.analysis.steps.rescale import Rescale

# The least share of any direction of the design that the rows left must hold. Below it, digits or levels are lost.
_LEAST_SHARE = 0.01


class Downdated(Solution):
    """It predicts only the rows that were held back. `at` is the basis there, and `inverse` is (I − at'at)⁻¹."""

    def __init__(self, whole: LeastSquares, held: Index, at: Matrix, inverse: Matrix) -> None:
        super().__init__(whole.problem)
        errors = whole.errors + whole.basis @ (inverse @ (whole.errors[held] @ at))
        self.rank, self.errors = whole.rank, np.delete(errors, held)
        self._center, self._spread = self.problem.z[held] - errors[held], np.sqrt(np.vecdot(at @ inverse, at))

    @property
    def nobs(self) -> int:
        return len(self.errors)

    def linear(self, rows: Rows) -> tuple[Vector, Vector]:
        return self._center, self.sigma * self._spread


def without(fit: Fit, held: Index) -> Downdated | None:
    """None unless it predicts just as a fit to the other rows would."""
    whole = fit.solution
    if not (type(whole) is LeastSquares and not whole.hc3 and whole.root_weights is None and _keeps_its_span(fit)):
        return None
    at = whole.basis[held]
    shares, directions = np.linalg.eigh(np.eye(whole.design.rank) - at.T @ at)
    return Downdated(whole, held, at, directions / shares @ directions.T) if shares[0] > _LEAST_SHARE else None


def _keeps_its_span(fit: Fit) -> bool:
    """Whether other rows would teach the model only another basis. Knots and an estimated λ change more than that."""
    problem = fit.solution.problem
    if fit.response.estimates_lambda or problem.tuned or not problem.design.kept.all():
        return False
    variables = problem.design.variables
    rebased = {node for node, feature in variables.items() if isinstance(feature.step, Factor | Poly | Rescale)}
    rest = [each for node, feature in variables.items() for each in (feature.inputs if node in rebased else [feature])]
    return has_margins(fit.spec, rebased) and all(map(_is_fixed, [fit.response.outcome, *rest]))


def _is_fixed(feature: Feature) -> bool:
    steps = (each.step for each in feature.walk() if each.step)
    return all(isinstance(step, Operator | BoxTidwell) or not fields(step) for step in steps)
