"""A control for each value that a prediction needs. The state's key `at` holds those that the user set."""

from dash import html

from unbend.analysis.views import cases
from unbend.analysis.views.cases import Case, Input, Value
from unbend.components import widgets as w
from unbend.components.details.parts import paged
from unbend.scene.scene import Scene


def inputs_of(scene: Scene) -> dict[str, Input]:
    return scene.memo(("inputs", scene.spec), lambda: {each.name: each for each in cases.inputs(scene.fit)})


def case_of(scene: Scene) -> Case:
    """A value that no longer suits its column gives way to the typical one."""
    given = scene.state.json("at", {})
    return {
        name: each.typical if (value := each.read(given.get(name))) is None else value
        for name, each in inputs_of(scene).items()
    }


def form(scene: Scene) -> w.Children:
    inputs, pager = paged(scene, "inputs", list(inputs_of(scene).values()))
    if not inputs:
        return w.card("Values", w.note("This model has no predictor, so every row gets the same answer."), kind="form")
    case = case_of(scene)
    reset = w.button("Back to typical values", "set", "at", kind="chip pager") if scene.state["at"] else None
    hint = w.note("They start at typical values. Type another and press Enter.")
    return w.card("Values", hint, *(_control(each, case[each.name]) for each in inputs), pager, reset, kind="form")


def _control(each: Input, value: Value) -> html.Div:
    name, text = html.Span(each.name, className="name", title=each.name), each.written(value)
    if each.levels:
        return html.Div([name, w.select(each.name, each.levels, text, "predict_at", each.name)], className="input")
    span = f"{each.shown(each.low)} to {each.shown(each.high)}"
    beyond = each.is_beyond(value)
    reach = html.Small(f"outside {span}" if beyond else f"data: {span}", className="state bad" if beyond else "")
    return html.Div([name, reach, w.field(each.name, text, "predict_at", each.name)], className="input")
