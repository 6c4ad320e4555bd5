"""From a table and a model to a few better ones, or to the advice to keep it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from unbend.analysis.advice import reasons
from unbend.analysis.advice.scales import kind_of, scales_for
from unbend.analysis.advice.search import Candidate, Search
from unbend.analysis.advice.shapes import forms_for
from unbend.analysis.comparing.progress import Progress, part, unwatched
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_rows, fit_selection
from unbend.analysis.language.edits import with_terms
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Call, Name, call, is_call
from unbend.analysis.rows import Rows
from unbend.analysis.selection import Selection, select
from unbend.analysis.table import Table
from unbend.analysis.transformations.peeling import unwrap

MOST = 4
# The search reads this many rows, and counts a tenth of them: a gain too small to show in 500 rows does not matter.
SAMPLE, COUNTED = 5_000, 0.1
# In units of AIC: how far behind an alternative may be, when the advice is to keep and when it is to change.
CLOSE, RIVAL = 4.0, 12.0
# An alternative's RMSE may be this many times the given model's. A likelihood forgives wild misses of large values.
WORSE = 1.05
_PENALISED = ("lasso", "ridge", "elasticnet")


@dataclass(frozen=True, eq=False)
class Suggestion:
    fit: Fit
    reason: str

    @property
    def model(self) -> str:
        return str(self.fit.spec)

    def to_dict(self) -> dict[str, Any]:
        figures = {key: self.fit.summary[key] for key in ("rmse_original", "aic_original")}
        return {"model": self.model, "reason": self.reason, **figures, "checks": [*map(asdict, self.fit.checks)]}


@dataclass(frozen=True, eq=False)
class Advice:
    """Best first. Under "keep" the first is the given model. `given` is None if that could not be fitted."""

    verdict: Literal["keep", "change"]
    suggestions: tuple[Suggestion, ...]
    given: Fit | None

    def to_dict(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "suggestions": [each.to_dict() for each in self.suggestions]}


def suggest(
    table: Table,
    model: str | Spec,
    where: str | None = None,
    exclude: Iterable[int] = (),
    progress: Progress | None = None,
) -> Advice:
    columns, progress = table.frame.columns, progress or unwatched
    spec = Spec.of(model, columns)
    selection = select(table, spec.required(columns), where, exclude)
    progress(0)
    start, given = _opening(spec, selection)
    old, ranked = _search(start, part(progress, 0.05, 0.7))
    # A model that cannot be fitted loses to anything.
    old = old if given else replace(old, score=np.inf)
    others = [each for each in ranked if given is None or each.spec != old.spec]
    simple = (each for each in others if not _curved(each) and each.spec.method == old.spec.method)
    plain = next((each for each in simple if each.beats(old)), None)
    others = _distinct(others[:1] + [each for each in others[1:] if given is None or each.rmse <= WORSE * old.rmse])
    better = [each for each in others if each.beats(old)]
    if plain and plain not in better[:MOST]:
        # The best without a polynomial, a spline or a new link always has a place.
        better = [*[each for each in better if each.score <= plain.score and each is not plain][: MOST - 1], plain]
    better = better[:MOST]
    shown = better or [each for each in others if each.score < old.score + CLOSE][: MOST - 2]
    found = []
    for place, new in enumerate(shown):
        progress(0.7 + 0.3 * place / len(shown))
        # What suits the sample may yet fail on all the rows.
        with suppress(UnbendError):
            fit = fit_selection(_with_penalty(new.spec, start.spec), selection)
            found.append(Suggestion(fit, reasons.for_changing(new, fit, old, given)))
    progress(1)
    if better and found:
        return Advice("change", tuple(found), given)
    if given is None:
        return Advice("change", (Suggestion(start, reasons.for_changing(old, start, old, None)),), None)
    return Advice("keep", (Suggestion(given, reasons.for_keeping(given, bool(ranked))), *found), given)


def _opening(spec: Spec, selection: Selection) -> tuple[Fit, Fit | None]:
    """The fit to start from, and the user's. A log of zeros has none, and is just when advice is wanted."""
    try:
        return (fit := fit_selection(spec, selection)), fit
    except UnbendError:
        for method in () if spec.is_curve else (None, call("binomial", Name("logit"))):
            with suppress(UnbendError):
                return fit_selection(replace(spec, response=unwrap(spec.response)[0], method=method), selection), None
        raise


def _search(start: Fit, progress: Progress) -> tuple[Candidate, list[Candidate]]:
    """The model as it is, and all that were tried. Least squares stands in for a penalty, and lines for a curve."""
    spec, kind = start.spec, kind_of(start.y)
    if spec.method_name in _PENALISED or spec.is_curve:
        plain = replace(spec, method=call("ols", weights=spec.weights) if spec.weights else None)
        spec = with_terms(plain, [(Name(name),) for name in start.predictors], True) if spec.is_curve else plain
    rows, size = _sample(start)
    try:
        base = fit_rows(spec, rows)
    except UnbendError:
        # The sample missed the few rows that vary.
        base = fit_rows(spec, rows := start.rows)
    search = Search(base, forms_for(base, start.rows), kind, min(1, COUNTED * size / len(rows)))
    scales = scales_for(spec, start.y)
    old = search.judge(fit_rows(start.spec, rows) if start.spec.is_curve else base, scales[0], search.given)
    if kind == "binary" and "binomial" not in spec.method_name:
        old, scales = replace(old, misfit=np.inf, score=np.inf), scales[1:]
    elif base.solution.df_residual < 3:
        return old, []
    return old, search.run(scales, progress)


def _sample(fit: Fit) -> tuple[Rows, float]:
    """And the size that was wanted. A response that is nearly always the same needs more rows to say as much."""
    n = len(fit.y)
    unusual = min(np.mean(fit.y > fit.y.min()), np.mean(fit.y < fit.y.max()))
    size = min(SAMPLE * max(1, 0.2 / unusual), 10 * SAMPLE)
    if n <= (taken := int(max(size, 20 * fit.solution.rank))):
        return fit.rows, size
    return fit.rows.take(np.sort(np.random.default_rng(0).choice(n, taken, replace=False))), size


def _distinct(ranked: list[Candidate]) -> list[Candidate]:
    """After the best, a model must be easier to explain than those before it, or a near rival on a new scale."""
    chosen = ranked[:1]
    for each in ranked[1:]:
        easier = all(each.effort < other.effort for other in chosen)
        rival = each.score < chosen[0].score + RIVAL and all(each.scale != other.scale for other in chosen)
        # Where the response is fine as it is, bending it for no gain is no alternative.
        rival = rival and (chosen[0].scale.effort > 0 or each.misfit < chosen[0].misfit - reasons.SAME_FIT)
        # A fitted power that lands on a named one says nothing new.
        twin = is_call(each.spec.response, "boxcox") and any(other.misfit < each.misfit + 1 for other in chosen)
        # One curve on each bent scale is enough, and leaves room for plain logs.
        crowded = _curved(each) and each.scale.effort > 0 and any(other.scale == each.scale for other in chosen)
        if (easier or rival) and not (twin or crowded):
            chosen.append(each)
    return chosen


def _curved(candidate: Candidate) -> bool:
    return any(form.changes and form.shape and form.shape.degree > 1 for form in candidate.forms)


def _with_penalty(new: Spec, given: Spec) -> Spec:
    """A penalty's size belongs to one scale of the response, so on another it is cross-validated."""
    if not given.method or given.method_name not in _PENALISED or new.method_name != "ols":
        return new
    options = tuple((key, value) for key, value in given.method.keywords if key in ("alpha", "weights"))
    return replace(new, method=given.method if new.response == given.response else Call(given.method_name, (), options))
