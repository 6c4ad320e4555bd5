import io
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from unbend.analysis.errors import UnbendError
from unbend.analysis.table import Choice, Guess, Notice, Table
from unbend.server import saved
from unbend.server.store import Store

AS_TEXT = {"types": {"x": "text"}}


def add(store, owner="ann"):
    return store.add(io.BytesIO(b"x,y\n1,2.5\n2,4.5\n3,7.5\n"), "a.csv", owner)


def test_a_table_comes_back_as_it_was_stored(store, every_type):
    notices = (Notice("Unsure.", "number", (Choice("Comma", {"decimal": ","}),)),)
    guesses = (Guess("decimal", ".", (".", ",")),)
    table = store.table(store.add(Table(every_type, "t", notices, guesses), "mine", "ann"), "ann")
    pd.testing.assert_frame_equal(table.frame, every_type, check_exact=True)
    assert (table.name, table.notices, table.guesses) == ("mine", notices, guesses)


def test_a_file_on_disk_is_copied(store, tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n1,2\n3,4\n")
    id = store.add(path, path.name, "ann")
    path.unlink()
    assert store.table(id, "ann").frame.y.tolist() == [2, 4]


def test_owners_list_and_delete_their_own(store, files):
    his, before = add(store, "bob"), files()
    hers = add(store)
    (entry,) = store.owned("ann")
    assert (entry.id, entry.name, entry.rows, entry.columns) == (hers, "a.csv", 3, 2)
    assert entry.mine and not entry.shared
    with pytest.raises(UnbendError):
        store.delete(his, "ann")
    store.table(hers, "ann")
    store.delete(hers, "ann")
    with pytest.raises(UnbendError, match="not available"):
        store.table(hers, "ann")
    assert store.owned("ann") == [] and files() == before


@pytest.mark.parametrize("id", ["", "salary", "../keys", "0" * 36, "0" * 36 + "\n"])
def test_an_unknown_id_is_not_available(store, id):
    with pytest.raises(UnbendError, match="not available"):
        store.table(id, "ann")


def test_reading_again_gives_a_new_id_and_the_old_one_keeps_its_rows(store):
    first = add(store)
    second = store.reread(first, "ann", AS_TEXT)
    third = store.reread(second, "ann", {"types": {"y": "text"}})
    assert store.table(first, "ann").frame.x.tolist() == [1, 2, 3]
    assert store.table(second, "ann").frame.x.tolist() == ["1", "2", "3"]
    assert store.entry(third, "ann").overrides == {"types": {"x": "text", "y": "text"}}
    assert store.reread(third, "ann", {"types": None}) == first
    assert store.reread(first, "ann", AS_TEXT) == second
    assert [entry.id for entry in store.owned("ann")] == [second]


def test_a_table_without_an_original_can_be_read_again(store):
    id = store.add(Table(pd.DataFrame({"x": [1, 2, 3]})), "a.csv", "ann")
    assert store.table(store.reread(id, "ann", AS_TEXT), "ann").frame.x.tolist() == ["1", "2", "3"]


@pytest.mark.parametrize("overrides", [{"name": "b"}, {"no_such_setting": 1}])
def test_a_failed_reading_changes_nothing(store, files, overrides):
    id, before = add(store), files()
    with pytest.raises(UnbendError):
        store.reread(id, "ann", overrides)
    assert files() == before


def test_sharing_opens_one_reading_and_withdrawing_closes_all(store):
    first = add(store)
    second = store.reread(first, "ann", AS_TEXT)
    store.share(first, "ann")
    assert store.owned("ann")[0].shared and not store.entry(first, "bob").mine
    with pytest.raises(UnbendError, match="not available"):
        store.table(second, "bob")
    with pytest.raises(UnbendError, match="Only the browser"):
        store.reread(first, "bob", AS_TEXT)
    store.unshare(second, "ann")
    with pytest.raises(UnbendError, match="not available"):
        store.table(first, "bob")


@pytest.mark.parametrize("small_cells", [0, 100])
def test_a_table_in_use_is_not_read_from_disk_again(store, monkeypatch, small_cells):
    monkeypatch.setattr(saved, "SMALL_CELLS", small_cells)
    id = add(store)
    first = store.table(id, "ann")
    monkeypatch.delattr(saved, "read_record")
    assert store.table(id, "ann") is first


def test_a_class_that_opens_a_large_table_at_once_gets_one_copy(store, monkeypatch):
    monkeypatch.setattr(saved, "SMALL_CELLS", 0)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(store.table, [add(store)] * 8, ["ann"] * 8))) == 1


def test_only_abandoned_work_is_swept(store):
    id, (dead, live) = add(store), (store.folder.incoming / name for name in ("dead", "live"))
    for work in (dead, live):
        work.mkdir()
        (work / "original").touch()
    for path in (dead, dead / "original", live, *store.folder.tables.rglob("*")):
        os.utime(path, (0, 0))
    assert [entry.id for entry in Store(store.folder.path).owned("ann")] == [id]
    assert list(store.folder.incoming.iterdir()) == [live]


def test_servers_that_start_together_agree_on_the_secret(tmp_path, monkeypatch):
    with ThreadPoolExecutor(8) as pool:
        assert len({store.secret for store in pool.map(Store, [tmp_path / "new"] * 8)}) == 1
    monkeypatch.setenv("UNBEND_SECRET", "given")
    assert Store(tmp_path / "new").secret == "given"


def test_a_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UnbendError, match="UNBEND_STORE"):
        Store(tmp_path / "file" / "store")


@pytest.fixture
def version_1(store):
    """The id of an upload as version 1 stored it. Later releases must open it: never write it again."""
    shutil.copytree(Path(__file__).with_name("version_1") / "tables", store.folder.tables, dirs_exist_ok=True)
    (shared,) = store.folder.tables.glob("*/*/shared")
    return shared.parent.parent.name + shared.parent.name


def test_an_upload_of_version_1_opens(store, version_1):
    assert [(entry.id, entry.name, entry.shared) for entry in store.owned("ann")] == [(version_1, "doses.csv", True)]
    table = store.table(version_1, "bob")
    assert table.frame.to_dict("list") == {"x": [1, 2, 3], "dose": [1.25, 2.5, 3.75], "site": ["a", "b", "é"]}
    assert table.notices[0].choices == (Choice("Thousands", {"decimal": "."}),)
    assert table.guesses == (Guess("decimal", ",", (".", ","), ("point", "comma")),)
    again = store.table(store.reread(version_1, "ann", AS_TEXT), "ann").frame
    assert (again.x.tolist(), again.dose.tolist()) == (["1", "2", "3"], [1.25, 2.5, 3.75])


@pytest.mark.parametrize("record", ["upload.json", "reading.json"])
def test_an_upload_of_a_newer_version_is_refused_and_kept(store, version_1, record):
    (path,) = store.folder.tables.rglob(record)
    path.write_text(json.dumps({"version": saved.VERSION + 1}))
    with pytest.raises(UnbendError, match="newer version"):
        store.table(version_1, "ann")
    assert store.owned("ann") == [] and path.exists()
