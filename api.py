"""The functions that `import unbend` offers. `data` is a path, a Table or a DataFrame."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from unbend.analysis.advice import suggestion
from unbend.analysis.comparing import comparison, stepwise
from unbend.analysis.comparing.progress import Progress
from unbend.analysis.examples import load as example
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_table
from unbend.analysis.reading import read
from unbend.analysis.table import Table

__all__ = ["Fit", "Table", "compare", "example", "fit", "read", "report", "step", "suggest"]

Data: TypeAlias = str | Path | Table | pd.DataFrame


def fit(data: Data, model: str, where: str | None = None, exclude: Iterable[int] = ()) -> Fit:
    """Fit `model` to the rows that pass `where`, less those numbered in `exclude` (the first row is 1)."""
    return fit_table(read(data), model, where, exclude)


def report(fit: Fit, against: Sequence[str] = ()) -> str:
    """A self-contained HTML page on `fit`. The models in `against` are compared with it."""
    from unbend.components.paper import report

    return report.report(fit, against)


def _display(result: Fit | comparison.Comparison | suggestion.Advice) -> str:
    from unbend.components.paper.report import notebook_html

    return notebook_html(result)


# Set here, because the analysis may not know of drawing.
for _kind in (Fit, comparison.Comparison, suggestion.Advice):
    _kind._repr_html_ = _display  # type: ignore[union-attr]


def compare(
    data: Data,
    models: Sequence[str],
    where: str | None = None,
    folds: int = 10,
    seed: int = 0,
    exclude: Iterable[int] = (),
    holdout: float | Data | None = None,
    progress: Progress | None = None,
) -> comparison.Comparison:
    """Rank `models` on the rows that all can use. `holdout` is a share of them, or a second table, to test on."""
    held = holdout if holdout is None or isinstance(holdout, int | float) else read(holdout)
    return comparison.compare(read(data), models, where, folds, seed, exclude, held, progress=progress)


def step(
    data: Data,
    model: str,
    criterion: str = "aic",
    where: str | None = None,
    exclude: Iterable[int] = (),
    scope: str | None = None,
    progress: Progress | None = None,
) -> stepwise.Stepwise:
    """Drop and add terms of `model` while `criterion` falls. `scope` names more that may be added, such as `.^2`."""
    return stepwise.step(read(data), model, criterion, where, exclude, scope, progress)


def suggest(
    data: Data, model: str, where: str | None = None, exclude: Iterable[int] = (), progress: Progress | None = None
) -> suggestion.Advice:
    """Search transformations, curves and links for a few models better than `model`, or advise keeping it."""
    return suggestion.suggest(read(data), model, where, exclude, progress)
