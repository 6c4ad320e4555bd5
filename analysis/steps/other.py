"""Pools rare levels, as `step_other` does in R's recipes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Column
from unbend.analysis.steps.base import Step, Unfit
from unbend.analysis.steps.factor import as_text, level_counts

OTHER = "other"


@dataclass(frozen=True, eq=False)
class Other(Step):
    """Any level that is not `kept` becomes `pool`.

    That is "other", which comes last. Where no level was rare, "other" could have no coefficient, so an unseen level
    counts as the commonest.
    """

    kept: tuple[str, ...]
    pooled: tuple[str, ...]
    pool: str

    @classmethod
    def learn(cls, x: Column, threshold: float = 0.05) -> Self:
        """Below 1, `threshold` is a share of the rows, and from there a count."""
        if threshold < 0:
            raise Unfit("The threshold is a share of the rows, such as 0.05, or a count, such as 10.")
        x = as_text(x)
        counts = level_counts(x)
        seen, common = counts > 0, counts / (len(x) if threshold < 1 else 1) >= threshold
        common[counts.argmax()] = True
        kept, pooled = (tuple(x.categories[seen & which]) for which in (common, ~common))
        return cls(kept, pooled, OTHER if pooled or OTHER in kept else x.categories[counts.argmax()])

    def apply(self, x: Column) -> pd.Categorical:
        x, levels = as_text(x), pd.Index(dict.fromkeys((*self.kept, self.pool)))
        places = levels.get_indexer(x.categories)
        places[places < 0] = levels.get_loc(self.pool)
        return pd.Categorical.from_codes(np.append(places, -1)[x.codes], levels)
