"""Tables whose truth is known: y^λ is the true form of x plus normal noise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Vector
from unbend.analysis.fitting import fit_table
from unbend.analysis.profile import Peak
from unbend.analysis.table import Table

LOW, HIGH = 1.0, 10.0
# The true median of y runs over a factor of at most this.
_RATIO = 10.0


class Form(NamedTuple):
    """`shape` runs from 0 to 1, and `terms` is the right side that can match it."""

    title: str
    terms: str
    shape: Callable[[Vector], Vector]


FORMS = {
    "line": Form("A line in x", "x", lambda x: (x - 1) / 9),
    "log": Form("A line in log x", "log(x)", np.log10),
    "quadratic": Form("A quadratic", "poly(x, 2)", lambda x: 1 - ((x - 7) / 6) ** 2),
    "cubic": Form("A cubic", "poly(x, 3)", lambda x: (4 * (t := (x - 5.5) / 4.5) ** 3 - 2 * t + 2) / 4),
}


@dataclass(frozen=True)
class Truth:
    """`noise` is the standard deviation as a share of the form's range."""

    form: str = "line"
    lambda_: float = 0.0
    noise: float = 0.08
    size: int = 100
    outliers: int = 0
    seed: int = 0

    def median(self, x: Vector) -> Vector:
        return self._respond(FORMS[self.form].shape(x))

    def draw(self) -> Table:
        rng = np.random.default_rng(self.seed)
        # A stream for each, so that a larger sample keeps the rows of a smaller one.
        for_x, for_noise = rng.spawn(2)
        x, errors = for_x.uniform(LOW, HIGH, self.size).round(3), for_noise.standard_normal(self.size)
        # Outliers lie away from the edge where y^λ would reach zero.
        errors[: self.outliers] = (5 + np.abs(errors[: self.outliers])) * (1 if self.lambda_ >= 0 else -1)
        y = self._respond(FORMS[self.form].shape(x) + self.noise * errors)
        return Table(pd.DataFrame({"x": x, "y": y}), "Simulator")

    def _respond(self, level: Vector) -> Vector:
        if not self.lambda_:
            return 10 * _RATIO**level
        # y^λ runs from `least` to 1, and stays four standard deviations above zero.
        least = max(_RATIO ** -abs(self.lambda_), 4 * self.noise / (1 + 4 * self.noise))
        powered = least + (1 - least) * (level if self.lambda_ > 0 else 1 - level)
        return (100 if self.lambda_ > 0 else 10) * np.maximum(powered, least / 100) ** (1 / self.lambda_)


@lru_cache(maxsize=256)
def table_of(truth: Truth) -> Table:
    return truth.draw()


def estimates(truth: Truth, draws: int, progress: Callable[[float], None]) -> list[Peak]:
    """λ as the true form estimates it from each of many samples."""
    peaks = []
    for draw in range(draws):
        progress(draw / draws)
        table = replace(truth, seed=10**6 + draw).draw()
        peaks.append(fit_table(table, f"boxcox(y) ~ {FORMS[truth.form].terms}").peak)
    return [peak for peak in peaks if peak]
