import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import limits
from unbend.analysis.table import Notice, Table
from unbend.server import project

# As version 1 saved it. Later releases must open it: never write it again.
VERSION_1 = Path(__file__).with_name("version_1") / "doses.unbend"
VIEW = {"model": "log(dose) ~ x", "excluded": [2]}


@pytest.fixture
def unpack(tmp_path):
    def unpack(data):
        (tmp_path / "p.unbend").write_bytes(data)
        return project.unpack(tmp_path / "p.unbend")

    return unpack


def altered(members):
    """The saved project with some members replaced, or left out where they are None."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            if (content := members.get(name, old.read(name))) is not None:
                new.writestr(name, content)
    return buffer.getvalue()


def test_a_project_comes_back_as_it_was_saved(unpack, every_type):
    table = Table(every_type, "été", (Notice("One odd cell.", "number"), Notice("A title was skipped.")))
    opened = unpack(project.pack(table, VIEW))
    pd.testing.assert_frame_equal(opened.table.frame, every_type, check_exact=True)
    assert (opened.table.name, opened.table.notices) == (table.name, table.notices)
    assert (opened.view, opened.held_out) == (VIEW, None)


def test_a_project_of_version_1_opens():
    assert project.is_project(VERSION_1)
    opened = project.unpack(VERSION_1)
    assert opened.table.frame.to_dict("list") == {"x": [1, 2, 3], "dose": [1.25, 2.5, 3.75], "site": ["a", "b", "é"]}
    assert (opened.table.name, opened.table.notices[0].column, opened.view) == ("doses", "dose", VIEW)
    assert opened.held_out.frame.x.tolist() == [1]


def test_a_project_of_a_newer_version_asks_for_an_upgrade(unpack):
    with pytest.raises(UnbendError, match="Upgrade"):
        unpack(altered({project.MANIFEST: json.dumps({"version": project.VERSION + 1})}))


@pytest.mark.parametrize(
    ("member", "content"),
    [
        *((project.MANIFEST, text) for text in (None, "{", "[]", '{"version": "1"}', '{"version": 1}')),
        ("table.parquet", None),
        ("held_out.parquet", "x,y"),
        pytest.param("table.parquet", pd.DataFrame({"x": [[1], [2]]}).to_parquet(), id="lists"),
        pytest.param("table.parquet", pd.DataFrame({"x": []}).to_parquet(), id="no rows"),
    ],
)
def test_a_damaged_project_says_so(unpack, member, content):
    with pytest.raises(UnbendError, match="damaged"):
        unpack(altered({member: content}))


def test_a_cut_or_changed_file_is_refused_or_else_unharmed(unpack):
    data, rows = VERSION_1.read_bytes(), project.unpack(VERSION_1).table.frame
    for at in range(0, len(data), 23):
        with pytest.raises(UnbendError):
            unpack(data[:at])
        with suppress(UnbendError):
            assert unpack(data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]).table.frame.equals(rows)


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_ROWS", "MAX_COLUMNS"])
def test_a_project_is_held_to_the_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(UnbendError, match="the limit is"):
        project.unpack(VERSION_1)
