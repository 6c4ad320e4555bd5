import errno
import io
import shutil

import pandas as pd
import pytest

from unbend.analysis.reading import limits
from unbend.analysis.table import Table
from unbend.server import intake, project, saved
from unbend.server.store import Store

CSV = b"x,y\n1,2.5\n2,4.5\n3,7.5\n"
ROWS = {"x": [1, 2, 3], "y": [2.5, 4.5, 7.5]}


def send(browser, data=CSV, name="a.csv", **options):
    return browser.post("/upload", query_string={"name": name}, data=data, **options)


def test_the_same_file_can_be_sent_twice(browser):
    first, second = (send(browser).json["id"] for _ in range(2))
    assert browser.get("/tables").json == [second, first]
    browser.post(f"/tables/{first}/delete")
    assert browser.get(f"/tables/{second}").json == ROWS


@pytest.mark.parametrize(("data", "name"), [(b"", "empty.csv"), (b"not a zip", "work.unbend")])
def test_a_refused_upload_leaves_the_store_as_it_was(browser, files, data, name):
    kept, before = send(browser).json["id"], files()
    answer = send(browser, data, name)
    assert answer.status_code == 422 and answer.json["error"]
    assert files() == before
    assert browser.get(f"/tables/{kept}").json == ROWS


@pytest.mark.parametrize("ends_quietly", [{}, {"wsgi.input_terminated": True}])
def test_half_a_file_is_not_stored(browser, files, ends_quietly):
    before = files()
    answer = send(browser, environ_overrides={"CONTENT_LENGTH": "1000", **ends_quietly})
    assert "broke off" in answer.json["error"]
    assert files() == before


@pytest.mark.parametrize(
    ("module", "function", "error", "status", "words"),
    [
        (saved, "write_record", OSError(errno.ENOSPC, "No space left on device"), 507, "No space left"),
        (intake, "read", IndexError(), 500, "reader failed"),
    ],
)
def test_a_fault_is_explained_and_leaves_nothing(browser, files, monkeypatch, module, function, error, status, words):
    def fail(*_, **__):
        raise error

    before = files()
    monkeypatch.setattr(module, function, fail)
    answer = send(browser)
    assert answer.status_code == status and words in answer.json["error"]
    assert files() == before


def test_a_file_past_the_limit_is_refused(browser, files, monkeypatch):
    before = files()
    monkeypatch.setattr(limits, "MAX_BYTES", len(CSV) - 1)
    assert send(browser, CSV * 2).status_code == 413
    unannounced = {"wsgi.input_terminated": True, "HTTP_TRANSFER_ENCODING": "chunked"}
    assert "limit" in send(browser, io.BytesIO(CSV * 2), environ_overrides=unannounced).json["error"]
    assert files() == before


@pytest.mark.parametrize("name", ["../../prix été.csv", "C:\\Users\\me\\prix été.csv"])
def test_a_name_is_only_a_label(browser, store, name):
    send(browser, name=name)
    (record,) = store.folder.tables.glob("*/upload.json")
    assert saved.read_record(record)["name"] == "prix été.csv"
    assert record.with_name("original.csv").read_bytes() == CSV


def test_a_restart_keeps_the_tables_and_their_owner(browser, store, make_app):
    answer = send(browser)
    again = make_app(Store(store.folder.path)).test_client(use_cookies=False)
    cookie = {"Cookie": answer.headers["Set-Cookie"].partition(";")[0]}
    assert again.get("/tables", headers=cookie).json == [answer.json["id"]]
    assert again.get(f"/tables/{answer.json['id']}", headers=cookie).json == ROWS


def test_a_second_browser_reads_an_upload_only_while_it_is_shared(app, browser):
    other, table = app.test_client(), f"/tables/{send(browser).json['id']}"
    assert browser.get(table).json == ROWS
    # The same answer as for an id that does not exist.
    assert other.get(table).json == other.get("/tables/" + "0" * 36).json
    assert other.post(f"{table}/share").status_code == other.get(table).status_code == 404

    browser.post(f"{table}/share")
    assert other.get(table).json == ROWS
    assert other.get("/tables").json == []
    for action in ("delete", "unshare"):
        assert "Only the browser" in other.post(f"{table}/{action}").json["error"]

    browser.post(f"{table}/unshare")
    assert other.get(table).status_code == 404
    assert browser.get(table).json == ROWS


def test_the_cookie_is_signed_and_hidden_from_scripts(app, browser):
    cookie, _, attributes = browser.get("/").headers["Set-Cookie"].partition(";")
    assert "HttpOnly" in attributes and "SameSite=Lax" in attributes and "Secure" not in attributes
    table, other = f"/tables/{send(browser).json['id']}", app.test_client(use_cookies=False)
    assert other.get(table, headers={"Cookie": cookie}).status_code == 200
    assert other.get(table, headers={"Cookie": cookie.rpartition(".")[0] + ".wrong"}).status_code == 404
    assert "Secure" in other.get("https://localhost/").headers["Set-Cookie"]


def test_two_stores_on_one_host_do_not_share_a_cookie(browser, make_app):
    clients = (browser, make_app(Store()).test_client())
    assert len({client.get("/").headers["Set-Cookie"].partition("=")[0] for client in clients}) == 2


def test_a_full_store_refuses_and_deletes_nothing(browser, store, files):
    kept, before = send(browser).json["id"], files()
    used = sum(path.stat().st_size for path in store.folder.tables.rglob("*") if path.is_file())
    # No room for the file, and then room for the file but not for its table.
    for spare in (0, 2 * len(CSV)):
        store.folder.quota = used + spare
        assert "quota" in send(browser).json["error"]
        assert files() == before
    assert browser.get(f"/tables/{kept}").json == ROWS
    browser.post(f"/tables/{kept}/delete")
    assert send(browser).status_code == 200


def test_a_project_file_is_uploaded_like_any_other(browser):
    held_out, view = {"x": [4], "y": [9.5]}, {"model": "log(y) ~ x", "excluded": [2]}
    packed = project.pack(Table(pd.DataFrame(ROWS)), view, Table(pd.DataFrame(held_out)))
    answer = send(browser, packed, "renamed.zip").json
    assert answer["view"] == view
    assert browser.get(f"/tables/{answer['id']}").json == ROWS
    assert browser.get(f"/tables/{answer['held_out']}").json == held_out


def test_health_follows_the_store_and_answers_to_any_name(browser, store):
    assert browser.get("/health", headers={"Host": "balancer.example"}).json == {"status": "ok"}
    shutil.rmtree(store.folder.path)
    assert browser.get("/health").status_code == 503
