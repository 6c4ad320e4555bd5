"""The small pieces that the views of Compare and the Suggest dialog share."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dash import html

from unbend.analysis.words import fixed
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.scene.scene import Scene

# A line of a table of results, as `to_dict` gives it.
Row = Mapping[str, Any]


def key(label: Any, place: int, title: str | None = None) -> html.Span:
    """Stands for one curve. The label tells it from the others where colour does not."""
    return html.Span(
        str(label), className="key", style={"--key": f"var(--{fig.series(place)})"}, **w.attributes(title=title)
    )


def tag(text: str, title: str | None = None, kind: str = "") -> html.Span:
    return html.Span(text, className=f"tag {kind}", **w.attributes(title=title))


def opener(model: str) -> html.Button:
    return w.button(model, "open_model", value=model, kind="opener code", title=f"Open in Explore: {model}")


def pin(scene: Scene, model: str) -> html.Button:
    pinned = model in scene.state.pins
    title = "Click to unpin" if pinned else "Keep this model for comparing"
    return w.toggle("Pinned" if pinned else "Pin", pinned, "pin", model, title=title)


def lead(sentence: w.Children, *more: w.Children) -> html.Div:
    """The answer, in a sentence, and what can be done about it."""
    return html.Div([html.P(sentence), *more], className="lead")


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


def decimals_for(rows: Iterable[Row], name: str) -> int:
    """The same for a whole column, so that it lines up: enough for four digits of its smallest value."""
    smallest = min((row[name] for row in rows if row[name]), default=1)
    return max(3 - math.floor(math.log10(smallest)), 0)


def with_error(row: Row, name: str, decimals: int) -> list[w.Children]:
    value, error = row[name], row[f"{name}_se"]
    return [fixed(value, decimals), None if None in (value, error) else html.Small(f" ± {fixed(error, decimals)}")]
