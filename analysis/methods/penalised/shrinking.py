"""Penalised coefficients from the cross-products alone, so that the rows are read once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from propcache import cached_property

from unbend.analysis.arrays import Mask, Matrix, Vector, gram

# Enough ridge to settle aliased columns, and too little to show.
_JITTER = 1e-12


@dataclass(frozen=True, eq=False)
class Moments:
    """The weighted cross-products of a column of ones, the predictors and y, in that order.

    `floor` is the variance, for each predictor and y, at or below which it counts as constant.
    """

    products: Matrix
    intercept: bool
    floor: Vector

    @classmethod
    def of(cls, columns: Matrix, w: Vector, intercept: bool) -> Self:
        products = gram(columns, w)
        return cls(products, intercept, 1e-12 * products.diagonal()[1:] / products[0, 0])

    @cached_property
    def means(self) -> Vector:
        return self.products[0, 1:] / self.products[0, 0]

    @cached_property
    def _variances(self) -> Vector:
        return self.products.diagonal()[1:] / self.products[0, 0] - self.means**2

    @cached_property
    def varies(self) -> Mask:
        return (self._variances > self.floor)[:-1]

    @cached_property
    def spreads(self) -> Vector:
        """Of the predictors, over n and not n − 1. A constant's is infinite, which keeps its coefficient at 0."""
        return np.sqrt(np.where(self.varies, self._variances[:-1], np.inf))

    @cached_property
    def standardised(self) -> tuple[Matrix, Vector, float]:
        """The predictors' correlations, their correlations with y, and the spread of y."""
        moments = self.products[1:, 1:] / self.products[0, 0] - self.intercept * np.outer(self.means, self.means)
        spread = np.sqrt(moments[-1, -1]) if moments[-1, -1] > self.floor[-1] else 1.0
        return (
            moments[:-1, :-1] / self.spreads / self.spreads[:, None],
            moments[-1, :-1] / self.spreads / spread,
            spread,
        )

    @cached_property
    def _eigen(self) -> tuple[Vector, Matrix]:
        sizes, directions = np.linalg.eigh(self.standardised[0])
        real = sizes > 1e-14 * sizes[-1]
        return sizes[real], directions[:, real]

    @property
    def entry(self) -> float:
        """The lasso's penalty at which the first predictor enters."""
        _, along, spread = self.standardised
        return max(float(np.abs(along).max()), 1e-8) * spread

    def slopes(self, penalties: Vector, alpha: float) -> Matrix:
        """A row of standardised slopes for each penalty. Each starts from the last, so the largest comes first.

        As in glmnet, y is standardised too and the penalty with it, which weakens the ridge part by the spread of y.
        """
        correlations, along, spread = self.standardised
        if alpha == 0:
            sizes, directions = self._eigen
            return (along @ directions / (sizes + penalties[:, None] / spread)) @ directions.T * spread
        found = [np.zeros(len(along))]
        for penalty in penalties / spread:
            found.append(_active_set(correlations, along, penalty * alpha, penalty * (1 - alpha), found[-1]))
        return np.array(found[1:]) * spread

    def coefficients(self, slopes: Matrix) -> Matrix:
        """In the columns' units, after a constant."""
        slopes = slopes / self.spreads
        return np.column_stack([self.intercept * (self.means[-1] - slopes @ self.means[:-1]), slopes])

    def freedom(self, slopes: Vector, penalty: float, alpha: float) -> float:
        """The effective number of slopes: the trace of the ridge's hat matrix on those that are not 0."""
        correlations, _, spread = self.standardised
        sizes = np.linalg.eigvalsh(correlations[np.ix_(slopes != 0, slopes != 0)]) if alpha else self._eigen[0]
        sizes = sizes[sizes > 1e-10]
        return float((sizes / (sizes + penalty * (1 - alpha) / spread)).sum())


def _active_set(correlations: Matrix, along: Vector, lasso: float, ridge: float, start: Vector) -> Vector:
    """Once the signs of the slopes are known they solve a linear system, so this searches for the signs.

    It is Lawson and Hanson's method: the loss falls at every change, and the answer is exact.
    """
    slopes, signs = start.copy(), np.sign(start)
    for _ in range(100 + 50 * len(along)):
        active = signs.nonzero()[0]
        system = correlations[active[:, None], active]
        system.flat[:: len(active) + 1] += ridge + _JITTER
        goal = np.linalg.solve(system, along[active] - lasso * signs[active])
        if (crosses := goal * signs[active] < 0).any():
            now = slopes[active]
            reach = now[crosses] / (now[crosses] - goal[crosses])
            slopes[active] = now + reach.min() * (goal - now)
            leaving = active[crosses][reach == reach.min()]
            slopes[leaving] = signs[leaving] = 0
            continue
        slopes[active] = goal
        pull = along - correlations @ slopes
        excess = np.where(signs == 0, np.abs(pull) - lasso, 0)
        if excess.max() <= 1e-10:
            break
        entering = np.argsort(-excess, kind="stable")[: 1 + len(active) // 4]
        entering = entering[excess[entering] > 1e-10]
        signs[entering] = np.sign(pull[entering])
    return slopes
