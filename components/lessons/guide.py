"""The open step of a lesson, above the dashboard that it has set."""

from dash import html

from unbend.components import widgets as w
from unbend.scene import lessons
from unbend.scene.lessons import ANSWER, LESSON, Lesson, Step
from unbend.scene.scene import Scene


def banner(scene: Scene) -> w.Children:
    if not (lesson := lessons.find(scene.workspace.lessons, scene.state[LESSON])):
        return None
    place = lesson.place(scene.state)
    step = lesson.steps[place - 1]
    heading = html.Div(
        [html.H2(lesson.title, title=lesson.title), _places(lesson, place)],
        className="lesson-heading",
    )
    text = html.P([step.title and html.B(f"{step.title} "), *w.prose(step.text)], className="lesson-text")
    return html.Section(
        [
            heading,
            html.Div([text, _question(scene, step)], className="lesson-words", **w.attributes(aria_live="polite")),
            _moves(scene, lesson, place),
            w.button("", "close_lesson", kind="icon close", title="Close the lesson"),
        ],
        className="lesson on-details" if step.state["details"] else "lesson",
        **w.attributes(aria_label="Lesson", data_step=f"{lesson.key} {place}", data_show=step.show or None),
    )


def _places(lesson: Lesson, place: int) -> html.Div:
    bars = [
        w.button(
            "",
            "open_step",
            lesson.key,
            each,
            kind="reached" if each <= place else "",
            title=f"Step {each}. {step.title}".strip(),
            aria_current="step" if each == place else None,
        )
        for each, step in enumerate(lesson.steps, 1)
    ]
    return html.Div([html.Small(f"Step {place} of {len(bars)}"), *bars], className="lesson-places")


def _question(scene: Scene, step: Step) -> w.Children:
    """The answer is not sent until it is asked for."""
    if not step.question:
        return None
    shown = bool(scene.state[ANSWER])
    label = "Hide" if shown else "Show the answer"
    switch = w.button(label, "set", ANSWER, "" if shown else "1", kind="chip", aria_expanded=str(shown).lower())
    answer = html.Span([*w.prose(step.answer), " "], className="lesson-answer") if shown else None
    return html.P([html.B(w.prose(step.question)), " ", answer, step.answer and switch], className="lesson-question")


def _moves(scene: Scene, lesson: Lesson, place: int) -> html.Div:
    def view(of: Scene) -> object:
        return of.state.changed(projector="", dialog="", **{ANSWER: ""})

    untouched = view(scene) == view(scene.at(lesson.steps[place - 1].state))
    onward = (
        w.button("Next", "open_step", lesson.key, place + 1, kind="primary")
        if place < len(lesson.steps)
        else w.button("Finish", "close_lesson", value="lessons", kind="primary")
    )
    return html.Div(
        [
            w.button("Back", "open_step", lesson.key, place - 1, disabled=place == 1),
            onward,
            w.button("Reset", "open_step", lesson.key, place, title="Put this step back as it was", disabled=untouched),
        ],
        className="lesson-moves",
    )
