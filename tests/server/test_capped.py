import io

import psutil
import pytest

from unbend.analysis.errors import UnbendError
from unbend.server import capped, intake

FOR_EVER = "import threading; threading.Event().wait()"


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(code):
        (tmp_path / "job.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        capped.run("job")

    before = set(psutil.Process().children())
    yield run
    assert set(psutil.Process().children()) <= before


def test_a_slow_reader_is_stopped(run, monkeypatch):
    monkeypatch.setattr(capped, "MAX_SECONDS", 0.1)
    with pytest.raises(UnbendError, match="seconds"):
        run(FOR_EVER)


def test_a_greedy_reader_is_stopped(run, monkeypatch):
    monkeypatch.setattr(capped, "MAX_MEMORY", 50 * 2**20)
    with pytest.raises(UnbendError, match="memory"):
        run(f"held = b'x' * 60 * 2**20; {FOR_EVER}")


def test_a_reader_that_dies_is_explained(run):
    with pytest.raises(UnbendError, match="reader failed"):
        run("import os; os._exit(1)")


def test_a_long_file_is_read_under_the_cap(store, files, monkeypatch):
    data = b"x,y\n" + b"1,2\n" * intake.SMALL_LINES
    assert store.entry(store.add(io.BytesIO(data), "a.csv", "ann"), "ann").rows == intake.SMALL_LINES
    before = files()
    monkeypatch.setattr(capped, "MAX_MEMORY", 1)
    with pytest.raises(UnbendError, match="memory"):
        store.add(io.BytesIO(data), "a.csv", "ann")
    assert files() == before


def test_a_refusal_under_the_cap_keeps_its_words(store):
    with pytest.raises(UnbendError, match="project file is damaged"):
        store.add(io.BytesIO(b"PK\0\0"), "a.unbend", "ann")
