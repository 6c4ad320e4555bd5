"""What one running dashboard has to offer: the examples, the store of uploads, and the file it was opened on."""

from dataclasses import dataclass, field
from pathlib import Path

from unbend.analysis import examples
from unbend.analysis.first_model import first_model
from unbend.analysis.reading import read
from unbend.analysis.simulation import table_of
from unbend.analysis.table import Table
from unbend.scene.cache import Cache
from unbend.scene.lessons import table_file
from unbend.scene.simulated import truth_of
from unbend.scene.state import State
from unbend.server.store import Store

OPENED = "opened"


@dataclass(frozen=True, eq=False)
class Workspace:
    """`opened` is the table that the command or `explore` was given, and `path` its file, if it has one."""

    store: Store
    opened: Table | None = None
    path: Path | None = None
    model: str | None = None
    lessons: Path | None = None
    cache: Cache = field(default_factory=Cache)
    # Apart from the rest, so that a few large fits cannot push out the rows and designs that they share.
    selections: Cache = field(default_factory=Cache)

    def table(self, state: State, owner: str) -> Table:
        key = state["data"]
        if key in examples.EXAMPLES:
            return examples.load(key)
        if truth := truth_of(state):
            return table_of(truth)
        if key == OPENED and self.opened:
            if self.path and (overrides := state.json("read", {})):
                path = self.path
                return self.cache.get((OPENED, state["read"]), lambda: read(path, **overrides), table_bytes)
            return self.opened
        if file := table_file(self.lessons, key):
            return self.cache.get((file, file.stat().st_mtime_ns), lambda: read(file), table_bytes)
        return self.store.table(key, owner)

    def completed(self, state: State, owner: str) -> State:
        """With a table and a model, if it lacks them."""
        if not state["data"]:
            state = state.changed(data=OPENED if self.opened else next(iter(examples.EXAMPLES)))
            state = state.changed(model=state["model"] or self.model)
        if state["model"]:
            return state
        example = examples.EXAMPLES.get(state["data"])
        return state.changed(model=example.model if example else first_model(self.table(state, owner)))


def table_bytes(table: Table) -> int:
    return 8 * table.frame.size
