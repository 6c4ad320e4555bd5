"""What the fit comes to, in words and a few figures, and anything else that the user must know of it."""

from typing import Any

import numpy as np
from dash import html

from unbend.analysis import meaning
from unbend.analysis.checks import Check
from unbend.analysis.examples import EXAMPLES
from unbend.analysis.fit import Fit
from unbend.analysis.words import fixed, listing
from unbend.components import widgets as w
from unbend.scene.scene import Scene
from unbend.scene.simulated import is_secret

_CLAUSES = {
    "grows": "fan out",
    "shrinks": "narrow",
    "uneven": "spread unevenly",
    "heavy tails": "have heavy tails",
    "light tails": "have light tails",
}


def headline_figures(fit: Fit) -> dict[str, list[str]]:
    """One text for each λ that the fit is at."""
    values = {"r_squared": fit.solution.r_squared, "rmse_original": fit.rmse_original, "aic_original": fit.aic_original}
    return {key: [measure_text(key, each) for each in np.ravel(value).tolist()] for key, value in values.items()}


def verdict(scene: Scene) -> w.Children:
    fit = scene.fit
    state, words = _judgement(fit.checks)
    sentences: list[w.Children] = [
        html.Span(w.prose(words), className=f"state {state}"),
        " ",
        *w.prose(meaning.headline(fit)),
    ]
    return [html.P(sentences, className="words settled"), html.Div(_figures(scene), className="figures")]


def hint(scene: Scene) -> w.Children:
    example = EXAMPLES.get(scene.state["data"])
    return example and not scene.state["lesson"] and w.note(example.hint, kind="hint")


def _judgement(checks: list[Check]) -> tuple[str, str]:
    """One fault gets its own sentence, with what it costs. Several share one."""
    failed = [check for check in checks if check.state == "bad"]
    if checks[0].state == "unknown" and not failed:
        return "unknown", checks[0].message
    if not failed:
        rows = "" if checks[3].state == "unknown" else ", and no row dominates"
        return "good", f"The residuals show no clear bend, funnel or skew{rows}."
    clauses = [
        f"bend along {check.along}" if check.along else _CLAUSES.get(check.short, f"are {check.short}")
        for check in failed
        if check.code != "influential"
    ]
    first = (
        [f"The residuals {listing(clauses)}."] if clauses and len(failed) > 1 else [failed[0].message] * bool(clauses)
    )
    return "bad", " ".join(first + [check.message for check in failed if check.code == "influential"])


def _figures(scene: Scene) -> list[w.Children]:
    summary, before = scene.fit.summary, scene.baseline or {}
    name = scene.fit.response.name
    measures = {
        "r_squared": ("R²", "The share of the variation that is explained, on the scale that was fitted."),
        "auc": ("AUC", "The chance that an event is ranked above a non-event. 0.5 is a coin toss."),
        "rmse_original": ("RMSE", f"The typical distance of {name} from the curve that is drawn. Lower is better."),
        "aic_original": ("AIC", f"Fit less a charge for complexity, on the scale of {name}. Lower is better."),
    }
    if scene.fit.solution.link != "identity":
        measures["r_squared"] = (
            "Explained",
            "The share of the deviance that is explained: a link's counterpart of R².",
        )
    parts = []
    for key, (label, title) in measures.items():
        if not _is_shown(scene, key):
            continue
        comparable = key != "r_squared" and not (key == "aic_original" and scene.fit.solution.discrete)
        was = before.get(key) if comparable else None
        beside = None if was is None else html.Small(f"straight line {measure_text(key, was)}")
        parts.append(
            html.Div([html.Span(label), w.live(key, measure_text(key, summary[key]), "value"), beside], title=title)
        )
    total = len(scene.table.frame)
    of = html.Small(f"of {total:,}") if summary["nobs"] < total else None
    return [*parts, html.Div([html.Span("Rows"), html.Span(f"{summary['nobs']:,}", className="value"), of])]


def _is_shown(scene: Scene, key: str) -> bool:
    """A figure that this fit lacks keeps its place if a drag could fill it."""
    if key == "aic_original" and is_secret(scene.state):
        # It is the profile in other words.
        return False
    dragged = scene.twin is not None and scene.twin.solution.takes_many and key != "auc"
    return dragged or key == "rmse_original" or scene.fit.summary[key] is not None


def measure_text(key: str, value: Any) -> str:
    if value is None or not np.isfinite(value):
        return "–"
    if key == "rmse_original":
        # Four digits, with trailing zeros, so that the text keeps its width in a drag.
        return fixed(value, max(3 - int(np.floor(np.log10(value or 1))), 0))
    return fixed(value, 1 if key == "aic_original" else 3)
