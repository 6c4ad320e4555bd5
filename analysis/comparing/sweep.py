"""One predictor at each degree from 1 up: the error in training always falls, and that on new rows turns."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from unbend.analysis.arrays import count_distinct, plain
from unbend.analysis.comparing.comparison import Comparison, compare
from unbend.analysis.comparing.nesting import NestedTest
from unbend.analysis.comparing.progress import Progress
from unbend.analysis.comparing.ranking import trails
from unbend.analysis.comparing.reshaping import own_variables, reshaped
from unbend.analysis.comparing.validation import Memo
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_table
from unbend.analysis.language.edits import Shape
from unbend.analysis.language.spec import Spec
from unbend.analysis.steps.poly import MAX_DEGREE
from unbend.analysis.table import Table
from unbend.analysis.words import listing


@dataclass(frozen=True, eq=False)
class Sweep:
    """The entries of `comparison` are degrees 1, 2 and so on, as far as the rows allow."""

    predictor: str
    comparison: Comparison

    @property
    def fits(self) -> dict[int, Fit]:
        return {degree: entry.fit for degree, entry in enumerate(self.comparison.entries, 1) if entry.fit}

    @property
    def tests(self) -> dict[int, NestedTest]:
        """Of each degree against the one below."""
        return {test.places[1] + 1: test for test in self.comparison.tests if test.places[1] == test.places[0] + 1}

    @property
    def degree(self) -> int | None:
        """The lowest whose cross-validated error is within one standard error of the best."""
        scores = {degree: entry.cv for degree, entry in enumerate(self.comparison.entries, 1) if entry.rank}
        best = min(scores.values(), key=lambda score: score.rmse, default=None)
        return next((degree for degree, score in scores.items() if best and not trails(score, best, errors=1)), None)

    @property
    def verdict(self) -> str:
        if self.degree is None:
            return "There are too few rows to cross-validate any degree."
        if self.degree == len(self.comparison.entries) > 1:
            return f"Degree {self.degree}, the highest tried, predicts best. Try a spline or a transformation too."
        return f"Degree {self.degree} is enough for `{self.predictor}`: no higher one predicts new rows clearly better."

    def to_dict(self) -> dict[str, Any]:
        tests = {degree: test.to_dict() for degree, test in self.tests.items()}
        degrees = [
            {"degree": degree, **entry.measures}
            | {key: tests.get(degree, {}).get(key) for key in ("statistic", "p_value")}
            for degree, entry in enumerate(self.comparison.entries, 1)
        ]
        chosen = {"predictor": self.predictor, "degree": self.degree, "verdict": self.verdict}
        return chosen | {"degrees": degrees, "findings": plain([*map(asdict, self.comparison.findings)])}


def sweep(
    table: Table,
    model: str | Spec,
    predictor: str | None = None,
    degree: int = 6,
    where: str | None = None,
    folds: int = 10,
    seed: int = 0,
    exclude: Iterable[int] = (),
    progress: Progress | None = None,
    memo: Memo | None = None,
) -> Sweep:
    """`predictor` is the first numeric one, unless named. Its bend stays: `log(x)` becomes `poly(log(x), 2)`."""
    if not (isinstance(degree, int) and 1 <= degree <= MAX_DEGREE):
        raise UnbendError(f"The highest degree must be from 1 to {MAX_DEGREE}, not {degree}.")
    exclude = tuple(exclude)
    predictor, specs = _degrees(fit_table(table, model, where, exclude), predictor, degree)
    found = compare(table, specs, where, folds, seed, exclude, lenient=True, progress=progress, memo=memo)
    return Sweep(predictor, found)


def _degrees(fit: Fit, predictor: str | None, degree: int) -> tuple[str, list[Spec]]:
    numeric = [name for name in fit.predictors if own_variables(fit, name)]
    if not numeric:
        raise UnbendError("A sweep of degrees needs a linear model with a numeric predictor in a term of its own.")
    if (predictor := predictor or numeric[0]) not in numeric:
        known = listing([f"`{name}`" for name in numeric])
        raise UnbendError(f"`{predictor}` is not a numeric predictor of this model. It has {known}.")
    own = own_variables(fit, predictor)
    shape = Shape.of(own[0]) or Shape(predictor)
    basis = "raw" if shape.basis == "raw" else "poly"
    most = min(degree, count_distinct(np.asarray(fit.rows[predictor]), degree + 1) - 1)
    nodes = [replace(shape, basis=basis, degree=each).node for each in range(1, max(most, 1) + 1)]
    return predictor, [reshaped(fit.spec, dict.fromkeys(own, node)) for node in nodes]
