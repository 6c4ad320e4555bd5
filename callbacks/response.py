"""The actions of the response's controls."""

from dataclasses import replace

from unbend.analysis.errors import UnbendError
from unbend.analysis.language import edits
from unbend.analysis.language.tree import Call, Name, Node, call, names
from unbend.callbacks.action import Action, typed_number
from unbend.components.explore import profile_panel
from unbend.scene.scene import Scene
from unbend.scene.state import State


def choose(scene: Scene, _: str, name: str) -> State:
    """The method starts again, as it may not suit the new response. Choosing the only predictor swaps the two."""
    spec = scene.spec
    terms = [(Name(each),) for each in scene.fit.predictors] if spec.is_curve else spec.terms
    kept = [term for term in terms if name not in names(*term)] or [(Name(spec.response_columns[0]),)] * bool(terms)
    method = call("binomial", Name("logit")) if scene.fit.rows.is_text(name) else None
    spec = edits.with_terms(replace(spec, response=Name(name), method=method), kept, spec.intercept or spec.is_curve)
    return scene.state.changed(model=spec, **{"from": "", "to": ""})


def log_response(scene: Scene, _: str, on: str) -> State:
    return transform(scene, _, "log" if on else "")


def transform(scene: Scene, _: str, name: str) -> State:
    inner = scene.dial.inner
    plain = call("I", edits.bare(inner)) if isinstance(inner, Call) else inner
    return _with(scene, call("/", 1, inner) if name == "inverse" else call(name, edits.bare(inner)) if name else plain)


def set_lambda(scene: Scene, _: str, value: str) -> State:
    """With no value, λ is estimated. A third is kept exact, and a click on the profile is rounded."""
    if not value:
        return _with(scene, scene.dial.response(None))
    lambda_ = typed_number(value)
    return _with(scene, scene.dial.response(lambda_ if lambda_ == 1 / 3 else round(lambda_, 3)))


def shift(scene: Scene, _: str, value: str) -> State:
    dial = replace(scene.dial, family="boxcox", shift=typed_number(value))
    return _with(scene, dial.response(None if scene.fit.response.estimates_lambda else dial.value))


def units(scene: Scene, which: str, value: str) -> State:
    inner = scene.dial.inner
    column, times, plus = edits.units_of(inner)
    times, plus = (typed_number(value), plus) if which == "times" else (times, typed_number(value))
    if not times:
        raise UnbendError("Multiplying by zero would leave nothing to fit. Use another factor.")
    changed = edits.in_units(column, times, plus)
    if inner == edits.bare(scene.spec.response):
        return _with(scene, changed)
    return _with(scene, replace(scene.spec, right=Name("")).swapped(inner, edits.bare(changed)).response)


def reach(scene: Scene, end: str, value: str) -> State:
    ends = dict(zip(("from", "to"), profile_panel.reach(scene), strict=True)) | {end: typed_number(value)}
    if not -5 <= ends["from"] <= ends["to"] - 0.1 <= 4.9:
        raise UnbendError("The slider's range must run upwards, at least 0.1 wide, within −5 to 5.")
    return scene.state.changed(**ends)


def _with(scene: Scene, response: Node) -> State:
    return scene.state.changed(model=replace(scene.spec, response=response))


ACTIONS: dict[str, Action] = {
    "response": choose,
    "log_response": log_response,
    "transform": transform,
    "lambda": set_lambda,
    "shift": shift,
    "response_units": units,
    "reach": reach,
}
