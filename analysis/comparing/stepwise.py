"""Selection of terms in both directions, move for move as R's `step`."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from propcache import cached_property

from unbend.analysis.arrays import plain
from unbend.analysis.comparing.progress import Progress, unwatched
from unbend.analysis.comparing.submodels import Chosen, Projections, Refits, Worth, toggled
from unbend.analysis.errors import UnbendError
from unbend.analysis.findings import findings
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_selection, fit_table
from unbend.analysis.language.edits import with_terms
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.terms import term_node
from unbend.analysis.methods.base import Finding
from unbend.analysis.table import Table


@dataclass(frozen=True)
class Move:
    """`action` is "start", "drop" or "add". `value` is the criterion after it, on the response's own scale."""

    action: str
    term: str | None
    model: str
    parameters: float
    value: float


@dataclass(frozen=True, eq=False, repr=False)
class Stepwise(Fit):
    """The fit of the chosen model, and the way to it."""

    criterion: str = "aic"
    path: tuple[Move, ...] = ()

    @cached_property
    def findings(self) -> list[Finding]:
        message = (
            f"These terms were chosen by {self.criterion.upper()} on the same rows that test them, so the p-values "
            "flatter and the intervals are too narrow. Confirm the model on new rows."
        )
        return [Finding("selected", message), *findings(self)]

    def to_dict(self, points: bool = True) -> dict[str, Any]:
        return super().to_dict(points) | {"criterion": self.criterion, "path": plain([*map(asdict, self.path)])}


def step(
    table: Table,
    model: str | Spec,
    criterion: str = "aic",
    where: str | None = None,
    exclude: Iterable[int] = (),
    scope: str | None = None,
    progress: Progress | None = None,
) -> Stepwise:
    """Starts from `model`. `scope` is a right side with more terms that may be added, such as `.` or `.^2`."""
    if (criterion := str(criterion).lower()) not in ("aic", "bic"):
        raise UnbendError(f"The criterion is `aic` or `bic`, not `{criterion}`.")
    start = Spec.of(model, table.frame.columns)
    if start.is_curve:
        raise UnbendError("A curve has no terms to choose among. Use a linear model, or compare curves side by side.")
    more = replace(start, right=Spec.parse(f"y ~ {scope}").right).resolve(table.frame.columns).terms if scope else ()
    largest = fit_table(table, with_terms(start, [*start.terms, *more]) if more else start, where, exclude)
    terms, opening = largest.spec.terms, {frozenset(term) for term in start.terms}
    penalty = 2.0 if criterion == "aic" else float(np.log(len(largest.y)))
    chosen = tuple(place for place, term in enumerate(terms) if frozenset(term) in opening)
    spec, path = start, []
    for term, now, worth in _walk(largest, chosen, penalty, progress or unwatched):
        action = "start" if term is None else "add" if term in now else "drop"
        spec = start if term is None else with_terms(start, [terms[each] for each in now])
        name = None if term is None else str(term_node(terms[term]))
        path.append(Move(action, name, str(spec), worth.parameters, _value(worth, penalty)))
    assert largest.selection
    return Stepwise(fit_selection(spec, largest.selection).solution, largest.selection, criterion, tuple(path))


def _walk(
    largest: Fit, chosen: Chosen, penalty: float, progress: Progress
) -> Iterator[tuple[int | None, Chosen, Worth]]:
    """Each move: its term, and the model after it."""
    scorer = Projections(largest) if Projections.suits(largest) else Refits(largest)
    sets = [frozenset(term) for term in largest.spec.terms]
    margins = [{place for place, other in enumerate(sets) if other < term} for term in sets]
    worth = scorer.worth(chosen)
    if not np.isfinite(worth.log_lik):
        if cause := next((each for each in largest.findings if each.code == "no_likelihood"), None):
            raise UnbendError(cause.message, ways_out=cause.ways_out)
        raise UnbendError(
            "This model passes through every point, so no criterion can judge it. Start from fewer terms."
            if largest.solution.perfect
            else f"`{largest.spec.method_name}` has no likelihood, so no AIC or BIC to choose terms by. "
            "Choose them by least squares or with a link, or let `lasso` do it."
        )
    yield None, chosen, worth
    done = 0.0
    while True:
        needed = set().union(*(margins[term] for term in chosen))
        moves = [term for term in chosen if term not in needed and (len(chosen) > 1 or largest.spec.intercept)]
        moves += [term for term in range(len(sets)) if term not in chosen and margins[term] <= set(chosen)]
        # How many moves there will be is not known, so each takes a share of what is left.
        share, found = (1 - done) / (len(sets) / 2 + 1), {}
        for term, each in zip(moves, scorer.around(chosen, moves), strict=True):
            progress(min(done := done + share / len(moves), 1))
            found[term] = each
        idle = [term for term in moves if found[term].parameters == worth.parameters]
        better = [term for term in moves if _value(found[term], penalty) < _value(worth, penalty) - 1e-7]
        # A term that adds no column to the others goes first, the last one before the rest.
        if aliased := [term for term in idle if term in chosen]:
            term = aliased[-1]
        elif better:
            least = min(_value(found[each], penalty) for each in better)
            term = next(each for each in better if _value(found[each], penalty) < least + 1e-7)
        else:
            progress(1)
            return
        chosen, worth = tuple(sorted(toggled(chosen, term), key=lambda each: len(sets[each]))), found[term]
        yield term, chosen, worth


def _value(worth: Worth, penalty: float) -> float:
    return penalty * worth.parameters - 2 * worth.log_lik
