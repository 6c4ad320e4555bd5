"""Changes of origin and unit. They change the coefficients, and never the fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from unbend.analysis.arrays import Vector
from unbend.analysis.steps.base import Step


@dataclass(frozen=True, eq=False)
class Rescale(Step):
    """(x − centre) / spread. A column with no spread keeps its unit."""

    centre: float
    spread: float

    def apply(self, x: Vector) -> Vector:
        return (x - self.centre) / self.spread


def rescaling(centre: Callable[[Vector], Any], spread: Callable[[Vector], Any]) -> type[Step]:
    class Rescaling(Rescale):
        @classmethod
        def learn(cls, x: Vector) -> Self:
            return cls(float(centre(x)), float(spread(x)) or 1.0)

    return Rescaling


def _mean(x: Vector) -> float:
    """Exact for a constant, whose rounding error would otherwise be scaled up into a predictor."""
    return x[0] + (x - x[0]).mean()


def _length(x: Vector) -> float:
    """Squares of very large or small values would overflow or vanish."""
    size = np.abs(x).max()
    return size and size * np.linalg.norm(x / size)


def _deviation(x: Vector) -> float:
    return _length(x - _mean(x)) / max(len(x) - 1, 1) ** 0.5


RESCALINGS = {
    "center": rescaling(_mean, lambda x: 1),
    "scale": rescaling(_mean, _deviation),
    "minmax": rescaling(np.min, np.ptp),
    "meannorm": rescaling(_mean, np.ptp),
    "unitnorm": rescaling(lambda x: 0, _length),
    "robustscale": rescaling(np.median, lambda x: np.ptp(np.quantile(x, [0.25, 0.75]))),
}
