"""The shapes that a predictor may take, and what each costs to explain."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from unbend.analysis.arrays import Vector, count_distinct
from unbend.analysis.comparing.reshaping import own_variables
from unbend.analysis.fit import Fit
from unbend.analysis.language.edits import Shape
from unbend.analysis.language.tree import Node, is_call, walk
from unbend.analysis.rows import Rows

# In a wider model, only this many predictors are reshaped: those that show most.
MOST_PREDICTORS = 12

_BENDS = {"": 0, "log": 3, "log10": 3, "log2": 3, "log1p": 4, "inverse": 4.5, "sqrt": 5}
_WORDS = {
    "": "{x}",
    "log": "the log of {x}",
    "log1p": "the log of 1 + {x}",
    "inverse": "the reciprocal of {x}",
    "sqrt": "the square root of {x}",
}
_BASES = (("poly", 2), ("poly", 3), ("poly", 4), ("ns", 4), ("ns", 7), ("ns", 12))


@dataclass(frozen=True)
class Form:
    """One shape for a predictor. `changes` pairs each of its variables with the new one, and is empty as given."""

    column: str
    shape: Shape | None
    effort: float
    changes: tuple[tuple[Node, Node], ...] = ()

    @property
    def is_log(self) -> bool:
        return self.shape is not None and self.shape.bend.startswith("log") and self.shape.degree == 1

    @property
    def words(self) -> str:
        """With `{x}` for the column."""
        assert self.shape
        bent, degree = _WORDS[self.shape.bend], self.shape.degree
        if self.shape.basis == "ns":
            return f"fitting a smooth curve (a spline) in {bent}"
        if degree > 1:
            return f"fitting {({2: 'a parabola', 3: 'a cubic'}).get(degree, f'a curve of degree {degree}')} in {bent}"
        return f"taking {bent}" if self.shape.bend else "using a straight line in {x}"


def forms_for(fit: Fit, everything: Rows) -> list[list[Form]]:
    """For each predictor worth searching, its present form and then the others. They suit `everything`."""
    own = {name: nodes for name in fit.predictors if (nodes := own_variables(fit, name))}
    columns = [name for name in own if count_distinct(np.asarray(fit.rows[name]), 4) >= 4]
    if len(columns) > MOST_PREDICTORS:
        likely = sorted(columns, key=lambda name: -_promise(np.asarray(fit.rows[name]), fit))[:MOST_PREDICTORS]
        columns = [name for name in columns if name in likely]
    return [_forms(name, own[name], everything) for name in columns]


def changes_of(forms: Iterable[Form]) -> dict[Node, Node]:
    return {old: new for form in forms for old, new in form.changes}


def _forms(column: str, nodes: tuple[Node, ...], rows: Rows) -> list[Form]:
    shapes = [Shape.of(node) for node in nodes]
    given = Form(column, shapes[0] if len(nodes) == 1 else None, sum(map(_effort, shapes)))
    imputed = any(is_call(each, "impute") for node in nodes for each in walk(node))
    times, rescale = (given.shape.times, given.shape.rescale) if given.shape else (1.0, "")
    plain, values = Shape(column, imputed, times, rescale=rescale), np.asarray(rows[column]) * times
    low, distinct = np.nanmin(values), count_distinct(values, 30)
    bends = [] if low < 0 or rows.is_date(column) else ["log", "sqrt", "inverse"] if low > 0 else ["log1p", "sqrt"]
    # A curve needs a few distinct values for each coefficient, or it only joins the dots.
    bases = [(basis, degree) for basis, degree in _BASES if distinct >= 2 * degree]
    options = [plain, *(replace(plain, bend=bend) for bend in bends)]
    options += [replace(plain, basis=basis, degree=degree) for basis, degree in bases]
    options += [
        replace(plain, bend=bend, basis=basis, degree=degree)
        for bend in bends[:1]
        for basis, degree in bases
        if (basis, degree) in (("poly", 2), ("ns", 4))
    ]
    others = (each for each in options if each != given.shape)
    return [given, *(Form(column, each, _effort(each), tuple((old, each.node) for old in nodes)) for each in others)]


def _effort(shape: Shape | None) -> float:
    """Beyond the 2 that AIC charges for each coefficient."""
    if shape is None:
        return 4.0
    spline = shape.basis in ("ns", "bs")
    return _BENDS.get(shape.bend, 6) + (6 + 2.5 * shape.degree if spline else 4 * (shape.degree - 1))


def _promise(x: Vector, fit: Fit) -> float:
    """How much of the fit and of the residuals the eighths of x explain: a strong predictor, or a missed bend."""
    eighths = np.array_split(np.argsort(x, kind="stable"), min(8, len(x)))
    fitted, residuals = fit.solution.fitted, fit.solution.residuals
    return sum(
        weight * np.var([values[each].mean() for each in eighths]) / (values.var() or 1)
        for weight, values in ((1, fitted), (10, residuals))
    )
