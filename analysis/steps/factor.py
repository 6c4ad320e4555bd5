"""A column as categories."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Column, Index
from unbend.analysis.steps.base import Step, Unfit
from unbend.analysis.words import listing


@dataclass(frozen=True, eq=False)
class Factor(Step):
    """The levels that were seen. The first is the reference."""

    levels: tuple[str, ...]

    @classmethod
    def learn(cls, x: Column) -> Self:
        x = as_text(x)
        return cls(tuple(x.categories[level_counts(x) > 0]))

    def apply(self, x: Column) -> pd.Categorical:
        x = as_text(x)
        if tuple(x.categories) == self.levels:
            return x
        known = x.set_categories(self.levels)
        if (unseen := (known.codes < 0) & (x.codes >= 0)).any():
            new, old = (listing([f"“{level}”" for level in levels]) for levels in (x[unseen].unique(), self.levels))
            way_out = "Use one of those, or pool rare and new levels with `other({x})`."
            raise Unfit(f"`{{x}}` has {new}, which the fit never saw: it knows {old}. {way_out}")
        return known

    def learnt(self) -> dict[str, Any]:
        return {}


def level_counts(x: pd.Categorical) -> Index:
    return np.bincount(x.codes.astype(np.int64) + 1, minlength=len(x.categories) + 1)[1:]


def as_text(x: Column) -> pd.Categorical:
    """Numbers keep their own order, and are spelt as R spells them."""
    if isinstance(x, pd.Categorical):
        return x
    codes, values = pd.factorize(x, sort=True)
    labels, levels = pd.factorize(np.array([f"{value:.15g}" for value in values], dtype=object))
    return pd.Categorical.from_codes(np.append(labels, -1)[codes], levels)
