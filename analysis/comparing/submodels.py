"""Two ways to score the models that stepwise selection looks at: by projection, and by fitting each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.design import factoring
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_rows
from unbend.analysis.language.edits import with_terms
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.terms import Term
from unbend.analysis.language.tree import Node
from unbend.analysis.methods.base import normal_log_lik
from unbend.analysis.steps.factor import Factor

# Terms by their places in the largest model.
Chosen = tuple[int, ...]


class Worth(NamedTuple):
    parameters: float
    log_lik: float


def toggled(chosen: Chosen, term: int) -> Chosen:
    return tuple(each for each in chosen if each != term) if term in chosen else (*chosen, term)


def has_margins(spec: Spec, variables: set[Node]) -> bool:
    """Whether each term with one of these variables is in the model without it too."""
    terms = {frozenset(term) for term in spec.terms}
    terms |= {frozenset()} if spec.intercept else set()
    return all(term - {node} in terms for term in terms for node in term & variables)


class Refits:
    """Right for any method with a likelihood."""

    def __init__(self, largest: Fit) -> None:
        self.largest = largest
        self._known = {frozenset(range(len(largest.spec.terms))): Worth(largest.parameters, largest.log_lik_original)}

    def worth(self, chosen: Chosen) -> Worth:
        """A model that cannot be fitted has no likelihood."""
        if (key := frozenset(chosen)) not in self._known:
            spec = self.largest.spec
            try:
                fit = fit_rows(with_terms(spec, [spec.terms[each] for each in chosen]), self.largest.rows)
                self._known[key] = Worth(fit.parameters, fit.log_lik_original)
            except UnbendError:
                self._known[key] = Worth(np.nan, np.nan)
        return self._known[key]

    def around(self, chosen: Chosen, moves: Sequence[int]) -> Iterator[Worth]:
        """Of `chosen` with each of these terms dropped or added."""
        return (self.worth(toggled(chosen, term)) for term in moves)


class Projections:
    """Least squares in the coordinates of the largest model's QR, so that no step reads the rows again."""

    def __init__(self, largest: Fit) -> None:
        problem, solution = largest.solution.problem, largest.solution
        design, (basis, r) = problem.design, problem.weighted_basis
        columns = np.empty((design.rank, len(design.columns)))
        columns[:, design.kept] = design.from_coefficients
        if not design.kept.all():
            columns[:, ~design.kept] = design.basis.T @ design.matrix(problem.rows)[:, ~design.kept]
        columns = r @ columns
        sizes = np.linalg.norm(columns, axis=0)
        # The first axis is the intercept's. It is in every model, and leaving it out centres the columns.
        first, roots = int(problem.spec.intercept), solution.root_weights
        columns = columns[first:]
        lengths = np.linalg.norm(columns, axis=0)
        self._columns = columns / np.where(lengths > 1e-13 * sizes, lengths, np.inf)
        self._target = ((problem.z if roots is None else problem.z * roots) @ basis)[first:]
        places: dict[Term, int] = {term: place for place, term in enumerate(problem.spec.terms)}
        owners = np.array([places.get(column.term, -1) for column in design.columns])
        self._own = [np.flatnonzero(owners == place).tolist() for place in places.values()]
        self._floor, self._always, self._n = float(solution.deviance), first + 1, solution.nobs
        self._shift = problem.response.log_jacobian(problem.y) + (0 if roots is None else np.log(roots).sum())
        self._noise = (1e-12 * np.abs(problem.z).max()) ** 2

    @staticmethod
    def suits(largest: Fit) -> bool:
        """Whether every smaller model is some of the same columns. A factor's coding changes with its margins."""
        problem = largest.solution.problem
        if largest.spec.method_name != "ols" or largest.response.estimates_lambda or problem.tuned:
            return False
        factors = {node for node, feature in problem.design.variables.items() if isinstance(feature.step, Factor)}
        return has_margins(largest.spec, factors)

    def worth(self, chosen: Chosen) -> Worth:
        q, _, _ = self._factored(chosen)
        return self._worth(q.shape[1], _squares(self._target - q @ (self._target @ q)))

    def around(self, chosen: Chosen, moves: Sequence[int]) -> Iterator[Worth]:
        q, unique, aliased = self._factored(chosen)
        rank, effects, inside = q.shape[1], self._target @ q, q.T @ self._columns
        rest, outside = self._target - q @ effects, self._columns - q @ inside
        for term in moves:
            own = self._own[term]
            if term not in chosen:
                added = _span(outside[:, own])
                yield self._worth(rank + added.shape[1], _squares(rest - added @ (rest @ added)))
                continue
            lost = _span(unique[:, own])
            # Another term's aliased columns may stand in for those that go.
            if others := [column for column in aliased if column not in own]:
                regained = lost @ _span(lost.T @ inside[:, others])
                lost = _span(lost - regained @ (regained.T @ lost))
            yield self._worth(rank - lost.shape[1], _squares(rest) + _squares(effects @ lost))

    def _factored(self, chosen: Chosen) -> tuple[Matrix, Matrix, list[int]]:
        """A basis of the model, the direction in it that only each column brings, and the aliased columns."""
        which = np.array([column for term in chosen for column in self._own[term]], int)
        q, r = np.linalg.qr(self._columns[:, which])
        if not (kept := factoring.independent(r, np.zeros(len(which)))).all():
            q, r = np.linalg.qr(self._columns[:, which[kept]])
        unique = np.zeros((len(r), self._columns.shape[1]))
        unique[:, which[kept]] = np.linalg.inv(r).T
        return q, unique, which[~kept].tolist()

    def _worth(self, rank: int, missed: float) -> Worth:
        squares = self._floor + missed
        log_lik = self._shift + normal_log_lik(squares, self._n) if squares / self._n > self._noise else np.nan
        return Worth(rank + self._always, log_lik)


def _span(columns: Matrix) -> Matrix:
    """Orthonormal columns for the directions that are more than rounding error."""
    if columns.shape[1] == 1:
        length = _squares(columns[:, 0]) ** 0.5
        return columns / length if length > factoring.TOLERANCE else columns[:, :0]
    vectors, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, sizes > factoring.TOLERANCE]


def _squares(values: Vector) -> float:
    return float(values @ values)
