"""The bar across the top: the table, the tabs, and what can be done with the work as a whole."""

from collections.abc import Mapping

from dash import html

from unbend.analysis.examples import EXAMPLES
from unbend.components import widgets as w
from unbend.scene.scene import Scene
from unbend.scene.simulated import SIMULATED
from unbend.scene.workspace import OPENED
from unbend.server.upload import same_upload


def header(scene: Scene, tabs: Mapping[str, str], tab: str) -> w.Children:
    pins = len(scene.state.pins)
    titles = {key: f"{title} ({pins})" if key == "compare" and pins else title for key, title in tabs.items()}
    large = bool(scene.state["projector"])
    return [
        html.H1("Unbend"),
        html.Div(
            [
                w.select("Table", _tables(scene), scene.state["data"], "data"),
                w.button("Upload", title="Or drop a file on the page, or paste cells", data_upload="uploaded"),
            ],
            className="source",
        ),
        html.Nav(w.segments("Tabs", titles, tab, "set", "tab", kind="tabs")),
        html.Div(
            [
                w.button("Share", "set", "dialog", "share", kind="quiet"),
                w.button("Export", "set", "dialog", "export", kind="quiet"),
                w.button(
                    "",
                    "set",
                    "projector",
                    "" if large else "1",
                    kind="icon projector",
                    title="Projector mode",
                    aria_pressed=str(large).lower(),
                ),
                w.button("", kind="icon theme", title="Light or dark", data_local="theme"),
            ],
            className="tools",
        ),
    ]


def _tables(scene: Scene) -> dict[str, dict[str, str]]:
    workspace, key = scene.workspace, scene.state["data"]
    own = {OPENED: workspace.opened.name} if workspace.opened else {}
    # Listing reads every upload's record, so it is kept until the store gains or loses one.
    listed = (scene.owner, key, workspace.store.folder.tables.stat().st_mtime_ns)
    uploads = workspace.cache.get(listed, lambda: scene.uploads)
    own |= {key if same_upload(entry.id, key) else entry.id: entry.name for entry in uploads}
    own |= {} if key in (*EXAMPLES, *own, SIMULATED) else {key: scene.table.name}
    groups = {"Your tables": own, "Examples": {name: example.title for name, example in EXAMPLES.items()}}
    groups["Make your own"] = {SIMULATED: "Simulator"}
    return {title: group for title, group in groups.items() if group}
