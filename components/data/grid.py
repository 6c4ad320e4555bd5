"""The rows. Only one page of rows and columns is sent, so a table's size does not matter."""

import pandas as pd
from dash import html

from unbend.analysis.arrays import Index
from unbend.analysis.reading.frames import type_of
from unbend.analysis.views.ordering import ordering
from unbend.components import widgets as w
from unbend.components.data.paging import Page
from unbend.scene.scene import Scene

ROWS, COLUMNS = 20, 12
_LONGEST = 300


def grid(scene: Scene) -> w.Children:
    frame, state, order = scene.table.frame, scene.state, order_of(scene)
    down = Page.of(state, "rows_page", ROWS, len(frame))
    across = Page.of(state, "grid_page", COLUMNS, len(frame.columns))
    shown = frame.iloc[:, across.part].iloc[down.part if order is None else order[down.part]]
    tools: list[w.Children] = []
    if turner := down.turner("rows"):
        tools += [turner, w.field("Go to row", "", "go_to_row", placeholder="Go to row…")]
    if turner := across.turner("columns"):
        tools += [html.Span(className="spring"), w.menu("Go to column…", scene.columns.keys(), "go_to_column"), turner]
    return [
        html.Div(tools, className="bar") if tools else None,
        _framed([_heading(scene, name) for name in shown], [_row(scene, *each) for each in _numbered(shown)]),
        w.note("Click a column's name to sort by it. The button at the end of a row leaves it out of the fit."),
    ]


def preview(scene: Scene) -> html.Div:
    """The first rows, with nothing to click."""
    shown = scene.table.frame.iloc[:6, :COLUMNS]
    head = [html.Th(name, className=type_of(dtype)) for name, dtype in shown.dtypes.items()]
    return _framed(head, [html.Tr([html.Th(number), *cells, html.Td()]) for number, cells in _numbered(shown)])


def order_of(scene: Scene) -> Index | None:
    """The places of the rows as they are sorted, if they are."""
    table, name, descending = scene.table, scene.state["sort"], bool(scene.state["descending"])
    if name not in scene.columns:
        return None
    key = (table, "ordering", name, descending)
    return scene.workspace.cache.get(key, lambda: ordering(table.frame[name], descending), lambda made: made.nbytes)


def _framed(head: list[html.Th], body: list[html.Tr]) -> html.Div:
    parts = [html.Thead(html.Tr([html.Th("Row"), *head, html.Td()])), html.Tbody(body)]
    return html.Div(html.Table(parts, className="grid"), className="scroller")


def _numbered(shown: pd.DataFrame) -> list[tuple[int, list[html.Td]]]:
    columns = [_cells(shown[name]) for name in shown]
    return [(place + 1, cells) for place, *cells in zip(shown.index, *columns, strict=True)]


def _heading(scene: Scene, name: str) -> html.Th:
    way = ("descending" if scene.state["descending"] else "ascending") if scene.state["sort"] == name else None
    kind = type_of(scene.table.frame[name].dtype) + " found" * (scene.state["found_column"] == name)
    button = w.button(name, "sort_rows", name, title=f"Sort by {name}")
    return html.Th(button, className=kind, **w.attributes(aria_sort=way))


def _row(scene: Scene, number: int, cells: list[html.Td]) -> html.Tr:
    out = number in scene.state.out
    label, action = ("Put back", "put_back") if out else ("Leave out", "leave_out")
    button = w.button(label, action, value=number, kind="chip", aria_label=f"{label} row {number}")
    kind = "out" * out + " found" * (scene.state["found_row"] == str(number))
    return html.Tr([html.Th(f"{number:,}"), *cells, html.Td(button)], className=kind)


def _cells(column: pd.Series) -> list[html.Td]:
    kind = type_of(column.dtype)
    texts = {"number": _numbers, "date": _dates, "text": _texts}[kind](column.dropna())
    by_place = dict(zip(column.dropna().index, texts, strict=True))
    return [
        html.Td(text, className=kind, **w.attributes(title=text if len(text) > 24 else None))
        if (text := by_place.get(place)) is not None
        else html.Td("gap", className=f"{kind} gap")
        for place in column.index
    ]


def _numbers(values: pd.Series) -> list[str]:
    """With the decimal points in line, and no thousands marks: a number may be a year or a code."""
    # Recorded values are shown whole. Those that fill a float's digits were computed, and are rounded.
    digits = 13 if all(float(f"{value:.13g}") == value for value in values) else 7
    texts = [str(int(value)) if value % 1 == 0 and abs(value) < 1e19 else f"{value:.{digits}g}" for value in values]
    places = max((len(text.partition(".")[2]) for text in texts), default=0)
    if not places or any("e" in text for text in texts) or values.abs().max() >= 10.0 ** (15 - places):
        return texts
    return [f"{value:.{places}f}" for value in values]


def _dates(values: pd.Series) -> list[str]:
    return values.astype(str).tolist()


def _texts(values: pd.Series) -> list[str]:
    return [text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…" for text in map(str, values)]
