"""Opens the dashboard, for the command and for `unbend.explore`."""

import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from unbend.analysis.errors import UnbendError
from unbend.server import run


@dataclass(frozen=True)
class Dashboard:
    """A dashboard that runs in the background. A notebook shows it in a frame."""

    url: str

    def _repr_html_(self) -> str:
        # Notebooks run on localhost, and a frame from 127.0.0.1 would count as another site and get no cookie.
        url = escape(self.url.replace("127.0.0.1", "localhost"))
        frame = f'<iframe src="{url}" style="width:100%;height:820px;border:0"></iframe>'
        return f'<a href="{url}" target="_blank">{url}</a>{frame}'


def explore(
    data: Any = None,
    model: str | None = None,
    *,
    port: int | None = None,
    browser: bool = True,
    lessons: str | Path | None = None,
) -> Dashboard:
    """Open the dashboard on `data` or an example. In a notebook it returns at once; elsewhere it runs until Ctrl-C."""
    listener = run.listen(port)
    in_notebook = "ipykernel" in sys.modules
    try:
        app = build(data, model, lessons=lessons, wait=False)
    except BaseException:
        listener.close()
        raise
    dashboard = Dashboard(run.url(listener))
    if not in_notebook:
        print(f"Unbend is running at {dashboard.url} (press Ctrl-C to stop)", flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=[dashboard.url], daemon=True).start()
    run.serve(app, listener, background=in_notebook)
    return dashboard


def build(
    data: Any = None,
    model: str | None = None,
    *,
    lessons: str | Path | None = None,
    hosts: Iterable[str] = (),
    wait: bool = True,
    **store: Any,
) -> Any:
    """The WSGI app. `store` holds the options of `Store`.

    Without `wait`, the first picture is made while the browser loads the page. A server that forks must wait.
    """
    run.share_one_heap()
    from flask import request

    from unbend.analysis.reading import read
    from unbend.app import create_app
    from unbend.scene.workspace import Workspace
    from unbend.server.store import Store

    path = Path(data) if isinstance(data, str | Path) else None
    table = None if data is None else read(data)
    workspace = Workspace(Store(**store), table, path, model, Path(lessons) if lessons else None)
    app = create_app(workspace, hosts).server
    warming = threading.Thread(target=_warm, args=[workspace], daemon=True)
    warming.start()
    app.before_request(lambda: warming.join() if request.method == "POST" else None)
    if wait:
        warming.join()
    return app


def _warm(workspace: Any) -> None:
    """Makes the first picture, so that its imports and its fit are done before anyone asks."""
    from unbend.components import page
    from unbend.scene.scene import Scene
    from unbend.scene.state import State

    with suppress(UnbendError):
        page.regions(Scene(State(), workspace, "").at(State()))
