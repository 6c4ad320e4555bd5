"""The actions of the predictors' controls. Most name their variable by its text."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from unbend.analysis.errors import UnbendError
from unbend.analysis.first_model import modelling_columns
from unbend.analysis.language import edits
from unbend.analysis.language.edits import Shape
from unbend.analysis.language.parser import parse_expression
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.terms import variables
from unbend.analysis.language.tree import Call, Name, Node, call, is_call, names
from unbend.callbacks.action import Action, typed_number
from unbend.components.controls.shapes import is_numeric
from unbend.components.explore import profile_panel
from unbend.scene.scene import Scene
from unbend.scene.state import State


def add(scene: Scene, _: str, name: str) -> State:
    return _with(scene, edits.with_term(scene.spec, (Name(name),)))


def add_all(scene: Scene, *_: str) -> State:
    used = {*scene.fit.predictors, *scene.spec.response_columns}
    more = [(Name(name),) for name in modelling_columns(scene.table) if name not in used]
    return _with(scene, edits.with_terms(scene.spec, [*scene.spec.terms, *more]))


def cross(scene: Scene, _: str, term: str) -> State:
    return _with(scene, edits.with_term(scene.spec, tuple(variables(parse_expression(term)))))


def remove(scene: Scene, term: str, _: str) -> State:
    return _with(scene, edits.without(scene.spec, tuple(variables(parse_expression(term)))))


def intercept(scene: Scene, _: str, on: str) -> State:
    return _with(scene, edits.with_terms(scene.spec, scene.spec.terms, bool(on)))


def reshaping(change: Callable[[Shape, str], dict[str, Any]]) -> Action:
    """An action that changes one variable's shape. It finds the variable by its column, if a change came between."""

    def action(scene: Scene, variable: str, value: str) -> State:
        old = parse_expression(variable)
        same = [node for node in scene.spec.variables if names(node) == names(old) and Shape.of(node)]
        node = old if old in same or not same else same[0]
        if not (shape := Shape.of(node)):
            return scene.state
        return _with(scene, edits.with_variable(scene.spec, node, replace(shape, **change(shape, value)).node))

    return action


def _bend(shape: Shape, bend: str) -> dict[str, Any]:
    plain = {"basis": "poly", "degree": 1, "rescale": ""} if bend == "factor" else {}
    return {"bend": bend, "option": None, **plain}


def _basis(shape: Shape, basis: str) -> dict[str, Any]:
    """A raw polynomial of degree one could not be told from an orthogonal one, and a spline needs room to bend."""
    return {"basis": basis, "degree": max(shape.degree, {"raw": 2, "ns": 3, "bs": 4}.get(basis, 1))}


def pool(scene: Scene, variable: str, share: str) -> State:
    def change(shape: Shape, _: str) -> dict[str, Any]:
        unpooled = "" if scene.fit.rows.is_text(shape.column) else "factor"
        return {"bend": "other", "option": typed_number(share)} if share else {"bend": unpooled, "option": None}

    return reshaping(change)(scene, variable, share)


def power(scene: Scene, column: str, value: str) -> State:
    """A click on the profile names no column: it is the one that the panel shows."""
    column = column or profile_panel.subject_of(scene).removeprefix("power:")
    option = round(typed_number(value), 3) if value else None
    return reshaping(lambda *_: {"option": option})(scene, str(Name(column)), value).changed(fourth=f"power:{column}")


def bend(scene: Scene, variable: str, name: str) -> State:
    column = names(parse_expression(variable))[0]
    return reshaping(_bend)(scene, variable, name).changed(**{"fourth": f"power:{column}"} if name == "power" else {})


def rescale_all(scene: Scene, _: str, rescaling: str) -> State:
    spec = scene.spec
    for node, shape in _numeric(scene).items():
        spec = edits.with_variable(
            spec, node, replace(shape, rescale=rescaling if rescaling in edits.RESCALINGS else "").node
        )
    return _with(scene, spec)


def pca(scene: Scene, _: str, on: str) -> State:
    spec = scene.spec
    if not on:
        parts = (term[0].args if isinstance(term[0], Call) and is_call(term[0], "pca") else None for term in spec.terms)
        terms = (
            each
            for term, args in zip(spec.terms, parts, strict=True)
            for each in ([(a,) for a in args] if args else [term])
        )
        return _with(scene, edits.with_terms(spec, terms))
    if len(numeric := _numeric(scene)) < 2:
        raise UnbendError("PCA combines two or more numeric predictors. Add another first.")
    # Without a common scale, the predictor with the largest units would be the first component.
    columns = [
        replace(shape, basis="poly", degree=1, rescale=shape.rescale or "scale").node for shape in numeric.values()
    ]
    rest = [term for term in spec.terms if not set(term) & set(numeric)]
    return _with(scene, edits.with_terms(spec, [(call("pca", *columns, k=2),), *rest])).changed(details="steps")


def components(scene: Scene, variable: str, k: str) -> State:
    node = parse_expression(variable)
    return _with(
        scene, edits.with_variable(scene.spec, node, call("pca", *getattr(node, "args", ()), k=typed_number(k)))
    )


def _numeric(scene: Scene) -> dict[Node, Shape]:
    return {node: shape for node in scene.spec.variables if (shape := Shape.of(node)) and is_numeric(scene, shape)}


def _with(scene: Scene, spec: Spec) -> State:
    return scene.state.changed(model=spec)


_degree = reshaping(lambda _, value: {"degree": int(typed_number(value))})

ACTIONS: dict[str, Action] = {
    "add": add,
    "add_all": add_all,
    "cross": cross,
    "remove": remove,
    "intercept": intercept,
    "log_predictor": reshaping(lambda shape, on: _bend(shape, "log" if on else "")),
    "bend": bend,
    "basis": reshaping(_basis),
    "degree": _degree,
    "df": lambda scene, column, value: _degree(scene, str(Name(column)), value),
    "rescale": reshaping(lambda _, value: {"rescale": value}),
    "times": reshaping(lambda _, value: {"times": typed_number(value)}),
    "plus": reshaping(lambda _, value: {"plus": typed_number(value)}),
    "impute": reshaping(lambda _, on: {"impute": bool(on)}),
    "pool": pool,
    "power": power,
    "rescale_all": rescale_all,
    "pca": pca,
    "components": components,
}
