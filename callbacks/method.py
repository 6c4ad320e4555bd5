"""The actions of the method's controls."""

from dataclasses import replace
from itertools import count, islice

from unbend.analysis.errors import UnbendError
from unbend.analysis.language import edits
from unbend.analysis.language.parser import parse_expression
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Call, Name, Node, as_node, call
from unbend.analysis.views.effect import is_categorical, main_predictor
from unbend.callbacks.action import Action, typed_number
from unbend.components.controls.method import METHODS, TYPED
from unbend.scene.scene import Scene
from unbend.scene.state import State

_LINKS_AND_CURVES = {key for title, group in METHODS.items() if title.startswith(("Links", "Curves")) for key in group}


def choose(scene: Scene, _: str, key: str) -> State:
    """A link or a curve takes the place of a transformation of y."""
    spec = scene.spec
    if key in _LINKS_AND_CURVES:
        spec = replace(spec, response=scene.fit.response.outcome.node)
    if key == TYPED:
        return _with(scene, _typed(scene, spec))
    method = Spec.parse(f"y ~ x using {key}").method
    assert method
    if method.function == "curve":
        curve = replace(spec, right=_curve_input(scene), method=method)
        if len(scene.fit.predictors) > 1:
            problem = f"This curve takes one predictor, and the model has {len(scene.fit.predictors)}."
            raise UnbendError(
                f"{problem} Keep only `{curve.right}`, or choose “My own formula”.", ways_out=(str(curve),)
            )
        return _with(scene, curve)
    if spec.is_curve:
        spec = edits.with_terms(spec, [(Name(name),) for name in scene.fit.predictors], intercept=True)
    weighs = method.function not in ("robust", "ridge", "lasso", "elasticnet")
    return _with(scene, _option(replace(spec, method=method), "weights", spec.weights if weighs else None))


def weights(scene: Scene, _: str, text: str) -> State:
    return _with(scene, _option(scene.spec, "weights", parse_expression(text) if text else None))


def penalty(scene: Scene, _: str, log10: str) -> State:
    """With no value, it is cross-validated."""
    spec = _option(scene.spec, "lambda", None)
    assert spec.method
    args = (as_node(float(f"{10 ** min(typed_number(log10), 300):.3g}")),) if log10 else ()
    return _with(scene, replace(spec, method=replace(spec.method, args=args + spec.method.args[1:])))


def mix(scene: Scene, _: str, share: str) -> State:
    return _with(scene, _option(scene.spec, "alpha", as_node(typed_number(share))))


def curve_input(scene: Scene, _: str, name: str) -> State:
    return _with(scene, replace(scene.spec, right=Name(name)))


def _curve_input(scene: Scene) -> Name:
    name = main_predictor(scene.fit)
    if name is None or is_categorical(scene.fit, name):
        raise UnbendError("A curve needs a numeric predictor. Add one first.")
    return Name(name)


def _typed(scene: Scene, spec: Spec) -> Spec:
    """A formula to start from: the named curve as it was fitted, or else a straight line."""
    solution = scene.fit.solution
    if solution.formula:
        starts = {name: float(f"{value:.6g}") for name, value in zip(solution.names, solution.estimates, strict=True)}
        return replace(spec, right=solution.formula, method=call("curve", **starts))
    inputs = dict.fromkeys(
        [_curve_input(scene), *(Name(n) for n in scene.fit.predictors if not scene.fit.rows.is_text(n))]
    )
    free = (name for place in count() if (name := f"b{place}") not in scene.columns)
    first, *slopes = islice(free, len(inputs) + 1)
    right = call("+", Name(first), *(call("*", Name(slope), x) for slope, x in zip(slopes, inputs, strict=True)))
    return replace(spec, right=right, method=call("curve", **dict.fromkeys([first, *slopes], 1)))


def _option(spec: Spec, key: str, value: Node | None) -> Spec:
    method = spec.method or Call("ols")
    keywords = tuple((name, each) for name, each in (dict(method.keywords) | {key: value}).items() if each is not None)
    method = replace(method, keywords=keywords)
    return replace(spec, method=None if method == Call("ols") else method)


def _with(scene: Scene, spec: Spec) -> State:
    return scene.state.changed(model=spec)


ACTIONS: dict[str, Action] = {
    "method": choose,
    "weights": weights,
    "penalty": penalty,
    "mix": mix,
    "curve_input": curve_input,
}
