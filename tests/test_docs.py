"""Every `python` block of the manual runs, and so does every `unbend` command in an `sh` block that would end."""

import re
import shlex
from pathlib import Path

import pytest

import unbend
from unbend import cli

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    words = (shlex.split(line, comments=True) for line in lines if line.startswith("unbend "))
    return [each[1:] for each in words if each[1] in cli.COMMANDS and each[1] != "serve"]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python") or commands(page)], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"unbend": unbend}
    # The files that the manual takes its reader to have.
    (tmp_path / "new.csv").write_text("years\n5\n10\n")
    (tmp_path / "cars.csv").write_text("Cars\n\nzip,mpg\n01234,21\n99501,-99\n10001,30\n")
    for block in blocks(page, "python"):
        exec(block, names)
    for words in commands(page):
        assert cli.main(words) == 0, words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
