"""Fills gaps, so that they cost no rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Column
from unbend.analysis.steps.base import Step
from unbend.analysis.steps.factor import level_counts


@dataclass(frozen=True, eq=False)
class Impute(Step):
    """`value` is the median, or for text the commonest level."""

    value: float | str

    @classmethod
    def learn(cls, x: Column) -> Self:
        return cls(x.categories[level_counts(x).argmax()] if isinstance(x, pd.Categorical) else float(np.median(x)))

    def apply(self, x: Column) -> Column:
        if isinstance(x, pd.Categorical):
            return (x if self.value in x.categories else x.add_categories([self.value])).fillna(self.value)
        return np.where(np.isnan(x), self.value, x)
