"""R's `bs` and `ns`, with knots at quantiles."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy

from unbend.analysis.arrays import MAX_CELLS, Matrix, Vector
from unbend.analysis.steps.base import Step, Unfit

MAX_DF = 100
MAX_DEGREE = 10


@dataclass(frozen=True, eq=False)
class Spline(Step):
    """`knots` lie strictly between the two `boundary` knots."""

    knots: tuple[float, ...]
    boundary: tuple[float, float]
    degree: int = 3

    @classmethod
    def through(cls, x: Vector, df: int, least: int, degree: int) -> Self:
        """`least` is the df with no inner knots."""
        if not least <= df <= MAX_DF:
            raise Unfit(f"`df` must be from {least} to {MAX_DF} for this spline, not {df}.")
        if df * len(x) > MAX_CELLS:
            raise Unfit(f"With {len(x):,} rows, `df` can be at most {MAX_CELLS // len(x)}.")
        low, *knots, high = np.quantile(np.sort(x), np.linspace(0, 1, df - least + 2)).tolist()
        if low == high:
            raise Unfit("`{x}` is constant, so it has no spline. Remove it from the model.")
        # Ties can put a knot on the boundary, where it is of no use. It moves an eighth of the way to the next.
        knots = [low + (min(k for k in (*knots, high) if k > low) - low) / 8 if at == low else at for at in knots]
        knots = [high - (high - max(k for k in (low, *knots) if k < high)) / 8 if at == high else at for at in knots]
        return cls(tuple(knots), (low, high), degree)

    def basis(self) -> Any:
        """Every B-spline but the first, which the intercept stands for."""
        low, high = ([end] * (self.degree + 1) for end in self.boundary)
        columns = np.eye(len(self.knots) + self.degree + 1)[:, 1:]
        return scipy.interpolate.BSpline([*low, *self.knots, *high], columns, self.degree)


class BSpline(Spline):
    """Beyond the boundary, the outer pieces run on."""

    @classmethod
    def learn(cls, x: Vector, df: int | None = None, degree: int = 3) -> Self:
        if not 1 <= degree <= MAX_DEGREE:
            raise Unfit(f"The degree must be from 1 to {MAX_DEGREE}, not {degree}.")
        return cls.through(x, degree if df is None else df, degree, degree)

    def apply(self, x: Vector) -> Matrix:
        return self.basis()(x)


class NaturalSpline(Spline):
    """Cubic, and straight beyond the boundary."""

    @classmethod
    def learn(cls, x: Vector, df: int = 1) -> Self:
        return cls.through(x, df, 1, 3)

    def apply(self, x: Vector) -> Matrix:
        spline = self.basis()
        # The combinations with no curvature at either end. Householder's QR picks the same ones as R.
        spline.c = spline.c @ np.linalg.qr(spline(self.boundary, 2).T, mode="complete").Q[:, 2:]
        inside = np.clip(x, *self.boundary)
        values, beyond = spline(inside), np.flatnonzero(x != inside)
        values[beyond] += (x[beyond] - inside[beyond])[:, None] * spline(inside[beyond], 1)
        return values
