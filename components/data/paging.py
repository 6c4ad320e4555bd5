"""A long list, a page at a time. The state keeps the page's number."""

from dataclasses import dataclass
from typing import Self

from dash import html

from unbend.components import widgets as w
from unbend.scene.state import State


@dataclass(frozen=True)
class Page:
    """Page `number`, from 1, of `total` things. `key` is its key in the state."""

    key: str
    number: int
    size: int
    total: int

    @classmethod
    def of(cls, state: State, key: str, size: int, total: int) -> Self:
        return cls(key, int(state.number(key, 1, 1, max(page_of(total - 1, size), 1))), size, total)

    @property
    def part(self) -> slice:
        return slice((self.number - 1) * self.size, min(self.number * self.size, self.total))

    def turner(self, noun: str) -> html.Div | None:
        """Nothing if there is only one page."""
        last = page_of(self.total - 1, self.size)
        if last <= 1:
            return None

        def step(sign: str, name: str, to: int) -> html.Button:
            title, stuck = f"{name} {noun}", to == self.number or not 1 <= to <= last
            value = to if to > 1 else ""
            return w.button(sign, "set", self.key, value, title=title, aria_label=title, disabled=stuck)

        steps = [step("‹", "Previous", self.number - 1), step("›", "Next", self.number + 1)]
        if last > 2:
            steps = [step("«", "First", 1), *steps, step("»", "Last", last)]
        words = f"{noun.capitalize()} {self.part.start + 1:,}–{self.part.stop:,} of {self.total:,}"
        return html.Div([*steps, html.Span(words)], className="turner")


def page_of(place: int, size: int) -> int:
    return place // size + 1
