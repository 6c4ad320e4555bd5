"""The small pieces that the views of Compare and the Suggest dialog share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dash import html

from unbend.analysis.words import MISSING, figure
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.scene.scene import Scene


def key(label: Any, place: int) -> html.Span:
    """Stands for one curve. The label tells it from the others where colour does not."""
    return html.Span(str(label), className="key", style={"--key": f"var(--{fig.series(place)})"})


def tag(text: str, title: str | None = None, kind: str = "") -> html.Span:
    return html.Span(text, className=f"tag {kind}", **w.attributes(title=title))


def opener(model: str) -> html.Button:
    return w.button(model, "open_model", value=model, kind="opener code", title=f"Open in Explore: {model}")


def pin(scene: Scene, model: str) -> html.Button:
    pinned = model in scene.state.pins
    title = "Click to unpin" if pinned else "Keep this model for comparing"
    return w.toggle("Pinned" if pinned else "Pin", pinned, "pin", model, title=title)


def lead(text: str, *more: w.Children) -> html.Div:
    """The answer, in a sentence, and what can be done about it."""
    return html.Div([html.P(w.prose(text)), *more], className="lead")


def notices(messages: Iterable[str]) -> list[html.P]:
    return [w.note(message, kind="notice") for message in dict.fromkeys(messages)]


def card(title: str, reading: str, *children: w.Children, tools: Sequence[w.Children] = ()) -> html.Section:
    head = html.Div([html.Header([html.H3(title), *tools]), html.P(w.prose(reading), className="reading")])
    return html.Section([head, *children], className="card")


def glossary(meanings: Mapping[str, str]) -> html.Details:
    """A heading's tooltip says the same, but a finger cannot hover."""
    items = [part for term, meaning in meanings.items() for part in (html.Dt(term), html.Dd(meaning))]
    return html.Details([html.Summary("What the columns mean"), html.Dl(items)], className="glossary")


def headings(meanings: Mapping[str, str]) -> list[html.Abbr]:
    return [html.Abbr(term, title=meaning) for term, meaning in meanings.items()]


def fixed(value: float | None, decimals: int = 1) -> str:
    if value is None or abs(value) >= 1e9:
        return MISSING if value is None else figure(value)
    return f"{value:,.{decimals}f}".replace("-", "−")


def with_error(row: Mapping[str, Any], name: str) -> list[w.Children]:
    error = row[f"{name}_se"]
    return [figure(row[name]), *([] if None in (error, row[name]) else [html.Small(f" ± {figure(error, 2)}")])]
