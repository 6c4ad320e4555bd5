"""Why a model is suggested, in one sentence: what it changes, and what that gains."""

from collections import defaultdict

from unbend.analysis.advice.search import Candidate, is_power_law
from unbend.analysis.fit import Fit
from unbend.analysis.words import figure, listing

# A difference in misfit below this is no difference.
SAME_FIT = 2.0

_MENDS = {
    "curvature": "removes the bend from the residuals",
    "nonconstant_variance": "evens out the spread",
    "non_normal": "brings the residuals closer to normal",
    "influential": "stops a few rows from deciding the fit",
}
_FAULTS = {
    "curvature": "the residuals still bend",
    "nonconstant_variance": "the spread is still uneven",
    "non_normal": "the residuals are still not normal",
    "influential": "a few rows pull hard on the fit",
}


def for_keeping(fit: Fit, searched: bool) -> str:
    if not searched:
        return "Leave it as it is: there are too few rows to tell one shape from another."
    if fit.solution.perfect:
        return "Leave it as it is: it passes through every point, so no residuals are left to improve on."
    if faults := [_FAULTS[code] for code in _failed(fit)]:
        return (
            f"Leave it as it is: {listing(faults)}, but no transformation, curve or link gains enough, "
            "so look for odd rows or a missing predictor."
        )
    return "Leave it as it is: no transformation, curve or link gains enough to be worth explaining."


def for_changing(new: Candidate, fit: Fit, old: Candidate, given: Fit | None) -> str:
    """`given` is None if the user's model cannot be fitted."""
    rescaled = new.scale != old.scale or given is None
    columns = defaultdict(list, {new.scale.words: [f"`{fit.response.name}`"]} if rescaled else {})
    for form in new.forms:
        if form.changes:
            columns[form.words].append(f"`{form.column}`")
    actions = [words.replace("{x}", listing(names, 4)) for words, names in columns.items()]
    action = listing(actions, len(actions)) or "using straight lines in place of the curve"
    meaning = new.scale.meaning if rescaled else ""
    if is_power_law(new.scale, new.forms):
        meaning = "effects then read as percent for percent, a power law"
    return f"{action[0].upper()}{action[1:]} {_gain(new, fit, old, given)}{meaning and '; '}{meaning}."


def _gain(new: Candidate, fit: Fit, old: Candidate, given: Fit | None) -> str:
    if given is None:
        return "gives a model that these values allow"
    if fit.solution.perfect:
        return "fits every point exactly"
    if old.misfit == float("inf"):
        return "suits a yes-or-no response, as a straight line does not"
    if new.misfit > old.misfit - SAME_FIT:
        return "fits about as well and is easier to explain" if new.effort < old.effort else "fits about as well"
    if not new.beats(old):
        return "fits a little better, though that may be chance"
    if mended := [_MENDS[code] for code in _failed(given) if code not in _failed(fit)]:
        return listing(mended)
    before, after = (figure(each.rmse_original, 3) for each in (given, fit))
    if fit.rmse_original < 0.95 * given.rmse_original and before != after:
        return f"cuts the typical error from {before} to {after}"
    return "describes the pattern and its scatter clearly better"


def _failed(fit: Fit) -> list[str]:
    return [check.code for check in fit.checks if check.state == "bad"]
