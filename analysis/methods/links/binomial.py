"""A response that is yes or no, or a share."""

from typing import Any, ClassVar

import numpy as np
from propcache import cached_property

from unbend.analysis.arrays import Vector
from unbend.analysis.methods import guides
from unbend.analysis.methods.base import Confusion, Guide
from unbend.analysis.methods.links.families import Family
from unbend.analysis.methods.links.glm import Linked
from unbend.analysis.methods.links.shares import Bernoulli, Beta, Binomial
from unbend.analysis.rows import Rows


class BinomialModel(Linked):
    kind: ClassVar[type[Family]] = Binomial
    estimates_dispersion = False

    @cached_property
    def binary(self) -> bool:
        return bool(np.isin(self.problem.z, (0, 1)).all())

    @property
    def absent(self) -> str:  # type: ignore[override]
        limits = " A new row is simply yes or no, so it has a chance but no prediction limits."
        return Linked.absent + limits * self.binary

    def _family(self) -> Family:
        return Bernoulli() if self.binary else self.kind()

    def _weights_at(self, rows: Rows) -> Any:
        w = self.noise_at(rows) ** -2.0
        return np.round(w) if self.discrete else w

    def _prediction(self, eta: Vector, error: Vector, w: Any) -> tuple[Vector, Vector]:
        return (eta * np.nan, eta * np.nan) if self.binary else super()._prediction(eta, error, w)

    @cached_property
    def _roc(self) -> tuple[Vector, Vector]:
        """The false and true positive rates as the threshold falls. Rows with one prediction move together."""
        eta = self.design.basis @ self.point.theta
        order = np.argsort(-eta)
        last = np.append(-np.diff(eta[order]) > 1e-12 * np.abs(eta).max(), True)
        yes, w = self.problem.z[order], self.w[order]
        false, true = (np.append(0, np.cumsum(w * each)[last]) for each in (1 - yes, yes))
        return false / false[-1], true / true[-1]

    @cached_property
    def auc(self) -> float:
        return float(np.trapezoid(self._roc[1], self._roc[0]))

    def confusion(self, threshold: float = 0.5) -> Confusion | None:
        if not self.binary:
            return None
        cells = np.bincount(2 * (self.fitted < threshold) + (self.problem.z == 0), self.w, 4).round(9)
        return Confusion(*(int(cell) if cell.is_integer() else cell for cell in cells.tolist()))

    def statistics(self) -> dict[str, Any]:
        return super().statistics() | ({"auc": self.auc} if self.binary else {})

    def guide(self) -> Guide:
        if (cells := self.confusion()) is None:
            return super().guide()
        false, true = self._roc
        shown = guides.spaced(len(false))
        return Guide(
            "ROC curve",
            f"Aim for the top left corner. The area under it is {self.auc:.2f}; guessing gives 0.5.",
            "False positive rate",
            "True positive rate",
            false[shown],
            true[shown],
            mark=(
                cells.false_positive / (cells.false_positive + cells.true_negative),
                cells.true_positive / (cells.true_positive + cells.false_negative),
            ),
            diagonal=True,
        )


class QuasiBinomialModel(BinomialModel):
    kind = Beta
    estimates_dispersion = True

    @property
    def absent(self) -> str:  # type: ignore[override]
        return f"A quasi-binomial model names no distribution, so it has no likelihood and no AIC. {super().absent}"

    @cached_property
    def log_lik(self) -> float:
        return np.nan
