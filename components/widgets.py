"""The page's controls. Each names an action and its argument; one listener in the page sends them on.

Users' text only ever goes in as a child or an attribute, so it stays text.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import orjson
from dash import html

from unbend.components.figure import Figure

Children = Any
# Values and their labels. A label that is itself a mapping makes a group.
Options = Mapping[str, Any] | Iterable[str]


def attributes(**values: Any) -> dict[str, Any]:
    """`data_value="x"` gives `data-value`. None is left out."""
    return {key.replace("_", "-"): value for key, value in values.items() if value is not None}


def json(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def button(
    label: Children,
    action: str = "",
    arg: Any = "",
    value: Any = "",
    *,
    kind: str = "",
    title: str | None = None,
    **more: Any,
) -> html.Button:
    """`kind` is a class: primary, quiet, chip, tab or `icon NAME`. An icon's `title` is its name for screen readers.

    In place of an action, `data_local` names something that the page does by itself, `data_upload` the action that
    gets an uploaded table's id, and `data_download` a download.
    """
    sent = {"data_action": action, "data_arg": str(arg), "data_value": str(value)} if action else {}
    named = {"aria_label": None if label else title}
    return html.Button(label, className=kind, **attributes(title=title, **named | sent | more))


def toggle(
    label: Children, on: bool, action: str, arg: Any = "", *, title: str | None = None, **more: Any
) -> html.Button:
    """Sends "1" to switch on, and "" to switch off."""
    pressed = str(on).lower()
    return button(label, action, arg, "" if on else "1", kind="toggle", title=title, aria_pressed=pressed, **more)


def segments(
    label: str, options: Mapping[str, str], value: str, action: str, arg: Any = "", kind: str = "segments"
) -> html.Div:
    """A row of buttons, of which one is on. As `kind="tabs"` they are drawn as tabs."""
    buttons = [button(text, action, arg, key, aria_pressed=str(key == value).lower()) for key, text in options.items()]
    return html.Div(buttons, className=kind, role="group", **attributes(aria_label=label))


def select(label: str, options: Options, value: str, action: str, arg: Any = "", kind: str = "") -> html.Select:
    """The options travel as one attribute: a table may have 2,000 columns, and each component costs time."""
    data = attributes(
        aria_label=label, data_action=action, data_arg=str(arg), data_value=value, data_options=json(_pairs(options))
    )
    return html.Select(className=kind, **data)


def menu(label: str, options: Options, action: str, arg: Any = "") -> html.Select:
    """A select that does something and then shows its label again."""
    return select(label.lstrip("+ "), {"": label} | dict(_pairs(options)), "", action, arg, kind="menu")


def field(
    label: str, value: str, action: str, arg: Any = "", *, placeholder: str = "", kind: str = ""
) -> html.Textarea:
    """One line of text, sent on Enter or on leaving it."""
    data = attributes(aria_label=label, data_action=action, data_arg=str(arg), data_value=value)
    return html.Textarea(rows=1, className=f"field {kind}", placeholder=placeholder, spellCheck="false", **data)


def labelled(label: str, *controls: Children) -> html.Div:
    return html.Div([html.Span(label, className="label"), *controls], className="labelled")


def slider(
    id: str, label: str, stops: Sequence[float], labels: Sequence[str], value: float | None, action: str, arg: Any = "",
    *, marks: Mapping[float, str] | None = None, shade: tuple[float, float] | None = None, **more: Any,
) -> html.Div:  # fmt: skip
    """`stops` are evenly spaced. While it moves, `live(id)` shows the stop's label."""
    low, high = stops[0], stops[-1]

    def share(at: float) -> float:
        return min(max((at - low) / (high - low), 0), 1)

    parts: list[Children] = [html.Div(className="track")]
    if shade:
        left, right = map(share, shade)
        parts.append(html.Div(className="shade", style={"left": f"{left:.2%}", "width": f"{right - left:.2%}"}))
    aria = attributes(aria_label=label, aria_valuemin=low, aria_valuemax=high)
    parts.append(
        html.Div(className="handle" if value is not None else "handle loose", role="slider", tabIndex=0, **aria)
    )
    for at, text in (marks or {}).items():
        if low <= at <= high:
            parts.append(button(text, action, arg, at, kind="mark", style={"left": f"{share(at):.2%}"}, tabIndex=-1))
    data = attributes(
        data_slides=action, data_arg=str(arg), data_stops=json(list(stops)), data_labels=json(list(labels)), **more
    )
    data |= attributes(data_value=str((low + high) / 2 if value is None else value))
    return html.Div(parts, id=id, className="slider marked" if marks else "slider", disable_n_clicks=True, **data)


def live(name: str, text: str, kind: str = "") -> html.Span:
    """Text that follows a drag."""
    return html.Span(className=kind, **attributes(data_live=name, data_text=text))


def plot(figure: Figure, name: str | None = None, kind: str = "") -> html.Div:
    """It is 16rem high unless the style sheet says otherwise. A drag repaints those that have a name."""
    # The key keeps React from handing this element, canvas and all, to whatever takes its place.
    data = attributes(data_figure=json(figure.encoded()), data_name=name, aria_label=figure.title)
    return html.Div(className=f"plot {kind}", role="img", key="plot", **data)


def legend(labels: Mapping[str, str], title: str | None = None) -> html.Div:
    """From each label to its colour."""
    keys = [html.Span(label, style={"--key": f"var(--{colour})"}) for label, colour in labels.items()]
    return html.Div(keys, className="legend", **attributes(data_title=title))


def prose(text: str) -> list[Children]:
    """What stands in backticks is set as code."""
    parts = re.split(r"`((?:[^`]|(?<=[`(:* ])`[^` ][^`]*`(?=[`),:^ ]))+?)`", text)
    return [
        html.Code(part.strip("`") if part[0] == part[-1] else part) if place % 2 else part
        for place, part in enumerate(parts)
        if part
    ]


def note(text: str, *more: Children, kind: str = "") -> html.P:
    return html.P([*prose(text), *more], className=f"note {kind}")


def card(title: Children, *children: Children, kind: str = "") -> html.Section:
    return html.Section([html.H3(title), *children], className=f"card {kind}")


def table(header: Sequence[Children], rows: Iterable[Sequence[Children]], kind: str = "") -> html.Div:
    """The first column is text, and the rest are set as numbers, unless `kind="text"`."""
    head = html.Thead(html.Tr([html.Th(cell) for cell in header]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Div(html.Table([head, body], className=kind), className="scroller")


def ways_out(models: Iterable[str], current: str = "") -> list[html.Button]:
    """A button for each model text. It shows only the part that differs from `current`."""
    return [
        button(_difference(model, current), "model", value=model, kind="chip code", title=model) for model in models
    ]


def _difference(model: str, current: str) -> str:
    (left, _, right), (old_left, _, old_right) = model.partition(" ~ "), current.partition(" ~ ")
    (terms, _, method), old_terms = right.partition(" using "), old_right.partition(" using ")[0]
    if terms != old_terms:
        return model if len(model) < 70 else f"{model[:66]}…"
    return f"{left} using {method}" if method and right != old_right else left if left != old_left else model


def _pairs(options: Options) -> list[Any]:
    if not isinstance(options, Mapping):
        return [(each, each) for each in options]
    return [(key, _pairs(label) if isinstance(label, Mapping) else label) for key, label in options.items()]
