"""Lessons, read from TOML files: the built-in ones, and those in an instructor's folder."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from unbend.analysis.errors import UnbendError, near_miss
from unbend.analysis.examples import EXAMPLES
from unbend.scene.simulated import SIMULATED
from unbend.scene.state import State

FORMAT = 1
BUILT_IN = Path(__file__).parent.parent / "lessons"
# Starts the key of a lesson or a table from the instructor's folder, so that neither can hide a built-in one.
OWN = "own:"
LESSON, STEP, ANSWER = "lesson", "step", "answer"

_LESSON = {"format": int, "title": str, "summary": str, "state": dict, "step": list}
_STEP = {"title": str, "text": str, "question": str, "answer": str, "show": str, "state": dict}
_KINDS = {int: "a whole number", str: "text in quotes", dict: "a table of keys", list: "a list of [[step]] tables"}


@dataclass(frozen=True)
class Step:
    """`state` is whole: it holds the lesson's own keys too, and says which lesson and step it is.

    `show` is how the heading of a panel or a card begins, if the text is about one.
    """

    state: State
    text: str
    title: str = ""
    question: str = ""
    answer: str = ""
    show: str = ""


@dataclass(frozen=True)
class Lesson:
    """A file that cannot be read has a `fault` and no steps."""

    key: str
    path: Path
    title: str = ""
    summary: str = ""
    steps: tuple[Step, ...] = ()
    fault: str = ""

    def place(self, state: State) -> int:
        """The number of the open step, from 1."""
        return int(state.number(STEP, 1, 1, len(self.steps)))


def built_in() -> list[Lesson]:
    return _in_folder(BUILT_IN, "")


def own(folder: Path | None) -> list[Lesson]:
    return _in_folder(folder, OWN) if folder else []


def find(folder: Path | None, key: str) -> Lesson | None:
    lessons = own(folder) if key.startswith(OWN) else built_in() if key else []
    return next((lesson for lesson in lessons if lesson.key == key and lesson.steps), None)


def table_file(folder: Path | None, key: str) -> Path | None:
    """Only a file that a lesson names: the folder may also hold the marks."""
    if not (folder and key.startswith(OWN)):
        return None
    named = any(step.state["data"] == key for lesson in own(folder) for step in lesson.steps)
    return folder / key.removeprefix(OWN) if named else None


def _in_folder(folder: Path, prefix: str) -> list[Lesson]:
    paths = [path for path in sorted(folder.glob("*.toml")) if not path.name.startswith(".")]
    return [_load(path, prefix + path.stem) for path in paths]


def _load(path: Path, key: str) -> Lesson:
    """Read at each request, so that an instructor sees an edit without a restart."""
    try:
        lesson = _parse(path.read_text("utf-8-sig"), path, key)
        for data in {step.state["data"] for step in lesson.steps}:
            _check_table(data, path.parent)
    except UnicodeDecodeError:
        return Lesson(key, path, fault="Save it as UTF-8 text.")
    except OSError as error:
        return Lesson(key, path, fault=f"It cannot be opened: {error.strerror}.")
    except tomllib.TOMLDecodeError as error:
        return Lesson(key, path, fault=f"It is not valid TOML: {error}.")
    except UnbendError as error:
        return Lesson(key, path, fault=str(error))
    return lesson


@lru_cache(maxsize=256)
def _parse(text: str, path: Path, key: str) -> Lesson:
    entry = tomllib.loads(text)
    if isinstance(entry.get("format"), int) and entry["format"] > FORMAT:
        raise UnbendError(f"It is in format {entry['format']}, and this Unbend reads format {FORMAT}. Upgrade Unbend.")
    _check(entry, _LESSON, ("format", "title", "step"), "The lesson")
    steps = [_step(each, entry.get("state", {}), key, place) for place, each in enumerate(entry["step"], 1)]
    return Lesson(key, path, entry["title"], entry.get("summary", ""), tuple(steps))


def _step(entry: Any, common: Mapping[str, Any], key: str, place: int) -> Step:
    if not isinstance(entry, dict):
        raise UnbendError(f"Step {place} must be a [[step]] table.")
    _check(entry, _STEP, ("text", "question") if "answer" in entry else ("text",), f"Step {place}")
    try:
        state = State().changed(**{**common, **entry.get("state", {}), LESSON: key, STEP: place, ANSWER: ""})
    except TypeError:
        raise UnbendError(f"Step {place} has a state that cannot be stored. Put dates in quotes.") from None
    if not (data := state["data"]):
        raise UnbendError(f'Step {place} has no table. Give its state one, as in `data = "salary"`.')
    if data not in (*EXAMPLES, SIMULATED):
        state = state.changed(data=OWN + data)
    return Step(**{**entry, "state": state})


def _check(entry: Mapping[str, Any], kinds: Mapping[str, type], required: tuple[str, ...], subject: str) -> None:
    for name, value in entry.items():
        if name not in kinds:
            guess = near_miss(name, kinds)
            advice = f"Did you mean `{guess}`?" if guess else f"To set the dashboard, write `state.{name}`."
            raise UnbendError(f"{subject} has the unknown key `{name}`. {advice}")
        if not isinstance(value, kinds[name]):
            raise UnbendError(f"{subject} has a `{name}` that is not {_KINDS[kinds[name]]}.")
    if lacking := [name for name in required if not entry.get(name)]:
        raise UnbendError(f"{subject} has no `{lacking[0]}`.")


def _check_table(data: str, folder: Path) -> None:
    name = data.removeprefix(OWN)
    if data != name and not (Path(name).name == name and (folder / name).is_file()):
        raise UnbendError(f"The table `{name}` is neither an example nor a file in the lesson's own folder.")
