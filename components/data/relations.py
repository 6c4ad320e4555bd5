"""The response against each other column, and the pairs plot. Both use the rows that a model would."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from dash import html

from unbend.analysis.errors import UnbendError
from unbend.analysis.first_model import modelling_columns
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Name
from unbend.analysis.reading.frames import type_of
from unbend.analysis.rows import Rows
from unbend.analysis.selection import select
from unbend.analysis.views import sample
from unbend.analysis.views.groups import spread_out
from unbend.analysis.views.relations import Relation, complete, relations
from unbend.analysis.words import count, figure
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.data.paging import Page
from unbend.components.data.pairs import pairs
from unbend.components.explore.labels import column_axis
from unbend.scene.scene import Scene

KINDS = {"lines": "One by one", "pairs": "All pairs"}


def related(scene: Scene) -> w.Children:
    numeric = [name for name, dtype in scene.table.frame.dtypes.items() if type_of(dtype) == "number"]
    if not numeric:
        return w.note(
            "No column holds numbers, so there is nothing to plot. If one should, change its type in Columns."
        )
    rows, response = _rows(scene), _response(scene, numeric)
    found = scene.memo(
        ("relations", response), lambda: relations(rows, response, modelling_columns(scene.table), scene.progress)
    )
    kind = scene.state.choice("relations", KINDS)
    tools = [
        w.segments("Kind of plot", KINDS, kind, "set", "relations"),
        w.labelled("Response", w.select("Response to relate", numeric, response, "relate")),
    ]
    used = f" Using {len(rows):,} of {count(len(scene.table.frame), 'row')}." * (len(rows) < len(scene.table.frame))
    used += " Each plot draws a sample, with the extremes." * (len(rows) > sample.MOST)
    if kind == "pairs":
        strongest = [response, *(name for name, each in found.items() if each.means is None)]
        hint = "The numbers are correlations, from −1 to 1. Drag a box around some points to find them in every plot."
        return [html.Div(tools, className="bar"), w.note(hint + used), *pairs(scene, rows, strongest)]
    page = Page.of(scene.state, "relations_page", 12, len(found))
    hint = "The strongest come first. Click one to open it as a model." if found else "No other column can be fitted."
    tiles = scene.memo(
        ("relation tiles", response, page.number),
        lambda: [_tile(rows, response, name, found[name]) for name in list(found)[page.part]],
    )
    return [
        html.Div([*tools, html.Span(className="spring"), page.turner("predictors")], className="bar"),
        w.note(hint + used),
        html.Div(tiles, className="relations"),
    ]


def _rows(scene: Scene) -> Rows:
    """All of them, if the filter or the left-out rows leave none."""
    with suppress(UnbendError):
        return select(scene.table, (), scene.state["where"], scene.state.out).rows
    return Rows(scene.table.frame)


def _response(scene: Scene, numeric: list[str]) -> str:
    own: list[str] = []
    with suppress(UnbendError):
        own = [name for name in scene.spec.response_columns if name in numeric]
    return scene.state.choice("relate", [*own, *numeric])


def _tile(rows: Rows, response: str, name: str, found: Relation) -> html.Button:
    model = str(Spec(Name(response), Name(name)))
    gaps = count(found.count, "row") if found.count < len(rows) else None
    parts = [
        html.Span([html.B(name), html.Small(gaps), html.Span(f"R² {found.r_squared:.2f}")], className="heading"),
        w.plot(_figure(rows, response, name, found)),
        html.Small(_equation(response, name, found, rows.is_date(name))),
    ]
    return w.button(parts, "open_model", value=model, kind="relation", title=f"Open {model}", aria_label=model)


def _figure(rows: Rows, response: str, name: str, found: Relation) -> fig.Figure:
    if found.count < len(rows):
        rows = rows.take(complete(rows[name], rows[response]))
    x, levels = spread_out(rows, name) if found.means is not None else (rows[name], [])
    shown = sample.shown(len(x), [x, rows[response]])
    x, y = x[shown], rows[response][shown]
    if found.means is None:
        along = np.array([x.min(), x.max()])
        fitted = found.intercept + found.slope * along
    else:
        along = (np.arange(len(levels))[:, None] + [-0.4, 0.4, np.nan]).ravel()
        fitted = np.repeat(found.means, 3)
    across = replace(column_axis(rows, name, levels, x), label="")
    layers = [fig.points(x, y), fig.line(along, fitted)]
    return fig.Figure(f"{response} against {name}", across, fig.axis("", y, also=[fitted]), layers)


def _equation(response: str, name: str, found: Relation, is_date: bool) -> str:
    if found.means is not None:
        return f"The mean of {response} at each of {len(found.means)} levels"
    slope = f"{'−' if found.slope < 0 else '+'} {figure(abs(found.slope), 6)}"
    return f"{response} = {figure(found.intercept, 6)} {slope} × {'days since 1970' if is_date else name}"
