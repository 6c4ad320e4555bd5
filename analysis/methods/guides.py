"""The guides that are not tied to one method."""

import numpy as np

from unbend.analysis.arrays import Index, Vector
from unbend.analysis.methods.base import Guide, Solution

POINTS = 300
COOKS = 0.5


def spaced(length: int, most: int = POINTS) -> Index:
    """Evenly spaced places, with both ends."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(np.int64)


def influence(solution: Solution) -> Guide:
    """Cook's distance by row. On a long table each point is the largest of a run of rows, so no spike is lost."""
    assert solution.cooks is not None
    cooks, numbers = np.nan_to_num(solution.cooks), solution.problem.rows.numbers
    run = -(-len(cooks) // POINTS)
    padded = np.append(cooks, np.zeros(-len(cooks) % run))
    shown = padded.reshape(-1, run).argmax(axis=1) + np.arange(0, len(cooks), run)
    top = int(cooks.argmax())
    return Guide(
        "Influence of each row",
        f"Aim for no spike above {COOKS}. The tallest is row {numbers[top]}, at {cooks[top]:.2g}.",
        "Row",
        "Cook's distance",
        numbers[shown].astype(float),
        cooks[shown],
        mark=(float(numbers[top]), float(cooks[top])),
        cut=COOKS if cooks[top] > COOKS / 5 else None,
    )


def calibration(solution: Solution) -> Guide:
    """The observed mean against the predicted one, in groups of rows with like predictions."""
    fitted, w = solution.fitted, solution.problem.weights
    edges = np.quantile(fitted, np.linspace(0, 1, int(np.clip(solution.nobs**0.5, 2, 20)) + 1)[1:-1])
    group = np.searchsorted(edges, fitted)
    used = np.bincount(group) > 0

    def mean(values: Vector) -> Vector:
        return np.bincount(group, w * values)[used] / np.bincount(group, w)[used]

    predicted, observed = mean(fitted), mean(solution.problem.z)
    reach = 2 * np.sqrt(mean(w * solution.errors**2) / np.bincount(group, w)[used])
    missed = int((np.abs(observed - predicted) > reach + 1e-9 * np.abs(observed)).sum())
    return Guide(
        "Observed against predicted means",
        f"Aim for a band that holds the diagonal. It does in {len(reach) - missed} of {len(reach)} groups of rows.",
        "Predicted mean",
        "Observed mean",
        predicted,
        observed,
        band=(observed - reach, observed + reach),
        diagonal=True,
    )
