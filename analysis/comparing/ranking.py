"""Who leads, and whether the lead is more than chance."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unbend.analysis.comparing.entries import Entry
from unbend.analysis.comparing.validation import Score, standard_error
from unbend.analysis.words import figure, listing

# A lead in RMSE below this share is none, however many rows make it clear.
NEGLIGIBLE = 0.001
# Burnham and Anderson's: a model within 2 of the best AIC has as much support.
CLOSE_AIC = 2.0


def trails(score: Score, leader: Score, errors: float = 2.0) -> bool:
    """Row by row, since models miss on the same rows: their difference is far better known than either's error."""
    if score.rmse <= leader.rmse * (1 + NEGLIGIBLE):
        return False
    # One wild prediction makes the difference as uncertain as it is large, and is no ground for a tie.
    if score.rmse > 2 * leader.rmse:
        return True
    differences = (score.errors / score.rmse) ** 2 - (leader.errors / score.rmse) ** 2
    return bool(differences.mean() > errors * standard_error(differences))


def ranked(entries: Sequence[Entry]) -> list[Entry]:
    scores = [entry.cv for entry in entries if np.isfinite(entry.cv.rmse)]

    def placed(entry: Entry) -> Entry:
        if entry.cv in scores:
            rank = 1 + sum(each.rmse < entry.cv.rmse * (1 - 1e-9) for each in scores)
            entry = replace(entry, rank=rank, tied=not trails(entry.cv, min(scores, key=lambda each: each.rmse)))
        if entry.likelihood:
            gaps = [entry.aic - each.aic for each in entries if each.likelihood == entry.likelihood]
            entry = replace(entry, aic_rank=1 + sum(gap > 1e-6 for gap in gaps), delta_aic=max(gaps))
        return entry

    return [placed(entry) for entry in entries]


def verdict(entries: Sequence[Entry]) -> str:
    order = sorted((entry for entry in entries if entry.rank), key=lambda entry: entry.rank or 0)
    if len(order) < 2:
        return "Two models that can be cross-validated are needed to name a leader."
    leader, tied = order[0], [entry for entry in order if entry.tied]
    if len(tied) > 1:
        # Where the leaders' likelihoods differ in kind, AIC cannot break the tie.
        by_aic = _by_aic(tied) if len({entry.likelihood for entry in tied}) == 1 else ""
        advice = by_aic or "Choose by the assumptions, and by which is easier to explain."
        return f"{_named(tied)} cannot be told apart by how well they predict. {advice}"
    lead = (
        f"`{leader.model}` predicts best: its cross-validated RMSE is {figure(leader.cv.rmse)}, "
        f"against {figure(order[1].cv.rmse)} for the next."
    )
    return f"{lead} {_by_aic([entry for entry in order if entry.likelihood == leader.likelihood], leader)}".strip()


def _by_aic(rivals: Sequence[Entry], leader: Entry | None = None) -> str:
    """Of models with one kind of likelihood. Nothing, if AIC puts none clearly behind."""
    best = min(entry.aic for entry in rivals)
    behind = [entry for entry in rivals if entry.aic > best + CLOSE_AIC]
    ahead = [entry for entry in rivals if entry not in behind]
    if not behind:
        return ""
    if leader in ahead:
        return "AIC agrees." if len(ahead) == 1 else ""
    return f"AIC prefers {_named(ahead)}, by {figure(min(entry.aic for entry in behind) - best, 2)}."


def _named(entries: Sequence[Entry]) -> str:
    return listing([f"`{entry.model}`" for entry in entries])
