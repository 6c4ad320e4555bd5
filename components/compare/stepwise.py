"""The terms that AIC or BIC keeps, and the way to them."""

import numpy as np
from dash import html

from unbend.analysis.comparing.stepwise import Move, Stepwise, step
from unbend.analysis.errors import UnbendError
from unbend.analysis.words import count, fixed, listing
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.compare import parts
from unbend.components.compare.work import attempt
from unbend.scene.scene import Scene

_CRITERIA = {"aic": "AIC", "bic": "BIC"}
_SCOPES = {"": "the model's terms", "pairs": "its terms and their interactions", "columns": "every column"}


def tools(scene: Scene) -> list[w.Children]:
    criterion, scope = scene.state.choice("criterion", _CRITERIA), scene.state.choice("scope", _SCOPES)
    return [
        w.labelled("Judge by", w.segments("Criterion", _CRITERIA, criterion, "set", "criterion")),
        w.labelled("Choose among", w.select("Choose among", _SCOPES, scope, "set", "scope")),
    ]


def view(scene: Scene) -> list[w.Children]:
    state, spec = scene.state, scene.spec
    criterion = state.choice("criterion", _CRITERIA)
    scope = {"pairs": f"({spec.right})^2", "columns": "."}.get(state["scope"])
    found = attempt(
        scene,
        ("stepwise", spec, criterion, scope),
        lambda progress: step(scene.table, spec, criterion, state["where"], state.out, scope, progress),
        lambda made: [made],
    )
    if isinstance(found, UnbendError):
        return parts.notices([str(found)])
    name, model, moved = _CRITERIA[criterion], str(found.spec), len(found.path) > 1
    buttons = [w.button("Open in Explore", "open_model", value=model, kind="primary"), parts.pin(scene, model)]
    result = html.Div([html.Code(model), html.Div(buttons, className="row")], className="card outcome")
    messages = [each.message for each in found.findings if each.code in ("selected", "rows_dropped")]
    return [
        parts.lead(_verdict(found, name)),
        result,
        *parts.notices(messages),
        html.Div([_table(found, name), _chart(found, name)], className="halves") if moved else None,
    ]


def _verdict(found: Stepwise, name: str) -> str:
    start, *moves = found.path
    if not moves:
        return f"Leave the terms as they are: dropping or adding any one would raise {name}."
    terms = {action: [move for move in moves if move.action == action] for action in ("drop", "add")}
    changes = listing([f"{action}s {count(len(own), 'term')}" for action, own in terms.items() if own])
    return f"Stepwise {changes}, which takes {name} from {fixed(start.value)} to {fixed(moves[-1].value)}."


def _table(found: Stepwise, name: str) -> w.Children:
    def cells(place: int, move: Move) -> list[w.Children]:
        what = [f"{place}. {move.action.capitalize()} ", html.Code(move.term)] if place else "Start"
        change = fixed(move.value - found.path[place - 1].value) if place else ""
        opener = w.button("Open", "open_model", value=move.model, title=f"Open in Explore: {move.model}")
        return [what, f"{move.parameters:g}", fixed(move.value), change, opener]

    rows = [cells(*each) for each in enumerate(found.path)]
    reading = f"From the current model, each step drops or adds the one term that lowers {name} most, until none does."
    return parts.card("Path", reading, w.table(["Step", "Parameters", name, "Change", ""], rows, "path"))


def _chart(found: Stepwise, name: str) -> w.Children:
    values = np.array([move.value for move in found.path])
    x = np.arange(len(values))
    steps = fig.axis("Step", x) if len(x) > 15 else fig.categories("Step", ["start", *map(str, x[1:])])
    layers = [fig.line(x, values), fig.points(x, values, colour="fit")]
    plot = w.plot(fig.Figure(f"{name} at each step", steps, fig.axis(name, values), layers), kind="tall")
    reading = "Lower is better. BIC charges more for each term than AIC does, so it keeps fewer."
    return parts.card(f"{name} at each step", reading, plot)
