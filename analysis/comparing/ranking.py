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
    rivals = sorted((each for each in order if each.likelihood == leader.likelihood), key=lambda each: each.aic)
    clear = leader.likelihood and len(rivals) > 1 and rivals[1].aic - rivals[0].aic > CLOSE_AIC
    favourite = rivals[0] if clear and all(each in rivals for each in tied) else None
    by_aic = f"AIC prefers `{favourite.model}`, by {figure(rivals[1].aic - favourite.aic, 2)}." if favourite else ""
    if len(tied) == 1:
        lead = (
            f"`{leader.model}` predicts best: its cross-validated RMSE is {figure(leader.cv.rmse)}, "
            f"against {figure(order[1].cv.rmse)} for the next."
        )
        return f"{lead} {'AIC agrees.' if favourite is leader else by_aic}".strip()
    names = listing([f"`{entry.model}`" for entry in tied])
    advice = by_aic if favourite in tied else "Choose by the assumptions, and by which is easier to explain."
    return f"{names} cannot be told apart by how well they predict. {advice}"
