"""The Suggest dialog: a few better models, or the advice to keep this one."""

import numpy as np
from dash import html

from unbend.analysis.advice.suggestion import Advice, suggest
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.views.overlay import predictors_of
from unbend.analysis.words import figure, fixed
from unbend.components import widgets as w
from unbend.components.compare import charts, parts
from unbend.components.compare.leaderboard import MEANINGS
from unbend.components.compare.work import attempt
from unbend.components.explore.notices import without_zeros
from unbend.scene.scene import Scene


def dialog(scene: Scene) -> w.Children:
    advice = attempt(
        scene,
        ("suggest", scene.spec),
        lambda progress: suggest(scene.table, scene.spec, scene.state["where"], scene.state.out, progress),
        lambda made: [made.given, *(each.fit for each in made.suggestions)],
    )
    if isinstance(advice, UnbendError):
        return parts.notices([str(advice)])
    first = advice.given or advice.suggestions[0].fit
    along = next(iter(predictors_of([first])), None)
    others = [each for each in advice.suggestions if each.fit is not advice.given]
    changing = advice.verdict == "change"
    cards = []
    for place, each in enumerate(others):
        best = changing and not place
        label = parts.tag("recommended", kind="good") if best else parts.tag("alternative")
        apply = w.button("Apply", "model", value=each.model, kind="primary" if best else "")
        cards.append(_card(scene, each.fit, advice.given, along, label, html.P(w.prose(each.reason)), apply))
    if advice.given:
        own = _card(scene, advice.given, None, along, parts.tag("your model", kind="" if changing else "good"))
        cards.insert(len(cards) if changing else 0, own)
    models = w.json([each.model for each in advice.suggestions])
    everything = w.button("Pin all and compare", "pin_all", value=models) if others else None
    held = " The curves hold the other predictors at typical values." if len(first.predictors) > 1 else ""
    foot = w.note(f"Good residuals lie in a flat, even band.{held}{charts.sampled(first)}")
    return html.Div(
        [parts.lead(w.prose(_verdict(advice)), everything), _stray_zeros(scene, advice), *cards, foot],
        className="suggestions",
    )


def _stray_zeros(scene: Scene, advice: Advice) -> w.Children:
    """A slip or two in a long table rules out every log, which is often the answer."""
    if not advice.given or advice.given.response.levels or np.mean(advice.given.y <= 0) > 0.01:
        return None
    button = without_zeros(scene)
    text = f"A log was not tried, because `{advice.given.response.name}` is not always above zero. If that is a slip:"
    return None if button is None else w.note(text, button, kind="notice")


def _verdict(advice: Advice) -> str:
    if advice.verdict == "keep":
        return advice.suggestions[0].reason
    ranking = " These are ranked by fit and by how easy they are to explain." if advice.suggestions[1:] else ""
    return f"Your model can be improved.{ranking}"


def _card(
    scene: Scene,
    fit: Fit,
    given: Fit | None,
    along: str | None,
    label: w.Children,
    reason: w.Children = None,
    apply: w.Children = None,
) -> html.Section:
    model = str(fit.spec)
    words = [
        html.H3([html.Code(model), label]),
        reason,
        _checks(fit),
        html.Footer([apply, parts.pin(scene, model), *_figures(fit, given)]),
    ]
    figures = [*([charts.fit_preview(fit, along)] if along else []), charts.residuals(fit)]
    previews = html.Div([w.plot(each, kind="small") for each in figures], className="previews")
    return html.Section([html.Div(words), previews], className="card suggestion")


def _checks(fit: Fit) -> html.P:
    states = [
        html.Span(
            f"{check.title}: {check.short}" if check.state == "bad" else check.title,
            className=f"state {check.state}",
            title=check.message.replace("`", ""),
        )
        for check in fit.checks
    ]
    return html.P(states, className="reading")


def _figures(fit: Fit, given: Fit | None) -> list[w.Children]:
    """AIC is set beside the user's only if both are of probabilities, or both of densities."""
    comparable = given and given.solution.discrete == fit.solution.discrete
    rmse, aic = figure(fit.summary["rmse_original"]), fixed(fit.summary["aic_original"])
    old_rmse = html.Small(f" yours {figure(given.summary['rmse_original'])}") if given else None
    old_aic = html.Small(f" yours {fixed(given.summary['aic_original'])}") if given and comparable else None
    typical = f"The typical error, in the units of {fit.response.name}. Lower is better."
    return [
        html.Span(["RMSE ", html.B(rmse), old_rmse], title=typical),
        html.Span(["AIC ", html.B(aic), old_aic], title=MEANINGS["AIC"]),
    ]
