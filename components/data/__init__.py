"""The Data tab. It needs no fit, since a table may have no model that works."""

from dash import html

from unbend.analysis.words import count
from unbend.components import widgets as w
from unbend.components.data import columns, grid, notices, reading, relations, uploads
from unbend.scene.scene import Scene

VIEWS = {
    "rows": ("Rows", grid.grid),
    "columns": ("Columns", columns.columns),
    "relations": ("Relations", relations.related),
    "reading": ("How it was read", reading.reading),
    "uploads": ("Your uploads", uploads.uploads),
}


def tab(scene: Scene) -> w.Children:
    view, (height, width), out = scene.state.choice("view", VIEWS), scene.table.frame.shape, len(scene.state.out)
    size = f"{count(height, 'row')}, {count(width, 'column')}" + f", {count(out, 'row')} left out" * bool(out)
    heading = [
        html.H2([scene.table.name, html.Small(size)]),
        w.note("To open your own table, drop a file on the page or paste cells."),
    ]
    titles = {key: title for key, (title, _) in VIEWS.items()}
    views = [
        w.segments("Views of the data", titles, view, "set", "view", kind="tabs"),
        html.Div(VIEWS[view][1](scene), className="view", key=view),
    ]
    return html.Div(
        [html.Header(heading), notices.notices(scene), html.Section(views, className="card")], className="data"
    )
