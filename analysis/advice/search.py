"""For each scale of the response, the shapes of the predictors that go best with it."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from unbend.analysis.advice import evidence
from unbend.analysis.advice.scales import Kind, Scale
from unbend.analysis.advice.screening import Columns, Screen
from unbend.analysis.advice.shapes import Form, changes_of
from unbend.analysis.arrays import Vector
from unbend.analysis.comparing.progress import Progress
from unbend.analysis.comparing.reshaping import reshaped, reshaped_terms
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_rows
from unbend.analysis.language.spec import Spec

# What a model costs, in units of AIC, if some of its predictions are impossible, or have no finite mean.
_IMPOSSIBLE, _UNBOUNDED = 2.0, 10.0
# What a change must gain beyond its price.
_INERTIA = 2.0
_ROUNDS = 3

Forms = tuple[Form, ...]


@dataclass(frozen=True, eq=False)
class Candidate:
    """The lower the `score` the better: it is the `misfit` plus the `effort` to explain it, and its parameters."""

    spec: Spec
    scale: Scale
    forms: Forms
    misfit: float
    effort: float
    score: float
    rmse: float

    def beats(self, other: "Candidate") -> bool:
        return self.score < other.score - _INERTIA


class Search:
    """`start` is fitted to the rows to search on. They count as `weight` rows each, so that only large gains tell."""

    def __init__(self, start: Fit, options: list[list[Form]], kind: Kind, weight: float) -> None:
        self.start, self.options, self.kind, self.weight = start, options, kind, weight
        self.given: Forms = tuple(forms[0] for forms in options)
        owned = [{old for form in forms for old, _ in form.changes} for forms in options]
        self._terms = [[term for term in start.spec.terms if own & set(term)] for own in owned]
        self._free = list(dict.fromkeys(term for terms in self._terms for term in terms))
        self._columns = Columns(start.solution.problem, [each for each in start.spec.terms if each not in self._free])
        self._cells = evidence.Cells.around(start.y, kind)
        self._unweighted = Screen(self._columns, None)
        self._tried: dict[tuple[Scale, Forms], Candidate] = {}

    def run(self, scales: list[Scale], progress: Progress) -> list[Candidate]:
        """Best first."""
        for place, scale in enumerate(scales):
            with suppress(UnbendError), np.errstate(all="ignore"):
                self._explore(scale, partial(progress, place / len(scales)))
        return sorted(self._tried.values(), key=lambda each: each.score)

    def judge(self, fit: Fit, scale: Scale, forms: Forms) -> Candidate:
        with np.errstate(all="ignore"):
            misfit = -2 * self.weight * evidence.log_lik(fit, self._cells)
        effort = self._effort(scale, forms)
        score = misfit + self._price(fit.parameters) + effort + _flaws(fit, self.kind)
        return Candidate(
            fit.spec, scale, forms, misfit, effort, score if np.isfinite(score) else np.inf, fit.rmse_original
        )

    def _explore(self, scale: Scale, tick: Callable[[], None]) -> None:
        """A link's weights and an estimated λ move with the shapes, so the two are settled in turn."""
        tick()
        forms = self.given
        fit = self._try(scale, forms)
        if fit.response.estimates_lambda:
            forms = min(self._tried.values(), key=lambda each: each.score).forms
            fit = self._try(scale, forms)
        scores: dict[Forms, float] = {}
        for turn in range(_ROUNDS if self.options else 0):
            z, roots = evidence.working_response(fit)
            screen = self._unweighted if roots is None else Screen(self._columns, roots)
            scores = {}
            for start in self._starts(scale, forms) if turn == 0 else [forms]:
                scores |= self._descend(screen, z, scale, start, self.options, tick)
            best = min(scores, key=scores.__getitem__)
            moves = fit.response.estimates_lambda or z is not fit.solution.problem.z
            if best == forms:
                break
            forms, fit = best, self._try(scale, best)
            if not moves:
                break
        # The best that is easier to explain, for a user who would give up some fit for that.
        easier = (each for each in scores if self._effort(scale, each) < self._effort(scale, forms))
        if (rival := min(easier, key=scores.__getitem__, default=None)) and (scale, rival) not in self._tried:
            self._try(scale, rival)
        if scale.multiplies and scores:
            # With nothing but logs, every effect is a percentage.
            logs = [[each[0], *(form for form in each[1:] if form.is_log)] for each in self.options]
            scores = self._descend(screen, z, scale, self.given, logs, tick)
            if (scale, rival := min(scores, key=scores.__getitem__)) not in self._tried:
                self._try(scale, rival)

    def _starts(self, scale: Scale, forms: Forms) -> Iterator[Forms]:
        """Where predictors move together, the logs of all may fit well though the log of any one does not."""
        yield forms
        if scale.multiplies and len(forms) > 1:
            yield tuple(next((form for form in each if form.is_log), each[0]) for each in self.options)

    def _descend(
        self, screen: Screen, z: Vector, scale: Scale, forms: Forms, among: list[list[Form]], tick: Callable[[], None]
    ) -> dict[Forms, float]:
        """One predictor at a time, until none gains by a change. Gives all that it looked at."""
        scores: dict[Forms, float] = {}
        quiet, count = 0, len(forms)
        for turn in range(4 * count):
            tick()
            place = turn % count
            held = reshaped_terms((each for each in self._free if each not in self._terms[place]), changes_of(forms))
            trials = [(*forms[:place], form, *forms[place + 1 :]) for form in among[place]]
            options = [reshaped_terms(self._terms[place], changes_of(each)) for each in trials]
            found = [
                self.weight * len(z) * np.log(squares) + self._price(rank + 1) + self._effort(scale, each)
                for each, (rank, squares) in zip(trials, screen.trials(z, held, options), strict=True)
            ]
            scores |= dict(zip(trials, found, strict=True))
            best = trials[int(np.argmin(found))]
            forms, quiet = best, quiet + 1 if best == forms else 1
            if quiet == count:
                break
        return scores

    def _try(self, scale: Scale, forms: Forms) -> Fit:
        fit = fit_rows(scale.applied_to(reshaped(self.start.spec, changes_of(forms))), self.start.rows)
        self._tried[scale, forms] = self.judge(fit, scale, forms)
        return fit

    def _price(self, parameters: float) -> float:
        """AIC's, with Hurvich and Tsai's correction for few rows."""
        n = len(self.start.y)
        return 2 * parameters * n / max(n - parameters - 1, 1e-3)

    def _effort(self, scale: Scale, forms: Forms) -> float:
        """Log against log is easy to explain, and logs of everything are one idea: a power law.

        Among many predictors one will seem to bend by chance, so each kind of change costs more the more there are.
        """
        if is_power_law(scale, forms):
            forms = (max(forms, key=lambda form: (bool(form.changes), form.effort)),)
        shapes = sum(form.effort / (2 if form.is_log and scale.multiplies else 1) for form in forms)
        changed = [form.words for form in forms if form.changes]
        return scale.effort + shapes + len(changed) / 2 + len(set(changed)) * math.log(len(forms) or 1)


def is_power_law(scale: Scale, forms: Forms) -> bool:
    return bool(forms) and scale.multiplies and all(form.is_log for form in forms)


def _flaws(fit: Fit, kind: Kind) -> float:
    solution, fitted = fit.solution, fit.fitted_original
    ends = np.add.outer([solution.fitted.min(), solution.fitted.max()], [solution.errors.min(), solution.errors.max()])
    impossible = (kind != "signed" and fitted.min() < 0) or (kind == "share" and fitted.max() > 1)
    return _IMPOSSIBLE * impossible + _UNBOUNDED * (not np.isfinite(fit.response.inverse(ends)).all())
