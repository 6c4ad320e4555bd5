"""The page: a fixed frame of regions, and what each holds for a given scene."""

from collections.abc import Callable

from dash import dcc, html

from unbend.analysis.reading.limits import MAX_BYTES
from unbend.components import compare, data, details, export, lessons, predict, share, simulator, suggest
from unbend.components import widgets as w
from unbend.components.controls.method import method
from unbend.components.controls.predictors import predictors
from unbend.components.controls.response import response
from unbend.components.controls.rows import rows
from unbend.components.explore import notices, panels, verdict
from unbend.components.explore.model_bar import model_bar
from unbend.components.header import header
from unbend.scene.scene import Scene

Render = Callable[[Scene], w.Children]

EVENT, REPLY, MESSAGE = "event", "reply", "message"
EXPLORE = "explore"
TABS: dict[str, tuple[str, Render]] = {
    "compare": ("Compare", compare.tab),
    "predict": ("Predict", predict.tab),
    "data": ("Data", data.tab),
    "lessons": ("Lessons", lessons.tab),
}
DIALOGS: dict[str, tuple[str, Render]] = {
    "suggest": ("Suggested models", suggest.dialog),
    "share": ("Share", share.dialog),
    "export": ("Export", export.dialog),
}
_SIDE: dict[str, Render] = {
    "hint": verdict.hint,
    "simulator": simulator.controls,
    "response": response,
    "predictors": predictors,
    "method": method,
    "rows": rows,
}
_ABOVE: dict[str, Render] = {"model-bar": model_bar, "verdict": verdict.verdict, "notices": notices.notices}


def layout() -> html.Div:
    def region(name: str, tag: type = html.Div, **more: object) -> html.Div:
        return tag(id=name, disable_n_clicks=True, **more)

    grid = html.Div(
        [region(f"panel-{name}", html.Section, className="panel") for name in panels.FIGURES], className="panels"
    )
    stage = html.Div([*map(region, _ABOVE), grid], className="stage")
    explore = [html.Aside([*map(region, _SIDE)], className="side"), stage, region("details", className="settled")]
    dismiss = w.button("", kind="icon close", title="Dismiss", data_local="dismiss")
    selection = [
        w.live("selection", ""),
        w.button("Leave out", kind="primary", data_local="leave_out"),
        w.button("Put back", kind="primary", data_local="put_back"),
        w.button("Zoom", data_local="zoom"),
        w.button("Clear", data_local="clear"),
    ]
    working = [w.live("working", ""), html.Progress(), w.button("Cancel", data_local="cancel")]
    floating = [
        region(
            "trouble",
            children=[html.Div([region(MESSAGE), w.live("trouble", "")]), dismiss],
            role="alert",
            className="toast",
        ),
        region("working", children=working, role="status", className="toast"),
        region("selection", children=selection, className="toast"),
        region("tooltip"),
        region("dialog", html.Dialog),
    ]
    main = html.Main([html.Div(explore, className="explore"), region("tab")])
    stores = [dcc.Store(name) for name in (EVENT, REPLY)]
    return region(
        "app",
        children=[region("header", html.Header), region("lesson"), main, *floating, *stores],
        **w.attributes(data_most_bytes=MAX_BYTES),
    )


def tab_of(scene: Scene) -> str:
    return scene.state.choice("tab", [EXPLORE, *TABS])


def regions(scene: Scene) -> dict[str, w.Children]:
    """Only those that show: a hidden tab computes nothing."""
    tab = tab_of(scene)
    titles = {EXPLORE: "Explore"} | {key: title for key, (title, _) in TABS.items()}
    found = {"header": header(scene, titles, tab), "lesson": lessons.banner(scene), "dialog": _dialog(scene)}
    if tab != EXPLORE:
        return found | {"tab": [None if tab == "lessons" else notices.left_out(scene), html.Div(TABS[tab][1](scene))]}
    found |= {f"panel-{name}": panels.panel(scene, name) for name in panels.visible(scene)}
    return found | {name: render(scene) for name, render in (_ABOVE | _SIDE | {"details": details.details}).items()}


def flags(scene: Scene) -> dict[str, str]:
    """For the style sheet and the scripts."""
    shown = panels.visible(scene)
    large = shown[0] if len(shown) == 1 else ""
    return {
        "tab": tab_of(scene),
        "large": large,
        "projector": scene.state["projector"],
        "table": scene.state["data"],
        "out": scene.state["out"],
    }


def _dialog(scene: Scene) -> w.Children:
    if scene.state["dialog"] not in DIALOGS:
        return None
    title, render = DIALOGS[scene.state["dialog"]]
    return [
        html.Header([html.H2(title), w.button("", "set", "dialog", kind="icon close", title="Close")]),
        html.Div(render(scene)),
    ]
