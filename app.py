"""Builds the Dash app. `python app.py` runs it."""

from collections.abc import Iterable
from pathlib import Path

from dash import Dash

from unbend.callbacks import dispatch, routes
from unbend.components import page
from unbend.scene.workspace import Workspace
from unbend.server.jobs import attach_jobs
from unbend.server.routes import attach

ASSETS = Path(__file__).parent / "assets"


def create_app(workspace: Workspace, hosts: Iterable[str] = ()) -> Dash:
    """`hosts` are the names to answer to besides this machine's own."""
    app = Dash(
        "unbend",
        title="Unbend",
        update_title=None,
        assets_folder=str(ASSETS),
        # main.mjs imports the other modules.
        assets_ignore=r"^(?!main\.).*\.mjs$",
        index_string=(ASSETS / "index.html").read_text("utf-8"),
        meta_tags=[{"name": "viewport", "content": "width=device-width, initial-scale=1"}],
        prevent_initial_callbacks=True,
        # Tabs make their components as they open.
        suppress_callback_exceptions=True,
        add_log_handler=False,
    )
    app.layout = page.layout()
    dispatch.register(app, workspace)
    routes.register(app.server, workspace)
    attach_jobs(app.server, workspace.store.folder)
    attach(app.server, workspace.store, hosts, app.csp_hashes())
    return app


if __name__ == "__main__":
    from unbend.cli import main

    raise SystemExit(main())
