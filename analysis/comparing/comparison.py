"""From a table and some model texts to a leaderboard."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from unbend.analysis.arrays import Index, Vector, plain
from unbend.analysis.comparing import ranking
from unbend.analysis.comparing.entries import Entry, enter
from unbend.analysis.comparing.nesting import NestedTest, nested_tests
from unbend.analysis.comparing.progress import Progress, part, unwatched
from unbend.analysis.comparing.splitting import deal, hold_back
from unbend.analysis.comparing.validation import Memo, cross_validate, validate
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.language.spec import Spec
from unbend.analysis.methods.base import Finding
from unbend.analysis.response import learn_response
from unbend.analysis.rows import Rows
from unbend.analysis.selection import Selection, select
from unbend.analysis.table import Table
from unbend.analysis.transformations.peeling import unwrap
from unbend.analysis.words import count, listing, row_list


@dataclass(frozen=True, eq=False)
class Comparison:
    """`entries` are in the order given. `test_rows` are those held out, whether of this table or of a second."""

    entries: tuple[Entry, ...]
    tests: tuple[NestedTest, ...] = ()
    findings: tuple[Finding, ...] = ()
    folds: int = 0
    test_rows: Rows | None = None

    @property
    def verdict(self) -> str:
        return ranking.verdict(self.entries)

    def to_dict(self) -> dict[str, Any]:
        return {
            "models": [entry.to_dict() for entry in self.entries],
            "verdict": self.verdict,
            "f_tests": [test.to_dict() for test in self.tests if test.kind == "F"],
            "lr_tests": [test.to_dict() for test in self.tests if test.kind == "LR"],
            "folds": self.folds,
            "test_nobs": None if self.test_rows is None else len(self.test_rows),
            "findings": plain([asdict(finding) for finding in self.findings]),
        }


def compare(
    table: Table,
    models: Sequence[str | Spec],
    where: str | None = None,
    folds: int = 10,
    seed: int = 0,
    exclude: Iterable[int] = (),
    holdout: float | Table | None = None,
    lenient: bool = False,
    progress: Progress | None = None,
    memo: Memo | None = None,
) -> Comparison:
    """If `lenient`, a model that cannot be fitted is listed with its error. `memo` keeps each cross-validation."""
    if isinstance(models, str) or not len(models):
        raise UnbendError('Give a list of models to compare, as in `["y ~ x", "log(y) ~ x"]`.')
    progress, exclude, test_rows = progress or unwatched, tuple(exclude), None

    def choose(specs: list[Spec]) -> Selection:
        nonlocal test_rows
        required = dict.fromkeys(name for spec in specs for name in spec.required(table.frame.columns))
        selection, test_rows = _split(select(table, required, where, exclude), specs, holdout, seed)
        return selection

    entries = enter(models, table.frame, choose, lenient, part(progress, 0, 0.1))
    fits = {place: entry.fit for place, entry in enumerate(entries) if entry.fit}
    if not fits:
        return Comparison(tuple(entries))
    first = next(iter(fits.values()))
    fold = deal(first.y, folds, seed)
    scores, skipped = cross_validate(list(fits.values()), fold, part(progress, 0.1, 1), memo)
    for place, score in zip(fits, scores, strict=True):
        entries[place] = replace(entries[place], cv=score)
    findings = [each for each in first.findings if each.code == "rows_dropped"]
    findings += _unscored(first.rows.numbers[skipped], "cross-validation")
    if test_rows is not None:
        scores, skipped = validate(list(fits.values()), test_rows, _observed(first, test_rows))
        for place, score in zip(fits, scores, strict=True):
            entries[place] = replace(entries[place], test=score)
        findings += _unscored(test_rows.numbers[skipped], "the test")
    tests, findings = nested_tests(fits), [*findings, *_caveats(entries)]
    progress(1)
    return Comparison(tuple(ranking.ranked(entries)), tests, tuple(findings), int(fold.max()) + 1, test_rows)


def _split(
    selection: Selection, specs: list[Spec], holdout: float | Table | None, seed: int
) -> tuple[Selection, Rows | None]:
    """The rows to learn from, and those to test on."""
    rows = selection.rows
    if holdout is None:
        return selection, None
    if isinstance(holdout, Table):
        try:
            columns = holdout.frame.columns
            required = [name for spec in specs for name in spec.resolve(columns).required(columns)]
            return selection, select(holdout, required, selection.where).rows
        except UnbendError as error:
            raise UnbendError(f"In the test table: {error}") from None
    _, y = learn_response(replace(specs[0], response=unwrap(specs[0].response)[0]), rows)
    held = hold_back(y, holdout, seed)
    # They count as left out, so that whatever repeats a fit from its selection learns from the same rows.
    left_out = tuple(sorted([*selection.left_out, *rows.numbers[held].tolist()]))
    return replace(selection, rows=rows.take(~held), left_out=left_out), rows.take(held)


def _observed(fit: Fit, rows: Rows) -> Vector:
    try:
        return fit.response.observe(rows)
    except UnbendError as error:
        raise UnbendError(f"In the test rows: {error}") from None


def _unscored(numbers: Index, trial: str) -> Iterator[Finding]:
    if len(numbers):
        yield Finding(
            "unseen_levels",
            f"In {trial}, {count(len(numbers), 'row')} had a level that the training rows lacked, and counted for no "
            f"model: {row_list(numbers)}. Pool rare levels with `other()` to score every row.",
        )


def _caveats(entries: Sequence[Entry]) -> Iterator[Finding]:
    for entry in entries:
        for trial, score in (("cross-validated", entry.cv), ("tested", entry.test)):
            if score.failure:
                yield Finding("not_validated", f"`{entry.model}` could not be {trial}. {score.failure}")
        if medians := entry.cv.medians + entry.test.medians:
            message = f"`{entry.model}` has no finite mean for {count(medians, 'row')}, so its median was scored there."
            yield Finding("median_scored", message)
    masses = [f"`{entry.model}`" for entry in entries if entry.likelihood == "mass"]
    if masses and any(entry.likelihood == "density" for entry in entries):
        yield Finding(
            "aic_not_comparable",
            f"The likelihood of {listing(masses)} is a probability, and that of the others is a density. "
            "AIC and BIC rank only within each kind: between them, go by the cross-validated error.",
        )
