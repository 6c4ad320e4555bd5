"""The models of a comparison, fitted to the same rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from propcache import cached_property

from unbend.analysis.arrays import Vector, plain
from unbend.analysis.comparing.progress import Progress
from unbend.analysis.comparing.validation import Score
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_selection
from unbend.analysis.language.spec import Spec
from unbend.analysis.selection import Selection
from unbend.analysis.transformations.peeling import unwrap

_FIGURES = ("nobs", "aic_original", "bic_original", "rmse_original")


@dataclass(frozen=True, eq=False)
class Entry:
    """A line of the leaderboard. A model that could not be fitted has an `error` and no `fit`.

    `rank` is by cross-validated RMSE, and `tied` marks the leader and those that cannot be told from it.
    `aic_rank` and `delta_aic` are among the models with the same kind of `likelihood`.
    """

    model: str
    fit: Fit | None = None
    error: str | None = None
    cv: Score = field(default_factory=Score)
    test: Score = field(default_factory=Score)
    rank: int | None = None
    tied: bool = False
    aic_rank: int | None = None
    delta_aic: float | None = None

    @property
    def aic(self) -> float:
        return float(self.fit.aic_original) if self.fit else np.nan

    @property
    def likelihood(self) -> str | None:
        if self.fit is None or not np.isfinite(self.aic):
            return None
        return "mass" if self.fit.solution.discrete else "density"

    def to_dict(self) -> dict[str, Any]:
        checks = [asdict(check) for check in self.fit.checks] if self.fit else []
        return self.measures | {"checks": plain(checks)}

    @cached_property
    def measures(self) -> dict[str, Any]:
        """All but the checks, which take longer than the fit."""
        fit = self.fit
        with np.errstate(all="ignore"):
            return plain(
                {
                    **{key: getattr(self, key) for key in ("model", "error", "rank", "tied", "aic_rank", "delta_aic")},
                    **{key: fit and fit.summary[key] for key in _FIGURES},
                    "likelihood": self.likelihood,
                    "parameters": fit and fit.parameters,
                    "r_squared_original": fit and 1 - fit.rmse_original**2 / fit.y.var(),
                    "concordance": fit and concordance(fit.y, fit.fitted_original),
                    **self.cv.measures("cv"),
                    **self.test.measures("test"),
                }
            )


def concordance(a: Vector, b: Vector) -> float:
    """Lin's: 1 only if the points lie on the line a = b, where a correlation asks only for some line."""
    return 1 - np.mean((a - b) ** 2) / (a.var() + b.var() + (a.mean() - b.mean()) ** 2)


def enter(
    models: Sequence[str | Spec],
    columns: Iterable[str],
    choose: Callable[[list[Spec]], Selection],
    lenient: bool,
    progress: Progress,
) -> list[Entry]:
    """`choose` gives the rows that some models share. A model that fails costs the others no rows."""
    known, failed = dict.fromkeys(columns), {}
    specs: dict[int, Spec] = {}

    def refuse(place: int, error: UnbendError) -> None:
        if not lenient:
            raise UnbendError(f"In `{models[place]}`: {error}", span=error.span, ways_out=error.ways_out) from None
        failed[place] = Entry(str(models[place]), error=str(error))
        specs.pop(place, None)

    for place, model in enumerate(models):
        try:
            specs[place] = Spec.of(model, known)
            _check_outcomes(next(iter(specs.values())), specs[place])
        except UnbendError as error:
            refuse(place, error)
    fits: dict[int, Fit] = {}
    selection = choose(list(specs.values())) if specs else None
    while selection and specs.keys() - fits.keys():
        place = min(specs.keys() - fits.keys())
        progress(place / len(models))
        try:
            fits[place] = fit_selection(specs[place], selection)
        except UnbendError as error:
            refuse(place, error)
            if specs and len(selection.incomplete):
                selection, fits = choose(list(specs.values())), {}
    return [failed.get(place) or Entry(str(specs[place]), fits[place]) for place in range(len(models))]


def _check_outcomes(first: Spec, other: Spec) -> None:
    if (a := unwrap(first.response)[0]) != (b := unwrap(other.response)[0]):
        raise UnbendError(
            f"This model explains `{b}`, not `{a}`, so their errors cannot be ranked. "
            "Compare models of one response; it may be transformed differently in each."
        )
