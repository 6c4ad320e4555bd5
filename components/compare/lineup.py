"""Which models are compared, and on what test rows."""

import re
from dataclasses import dataclass
from string import ascii_uppercase

from dash import html

from unbend.analysis.comparing.comparison import Comparison, compare
from unbend.analysis.comparing.entries import Entry
from unbend.analysis.dial import straight_line
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Node
from unbend.analysis.response import unwrap
from unbend.analysis.table import Table
from unbend.components import widgets as w
from unbend.components.compare import parts
from unbend.components.compare.work import attempt
from unbend.scene.scene import Scene

# A sentence that holds more model text than this names its models by their letters alone.
_MOST_TEXT = 60


@dataclass(frozen=True)
class Contender:
    """`place` gives it a letter and a colour. `text` is as it was pinned, if it was."""

    place: int
    text: str
    entry: Entry
    current: bool

    @property
    def letter(self) -> str:
        return ascii_uppercase[self.place % len(ascii_uppercase)]

    @property
    def key(self) -> w.Children:
        return parts.key(self.letter, self.place, self.text)


@dataclass(frozen=True)
class Lineup:
    """`contenders` are in the order of pinning. `test_trouble` says why a test that was asked for was not made."""

    comparison: Comparison
    contenders: list[Contender]
    test_trouble: str = ""

    @property
    def ranked(self) -> list[Contender]:
        return sorted(self.contenders, key=lambda each: (each.entry.rank is None, not each.entry.fit, each.entry.rank))

    def of(self, model: str) -> Contender:
        return next(each for each in self.contenders if each.entry.model == model)

    def keyed(self, sentence: str) -> list[w.Children]:
        """With each model's key where the sentence names it."""
        named = {f"`{each.entry.model}`": each for each in self.contenders}
        pieces = re.split(f"({'|'.join(map(re.escape, sorted(named, key=len, reverse=True)))})", sentence)
        brief = sum(map(len, pieces[1::2])) > _MOST_TEXT

        def said(piece: str) -> list[w.Children]:
            if piece not in named:
                return w.prose(piece)
            return [named[piece].key] if brief else [named[piece].key, " ", html.Code(named[piece].text)]

        return [part for piece in pieces for part in said(piece)]


def lineup(scene: Scene) -> Lineup:
    current = str(scene.fit.spec)
    texts = {_spelt_out(scene, pin): pin for pin in scene.state.pins}
    texts.setdefault(current, current)
    if len(texts) == 1 and scene.baseline:
        texts = {(line := str(straight_line(scene.fit))): line} | texts
    # The first sets the response that all must explain. Otherwise the order stays, so reopening a pin refits nothing.
    models = tuple(sorted(texts, key=lambda model: _outcome(model) != _outcome(current)))
    found, trouble = _compared(scene, models, scene.state["test"]), ""
    if isinstance(found, UnbendError) and scene.state["test"]:
        found, trouble = _compared(scene, models, ""), f"No test was made. {found}"
    if isinstance(found, UnbendError):
        found, trouble = Comparison(tuple(Entry(model, error=str(found)) for model in models)), ""
    entries = dict(zip(models, found.entries, strict=True))
    contenders = [
        Contender(place, text, entries[model], model == current) for place, (model, text) in enumerate(texts.items())
    ]
    return Lineup(found, contenders, trouble)


def _spelt_out(scene: Scene, model: str) -> str:
    try:
        return str(scene.resolved(model))
    except UnbendError:
        return model


def _outcome(model: str) -> Node | None:
    try:
        return unwrap(Spec.parse(model).response)[0]
    except UnbendError:
        return None


def _compared(scene: Scene, models: tuple[str, ...], test: str) -> Comparison | UnbendError:
    state = scene.state
    try:
        holdout = _holdout(scene) if test else None
    except UnbendError as error:
        return error
    return attempt(
        scene,
        ("compare", models, holdout),
        lambda progress: compare(
            scene.table,
            models,
            state["where"],
            exclude=state.out,
            holdout=holdout,
            lenient=True,
            progress=progress,
            memo=scene.memo,
        ),
        lambda made: (entry.fit for entry in made.entries),
    )


def _holdout(scene: Scene) -> float | Table:
    return scene.state.number("test", 0) or scene.workspace.store.table(scene.state["test"], scene.owner)
