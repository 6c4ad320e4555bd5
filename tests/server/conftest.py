import pandas as pd
import pytest
from flask import Flask

from unbend.analysis.errors import UnbendError
from unbend.server.owner import owner
from unbend.server.routes import attach
from unbend.server.store import Store


@pytest.fixture(autouse=True)
def _no_real_store(monkeypatch, tmp_path):
    monkeypatch.setenv("UNBEND_STORE", str(tmp_path / "default"))
    monkeypatch.delenv("UNBEND_SECRET", raising=False)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def files(store):
    """Everything that is in the store just now."""
    return lambda: sorted(store.folder.path.rglob("*"))


def bare_app(store, **options):
    """Stands in for the dashboard."""
    app = Flask(__name__)
    attach(app, store, **options)
    app.register_error_handler(UnbendError, lambda error: ({"error": str(error)}, 404))

    @app.get("/")
    def page():
        return "<p>Unbend</p>"

    @app.get("/tables")
    def owned():
        return [entry.id for entry in store.owned(owner())]

    @app.get("/tables/<id>")
    def rows(id):
        return store.table(id, owner()).frame.to_dict("list")

    @app.post("/tables/<id>/<any(share, unshare, delete):action>")
    def change(id, action):
        getattr(store, action)(id, owner())
        return {}

    return app


@pytest.fixture
def make_app():
    return bare_app


@pytest.fixture
def app(store):
    return bare_app(store)


@pytest.fixture
def browser(app):
    return app.test_client()


@pytest.fixture
def every_type():
    return pd.DataFrame(
        {
            "count": [1, 2, 2**60 + 1],
            "number": [4.4e-11, None, 0.1 + 0.2],
            "text é": ["NA", None, "None"],
            "grade": pd.Categorical(["high", None, "low"], ["low", "unused", "high"], ordered=True),
            "day": pd.to_datetime(["2024-03-04", None, "1899-12-31"]),
        }
    )
