"""How well models predict rows that they did not learn from, in the response's own units."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from propcache import cached_property

from unbend.analysis import prediction
from unbend.analysis.arrays import Index, Mask, Vector
from unbend.analysis.comparing.progress import Progress
from unbend.analysis.comparing.splitting import unseen
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_rows
from unbend.analysis.rows import Rows


@dataclass(frozen=True, eq=False)
class Score:
    """For each scored row: y less the predicted mean, and 1 or 0 for whether its prediction interval held y.

    `medians` counts the rows whose mean is infinite, where the median stood in. With a `failure` there are no rows.
    """

    errors: Vector = field(default_factory=lambda: np.empty(0))
    covered: Vector = field(default_factory=lambda: np.empty(0))
    medians: int = 0
    failure: str | None = None

    @cached_property
    def rmse(self) -> float:
        return float(np.sqrt(_average(self.errors**2)))

    def measures(self, prefix: str) -> dict[str, float]:
        """The standard errors are from the spread between rows; that of the RMSE is by the delta method."""
        sizes = np.abs(self.errors)
        return {
            f"{prefix}_rmse": self.rmse,
            f"{prefix}_rmse_se": standard_error((sizes / self.rmse) ** 2) * self.rmse / 2 if self.rmse else 0.0,
            f"{prefix}_mae": _average(sizes),
            f"{prefix}_mae_se": standard_error(sizes),
            f"{prefix}_coverage": _average(self.covered),
        }


def cross_validate(fits: Sequence[Fit], fold: Index, progress: Progress) -> tuple[list[Score], Mask]:
    """The fits' scores, and the rows that none is scored on because their level is in no other fold."""
    rows, y, folds = fits[0].rows, fits[0].y, int(fold.max()) + 1
    parts: list[list[Score]] = [[] for _ in fits]
    skipped = np.zeros(len(y), bool)
    for number in range(folds):
        # One `Rows` for all the models, so that those with one right side share its design.
        training, held = rows.take(fold != number), np.flatnonzero(fold == number)
        refits = {}
        for place, fit in enumerate(fits):
            progress((number + place / len(fits)) / folds)
            try:
                if not any(each.failure for each in parts[place][-1:]):
                    refits[place] = fit_rows(fit.spec, training)
            except UnbendError as error:
                parts[place].append(Score(failure=str(error)))
        scores, skipped[held] = validate(list(refits.values()), rows.take(held), y[held])
        for place, score in zip(refits, scores, strict=True):
            parts[place].append(score)
    return [_joined(each) for each in parts], skipped


def validate(fits: Sequence[Fit], rows: Rows, y: Vector) -> tuple[list[Score], Mask]:
    """All are scored on the same rows: those that each can predict. The mask is of the others."""
    skipped = unseen(fits, rows)
    if skipped.any():
        rows, y = rows.take(~skipped), y[~skipped]
    return [_score(fit, rows, y) if len(y) else Score() for fit in fits], skipped


def standard_error(values: Vector) -> float:
    return float(values.std(ddof=1) / len(values) ** 0.5) if len(values) > 1 else np.nan


def _score(fit: Fit, rows: Rows, y: Vector) -> Score:
    solution = fit.solution
    try:
        with np.errstate(all="ignore"):
            bands = solution.bands(rows)
            mean = prediction.mean(solution, bands.center, solution.noise_at(rows))
    except UnbendError as error:
        return Score(failure=str(error))
    median, _, _, low, high = prediction.back_transformed(bands, fit.response)
    finite = np.isfinite(mean)
    errors = y - np.where(finite, mean, median)
    if not (np.abs(errors) < 1e150).all():
        return Score(failure=f"It gives no finite value of `{fit.response.name}` for some rows that it had not seen.")
    covered = np.where(np.isnan(low) | np.isnan(high), np.nan, (low <= y) & (y <= high))
    return Score(errors, covered, int(np.count_nonzero(~finite)))


def _joined(parts: list[Score]) -> Score:
    if failed := [each for each in parts if each.failure]:
        return failed[0]
    errors, covered = np.concatenate([each.errors for each in parts]), np.concatenate([each.covered for each in parts])
    return Score(errors, covered, sum(each.medians for each in parts))


def _average(values: Vector) -> float:
    return float(values.mean()) if len(values) else np.nan
