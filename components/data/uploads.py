"""The tables that this browser has sent."""

from datetime import UTC, datetime

from dash import html

from unbend.analysis.words import count
from unbend.components import widgets as w
from unbend.components.data.paging import Page
from unbend.scene.scene import Scene
from unbend.server.upload import Entry, same_upload

# The state key of the upload whose deletion waits for a second click.
DELETING = "deleting"


def uploads(scene: Scene) -> w.Children:
    page = Page.of(scene.state, "uploads_page", 30, len(scene.uploads))
    invitation = [
        w.button("Choose a file", kind="primary", data_upload="uploaded"),
        html.P("or drop one anywhere on the page, or paste cells from a spreadsheet"),
        html.Small("CSV and other text, Excel, ODS, Parquet, SPSS, Stata, SAS, or an Unbend project file"),
    ]
    return [
        html.Div(invitation, className="invitation"),
        html.Div([_line(scene, entry) for entry in scene.uploads[page.part]]) if scene.uploads else None,
        page.turner("uploads"),
        w.note("An upload is kept until you delete it. Only this browser can open it, unless you share it."),
    ]


def _line(scene: Scene, entry: Entry) -> html.Div:
    facts = [count(entry.rows, "row"), count(entry.columns, "column"), _size(entry.size), _age(entry.added)]
    about = html.Div([html.B(entry.name), html.Small(" · ".join(facts))])
    tools: list[w.Children]
    if scene.state[DELETING] == entry.id:
        tools = [
            html.Span("Its links will stop working." if entry.shared else "This cannot be undone."),
            w.button("Delete for good", "delete_upload", value=entry.id, kind="danger"),
            # Where Delete stood, so that a double click deletes nothing.
            w.button("Keep it", "set", DELETING),
        ]
    else:
        is_open = same_upload(entry.id, scene.state["data"])
        tools = [
            html.Span("Shared" if entry.shared else "Private", className="shared" * entry.shared),
            w.button("Stop sharing", "withdraw", value=entry.id) if entry.shared else None,
            w.button("In use" if is_open else "Open", "data", value=entry.id, disabled=is_open),
            w.button("Delete", "set", DELETING, entry.id),
        ]
    return html.Div([about, html.Div(tools, className="row wrap")], className="upload")


def _size(size: int) -> str:
    return f"{size / 2**20:,.1f} MB" if size >= 2**20 else f"{max(size // 2**10, 1):,} KB"


def _age(added: datetime) -> str:
    """Not a clock time: the server does not know the user's time zone."""
    seconds = (datetime.now(UTC) - added).total_seconds()
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"added {count(int(seconds // length), unit)} ago"
    return "added just now"
