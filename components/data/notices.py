"""What the reader has to say, with a button for each way to settle it."""

from dash import html

from unbend.analysis.table import Notice
from unbend.analysis.words import count
from unbend.components import widgets as w
from unbend.components.data.paging import Page
from unbend.components.data.source import why_fixed
from unbend.scene.scene import Scene

FEW, MANY = 3, 30


def notices(scene: Scene) -> w.Children:
    """A column that can be read in two ways comes first, and then whatever else asks for a decision."""
    found = sorted(scene.table.notices, key=_urgency)
    if not found:
        return None
    opened, can_settle = bool(scene.state["notices"]), not why_fixed(scene)
    page = Page.of(scene.state, "notices_page", MANY, len(found))
    lines = [_line(notice, can_settle) for notice in found[page.part if opened else slice(FEW)]]
    if len(found) > FEW:
        label = "Show fewer" if opened else f"Show {count(len(found) - FEW, 'more notice')}"
        more = w.button(label, "set", "notices", "" if opened else "1", kind="chip")
        lines.append(html.Div([more, page.turner("notices") if opened else None], className="bar"))
    return html.Div(lines, className="read-notices")


def _urgency(notice: Notice) -> tuple[bool, bool]:
    return not notice.choices, not (notice.column and len(notice.choices) > 1)


def _line(notice: Notice, can_settle: bool) -> w.Children:
    choices = notice.choices if can_settle else ()
    buttons = [w.button(choice.label, "reread", value=w.json(choice.overrides), kind="chip") for choice in choices]
    return w.note(notice.message, *buttons, kind="notice" if notice.choices else "notice told")
