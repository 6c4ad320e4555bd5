"""The shape of the project: which way imports run, and what a wheel holds."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["analysis", "server", "scene", "components", "callbacks"]


def imports(layer):
    for path in (ROOT / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    allowed = tuple(f"unbend.{each}" for each in LAYERS[: LAYERS.index(layer) + 1])
    assert [name for name in imports(layer) if name.startswith("unbend") and not name.startswith(allowed)] == []


def test_the_analysis_draws_nothing():
    assert {name.split(".")[0] for name in imports("analysis")} & {"dash", "flask", "plotly", "matplotlib"} == set()


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = (path.parent.relative_to(ROOT) for top in [*LAYERS, "commands"] for path in (ROOT / top).rglob("*.py"))
    assert set(listed) == {"unbend", *(".".join(["unbend", *folder.parts]) for folder in found)}


def test_importing_the_package_loads_no_statistics():
    code = "import sys, unbend; sys.exit(bool({'numpy', 'pandas', 'dash'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-P", "-c", code]).returncode == 0
