"""Principal components of some columns."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.steps.base import Step, Unfit


@dataclass(frozen=True, eq=False)
class Pca(Step):
    """As R's `prcomp`: centred, and not scaled.

    `loadings` has a row for each component that is kept, signed so that its largest entry is positive.
    `variance_explained` has a share for every component, kept or not.
    """

    centres: tuple[float, ...]
    loadings: tuple[tuple[float, ...], ...]
    variance_explained: tuple[float, ...]

    @classmethod
    def learn(cls, *columns: Vector, k: int = 2) -> Self:
        if len(columns) < 2:
            raise Unfit("`pca` needs two columns or more, as in `pca(a, b, k=1)`.")
        if not 1 <= k <= (most := min(len(columns), len(columns[0]))):
            raise Unfit(f"`k` must be from 1 to {most}, the number of components that there are, not {k}.")
        matrix = np.array(columns).T
        centres = matrix.mean(axis=0)
        matrix -= centres
        if not 0 < (size := np.abs(matrix).max()) < np.inf:
            raise Unfit("`{x}` and the other columns of `pca` are constant or too large. Choose others.")
        _, lengths, axes = np.linalg.svd(np.linalg.qr(matrix / size, mode="r"), full_matrices=False)
        # Rounded, so that two equal loadings do not leave the sign to chance.
        axes *= np.sign(np.take_along_axis(axes, np.abs(axes).round(10).argmax(axis=1)[:, None], axis=1))
        shares = lengths**2 / (lengths @ lengths)
        return cls(tuple(centres.tolist()), tuple(map(tuple, axes[:k].tolist())), tuple(shares.tolist()))

    def apply(self, *columns: Vector) -> Matrix:
        scores = (np.array(columns).T - self.centres) @ np.transpose(self.loadings)
        # A component that is only rounding error must not pass for a predictor.
        return scores * (np.array(self.variance_explained[: len(self.loadings)]) > 1e-26)

    def suffixes(self, width: int) -> list[str]:
        return [f"PC{column + 1}" for column in range(width)]
