"""The residual sums of squares of many sets of terms, without a fit for each."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.design import Design, factoring
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.terms import Term
from unbend.analysis.methods.problem import Problem

# Squared lengths below this, of columns that had length 1, are the rounding error of a Gram matrix.
_NOISE = 1e-11


class Columns:
    """Orthonormal columns for each term, learnt once. The `fixed` terms are in every model."""

    def __init__(self, problem: Problem, fixed: Sequence[Term]) -> None:
        self.problem, self.of = problem, cache(self._of)
        intercept, empty = problem.spec.intercept, np.empty((len(problem.y), 0))
        self.fixed = self._basis(tuple(fixed), intercept) if fixed or intercept else empty

    def _of(self, term: Term) -> Matrix | None:
        try:
            return self._basis((term,), False)
        except UnbendError:
            return None

    def _basis(self, terms: tuple[Term, ...], intercept: bool) -> Matrix:
        return Design.learn(terms, intercept, self.problem.rows, self.problem.tuned).basis


class Screen:
    """Under one set of weights, with the fixed terms taken out of everything."""

    def __init__(self, columns: Columns, roots: Vector | None) -> None:
        self.columns, self.roots, self._rest = columns, roots, cache(self._rest_of)
        weighted = roots is not None and columns.fixed.size
        self.fixed = factoring.qr(self._weighted(columns.fixed))[0] if weighted else columns.fixed

    def trials(self, z: Vector, held: Sequence[Term], options: Sequence[Sequence[Term]]) -> Iterator[tuple[int, float]]:
        """The rank and the sum of squares of `held` with each option. That is infinite if it cannot be built."""
        target = self._weighted(z[:, None])[:, 0]
        target = target - self.fixed @ (target @ self.fixed)
        others = self._stacked(held)
        assert others is not None
        whiten = _whitening(others @ others.T)
        rest = target - (whiten.T @ (whiten @ (others @ target))) @ others
        rank, left, least = self.fixed.shape[1] + len(whiten), rest @ rest, _NOISE * (target @ target) + 1e-300
        for terms in options:
            if (new := self._stacked(terms)) is None:
                yield rank, np.inf
                continue
            shared = whiten @ (others @ new.T)
            gained = _whitening(new @ new.T - shared.T @ shared) @ (new @ rest)
            yield rank + len(gained), max(left - gained @ gained, least)

    def _stacked(self, terms: Sequence[Term]) -> Matrix | None:
        """A row for each column."""
        parts = [rest for term in terms if (rest := self._rest(term)) is not None]
        if len(parts) < len(terms):
            return None
        return parts[0] if len(parts) == 1 else np.vstack([np.empty((0, len(self.fixed))), *parts])

    def _rest_of(self, term: Term) -> Matrix | None:
        if (basis := self.columns.of(term)) is None:
            return None
        rows = self._weighted(basis).T
        rest = rows - (rows @ self.fixed) @ self.fixed.T
        lengths = np.linalg.norm(rest, axis=1, keepdims=True)
        new = lengths > _NOISE * np.linalg.norm(rows, axis=1, keepdims=True)
        return np.ascontiguousarray(rest / np.where(new, lengths, np.inf))

    def _weighted(self, columns: Matrix) -> Matrix:
        return columns if self.roots is None else columns * self.roots[:, None]


def _whitening(gram: Matrix) -> Matrix:
    """Rows that mix the columns into orthonormal ones, as many as they have dimensions."""
    sizes, directions = np.linalg.eigh(gram)
    return (directions[:, sizes > _NOISE] / np.sqrt(sizes[sizes > _NOISE])).T
