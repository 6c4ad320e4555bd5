"""Polynomials, orthogonal as R's `poly` or raw."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from unbend.analysis.arrays import Matrix, Vector, count_distinct
from unbend.analysis.steps.base import Step, Unfit

MAX_DEGREE = 25


@dataclass(frozen=True, eq=False)
class Poly(Step):
    """Column j + 1 is ((x − alpha[j]) · column j − beta[j] · column j − 1) / beta[j + 1], from column 0 = 1 / beta[0].

    That is the three-term recurrence of R's `poly`, with each column scaled to unit length as it is made.
    """

    degree: int
    raw: bool
    alpha: tuple[float, ...] = ()
    beta: tuple[float, ...] = ()

    @classmethod
    def learn(cls, x: Vector, degree: int = 1, raw: bool = False) -> Self:
        if not 1 <= degree <= MAX_DEGREE:
            raise Unfit(f"The degree must be from 1 to {MAX_DEGREE}, not {degree}.")
        if raw:
            return cls(degree, raw)
        if (distinct := count_distinct(x, degree + 1)) <= degree:
            way_out = f"Use degree {distinct - 1} or less." if distinct > 1 else "Remove it from the model."
            raise Unfit(f"`{{x}}` has only {distinct} distinct values, too few for degree {degree}. {way_out}")
        centre = x.mean()
        x = x - centre
        alpha, beta = [], [len(x) ** 0.5]
        before, last = np.zeros_like(x), np.full_like(x, 1 / beta[0])
        for _ in range(degree):
            new = x * last
            middle = new @ last
            new -= middle * last + beta[-1] * before
            alpha.append(float(middle + centre))
            beta.append(float(np.linalg.norm(new)))
            before, last = last, new / beta[-1]
        return cls(degree, raw, tuple(alpha), tuple(beta))

    def apply(self, x: Vector) -> Matrix:
        if self.raw:
            return np.vander(x, self.degree + 1, increasing=True)[:, 1:]
        columns = np.zeros((self.degree + 2, len(x)))
        columns[1] = 1 / self.beta[0]
        for j, alpha in enumerate(self.alpha):
            columns[j + 2] = ((x - alpha) * columns[j + 1] - self.beta[j] * columns[j]) / self.beta[j + 1]
        return columns[2:].T

    def learnt(self) -> dict[str, Any]:
        return {}
