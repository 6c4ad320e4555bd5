"""How well models predict rows that they did not learn from, in the response's own units."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha1
from typing import Any, NamedTuple

import numpy as np
from propcache import cached_property

from unbend.analysis import prediction
from unbend.analysis.arrays import Index, Mask, Vector
from unbend.analysis.comparing import downdating
from unbend.analysis.comparing.progress import Progress, part
from unbend.analysis.comparing.splitting import unseen
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_rows
from unbend.analysis.methods.base import Solution
from unbend.analysis.rows import Rows

# Given a key, a way to make a thing and a way to tell its bytes, it gives the thing. It serves one table.
Memo = Callable[[Hashable, Callable[[], Any], Callable[[Any], int]], Any]


@dataclass(frozen=True, eq=False)
class Score:
    """For each scored row: y less the predicted mean, and 1 or 0 for whether its prediction interval held y.

    `by_median` marks the rows whose mean is infinite, where the median stood in. With a `failure` there are no rows.
    """

    errors: Vector = field(default_factory=lambda: np.empty(0))
    covered: Vector = field(default_factory=lambda: np.empty(0))
    by_median: Mask = field(default_factory=lambda: np.empty(0, bool))
    failure: str | None = None

    @property
    def medians(self) -> int:
        return int(np.count_nonzero(self.by_median))

    def only(self, which: Mask) -> "Score":
        if self.failure or which.all():
            return self
        return Score(self.errors[which], self.covered[which], self.by_median[which])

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


class _Trial(NamedTuple):
    """One model's cross-validation. Both parts run fold by fold, and `score` lacks the rows that were `skipped`."""

    score: Score
    skipped: Mask


def cross_validate(
    fits: Sequence[Fit], fold: Index, progress: Progress, memo: Memo | None = None
) -> tuple[list[Score], Mask]:
    """The fits' scores, and the rows that none is scored on because their level is in no other fold."""
    folds = [np.flatnonzero(fold == number) for number in range(int(fold.max()) + 1)]
    dealt = sha1(np.stack([fits[0].rows.numbers, fold]).data, usedforsecurity=False).digest()
    trials = []
    for place, fit in enumerate(fits):
        run = partial(_trial, fit, folds, part(progress, place / len(fits), (place + 1) / len(fits)))
        trials.append(memo(("trial", fit.spec, dealt), run, lambda _: 18 * len(fold)) if memo else run())
    by_fold, skipped = np.logical_or.reduce([each.skipped for each in trials]), np.empty(len(fold), bool)
    skipped[np.concatenate(folds)] = by_fold
    return [each.score.only(~by_fold[~each.skipped]) for each in trials], skipped


def _trial(fit: Fit, folds: list[Index], progress: Progress) -> _Trial:
    parts, skips = [], [np.zeros(len(held), bool) for held in folds]
    for number, held in enumerate(folds):
        progress(number / len(folds))
        rows, y = fit.rows.take(held), fit.y[held]
        try:
            if downdated := downdating.without(fit, held):
                score = _score(downdated, rows, y)
            else:
                training = fit.rows.take(np.delete(np.arange(len(fit.y)), held))
                (score,), skips[number] = validate([fit_rows(fit.spec, training)], rows, y)
        except UnbendError as error:
            score = Score(failure=str(error))
        if score.failure:
            return _Trial(score, np.concatenate(skips))
        parts.append((score.errors, score.covered, score.by_median))
    errors, covered, by_median = map(np.concatenate, zip(*parts, strict=True))
    return _Trial(Score(errors, covered, by_median), np.concatenate(skips))


def validate(fits: Sequence[Fit], rows: Rows, y: Vector) -> tuple[list[Score], Mask]:
    """All are scored on the same rows: those that each can predict. The mask is of the others."""
    skipped = unseen(fits, rows)
    if skipped.any():
        rows, y = rows.take(~skipped), y[~skipped]
    return [_score(fit.solution, rows, y) if len(y) else Score() for fit in fits], skipped


def standard_error(values: Vector) -> float:
    return float(values.std(ddof=1) / len(values) ** 0.5) if len(values) > 1 else np.nan


def _score(solution: Solution, rows: Rows, y: Vector) -> Score:
    response = solution.problem.response
    try:
        with np.errstate(all="ignore"):
            bands = solution.bands(rows)
            mean = prediction.mean(solution, bands.center, solution.noise_at(rows))
    except UnbendError as error:
        return Score(failure=str(error))
    median, _, _, low, high = prediction.back_transformed(bands, response)
    finite = np.isfinite(mean)
    errors = y - np.where(finite, mean, median)
    if not (np.abs(errors) < 1e150).all():
        return Score(failure=f"It gives no finite value of `{response.name}` for some rows that it had not seen.")
    covered = np.where(np.isnan(low) | np.isnan(high), np.nan, (low <= y) & (y <= high))
    return Score(errors, covered, ~finite)


def _average(values: Vector) -> float:
    return float(values.mean()) if len(values) else np.nan
