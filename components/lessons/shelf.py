"""The Lessons tab: a card for each lesson, and the way into the simulator."""

from dash import html

from unbend.analysis.errors import UnbendError
from unbend.analysis.words import count
from unbend.components import widgets as w
from unbend.scene import lessons
from unbend.scene.lessons import Lesson
from unbend.scene.scene import Scene

_SIMULATOR = "Choose the true curve, λ and noise, and see how close the fit comes, draw after draw."
_CHALLENGE = "The true λ is hidden. Find it from the residuals alone, commit to your guess, and see how you did."


def tab(scene: Scene) -> w.Children:
    practice = [
        _card("~", "The simulator", _SIMULATOR, "Make your own data", "open_simulator"),
        _card("λ", "The challenge", _CHALLENGE, "Guess λ", "open_simulator", value="1"),
    ]
    lead = "Each takes a few minutes, on the real dashboard. Try anything on the way: Reset puts the step back."
    return html.Div(
        [
            _own(scene) if scene.workspace.lessons else None,
            _section("Guided lessons", lead, _cards(lessons.built_in())),
            _section("Practice", "With simulated data you know the truth, so you can judge the method.", practice),
        ],
        className="shelf",
    )


def _own(scene: Scene) -> html.Section:
    found = [(lesson, _fault(scene, lesson)) for lesson in lessons.own(scene.workspace.lessons)]
    notices = [
        html.P([html.B(lesson.path.name), " is left out. ", *w.prose(fault)], className="note notice")
        for lesson, fault in found
        if fault
    ]
    lead = "From your instructor." if found else "The folder of lessons holds no `.toml` file yet."
    return _section("For this class", lead, _cards([lesson for lesson, fault in found if not fault]), *notices)


def _fault(scene: Scene, lesson: Lesson) -> str:
    """Each step is fitted here, so that a misspelt column shows before the class has begun."""
    for place, step in enumerate(lesson.steps, 1):
        try:
            _ = scene.at(step.state).fit
        except UnbendError as error:
            return f"Step {place}: {error}"
    return lesson.fault


def _section(title: str, lead: str, cards: list[html.Button], *more: w.Children) -> html.Section:
    return html.Section([html.Header([html.H2(title), w.note(lead)]), html.Div(cards, className="offers"), *more])


def _cards(found: list[Lesson]) -> list[html.Button]:
    return [
        _card(str(place), each.title, each.summary, count(len(each.steps), "step"), "open_step", each.key, "1")
        for place, each in enumerate(found, 1)
    ]


def _card(badge: str, title: str, summary: str, foot: str, action: str, arg: str = "", value: str = "") -> html.Button:
    parts = [
        html.Span(badge, className="offer-badge", **w.attributes(aria_hidden="true")),
        html.B(title),
        html.Span(w.prose(summary), className="note"),
        html.Small(foot),
    ]
    return w.button(parts, action, arg, value, kind="offer")
