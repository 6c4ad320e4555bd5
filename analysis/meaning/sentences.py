"""A sentence for each effect, and one for the top of the page. They speak of association, never of cause."""

import numpy as np

from unbend.analysis.fit import Fit
from unbend.analysis.meaning.contrasts import contrast, partners
from unbend.analysis.meaning.intercept import intercept
from unbend.analysis.meaning.phrases import Effect, code, interval, sentence, short
from unbend.analysis.meaning.rescaling import spreads
from unbend.analysis.meaning.scales import predicted, scale_of, subject
from unbend.analysis.meaning.slopes import coefficient, places_of, slopes
from unbend.analysis.methods.links.glm import Linked
from unbend.analysis.typical import held

_LONGEST_HEADLINE = 110
_ROLES = {
    "exponential": ("the curve's {y} at {x} = 0", "the rate of growth for each unit of {x}"),
    "power": ("the curve's {y} at {x} = 1", "the elasticity of {y} with {x}"),
    "logistic": ("the plateau of {y}", "the {x} at half the plateau", "the width of the turn in units of {x}"),
    "gompertz": ("the plateau of {y}", "which shifts the curve along {x}", "the rate for each unit of {x}"),
    "michaelis_menten": ("the limit of {y}", "the {x} at half that limit"),
    "asymptotic": ("the limit of {y}", "the gap below it at {x} = 0", "the rate at which the gap closes"),
    "wood": ("which sets the height", "the power of the early rise", "the rate of the later decline"),
}


def effects(fit: Fit) -> list[Effect]:
    """The predictors in the model's order, then the intercept or a curve's parameters."""
    if fit.spec.is_curve:
        quoted = [_quoted(fit, name) for name in fit.predictors]
        return quoted + [_parameter(fit, place) for place in range(len(fit.coefficients))]
    found = [effect for name in fit.predictors for effect in _of_predictor(fit, name)]
    if _separated(fit):
        found = [Effect(each.term, f"{each.sentence} With separation, this may mean nothing.") for each in found]
    return found + ([Effect(fit.solution.names[0], intercept(fit))] if fit.spec.intercept else [])


def headline(fit: Fit) -> str:
    """On the predictor with the strongest evidence or, where there are no tests, the largest standardised effect."""
    if fit.spec.is_curve and fit.predictors:
        return sentence(contrast(fit, fit.predictors[0], brief=True))
    strength = _strengths(fit) if fit.predictors else np.zeros(1)
    if not strength.any():
        value = predicted(fit, held(fit.rows, fit.predictors), intervals=False)[0][0]
        return sentence(f"{subject(fit)} is {short(value)} in every row: no predictor plays a part")
    best = int(strength.argmax())
    name = next(name for name in fit.predictors if best in places_of(fit, name))
    if _separated(fit):
        return "The model predicts some rows without error (separation), so the sizes of its effects mean nothing."
    if (fit.coefficients[best]["p_value"] or 0) > 0.05 and _jointly_unclear(fit):
        which = code(name) if len(fit.predictors) == 1 else "any one predictor"
        return f"This model shows no clear link between {which} and {code(fit.response.outcome.node)}."
    scale = scale_of(fit)
    clause = (slopes(fit, name, scale, brief=True).get(best) if scale else None) or contrast(fit, name, brief=True)
    fuller = f"{clause}, all else equal"
    return sentence(fuller if _others(fit, name) and len(fuller) < _LONGEST_HEADLINE else clause)


def _separated(fit: Fit) -> bool:
    return isinstance(fit.solution, Linked) and bool(fit.solution.point.separated.any())


def _jointly_unclear(fit: Fit) -> bool:
    """Without an F test, columns that are each unclear may be clear together, as a spline's can."""
    p_value = fit.summary["p_value"]
    return p_value > 0.05 if p_value is not None else len(fit.coefficients) - fit.spec.intercept <= len(fit.predictors)


def _strengths(fit: Fit) -> np.ndarray:
    strength = np.array([row["statistic"] for row in fit.coefficients], float)
    if np.isnan(strength).all():
        strength = fit.solution.estimates * spreads(fit)
    strength[: fit.spec.intercept] = 0
    return np.abs(np.nan_to_num(strength))


def _of_predictor(fit: Fit, name: str) -> list[Effect]:
    estimates, scale = fit.solution.estimates, scale_of(fit)
    places = places_of(fit, name)
    if reason := _absent(fit, code(name), estimates[places]):
        return [Effect(name, reason)]
    clauses = slopes(fit, name, scale) if scale else {}
    rest = ", with the other predictors the same" if len(fit.predictors) > 1 else ""
    named = {place: fit.solution.names[place] for place in clauses}
    return [
        Effect(term, _absent(fit, code(term), estimates[[place]]) or sentence(clauses[place] + rest))
        for place, term in named.items()
    ] or [_quoted(fit, name)]


def _absent(fit: Fit, what: str, estimates: np.ndarray) -> str:
    if np.isnan(estimates).all():
        return f"The effect of {what} cannot be told from those of the other terms, so it has no coefficient."
    if not estimates.any() and fit.spec.method_name in ("lasso", "elasticnet"):
        return f"The penalty set the coefficient of {what} to zero, so it plays no part in the predictions."
    return ""


def _quoted(fit: Fit, name: str) -> Effect:
    rest = " The other predictors are held at typical values." if _others(fit, name) else ""
    return Effect(name, sentence(contrast(fit, name)) + rest)


def _others(fit: Fit, name: str) -> bool:
    """Whether there are predictors that the sentence does not name."""
    return len(fit.predictors) > 1 + bool(partners(fit, name))


def _parameter(fit: Fit, place: int) -> Effect:
    name, (estimate, low, high) = fit.solution.names[place], coefficient(fit, place)
    role = _role(fit, place)
    return Effect(name, f"The parameter {code(name)}{role} is {short(estimate)}{interval(low, high)}.")


def _role(fit: Fit, place: int) -> str:
    """For a named curve in its usual form. One that was moved to another origin has other roles."""
    method = fit.spec.method
    roles = _ROLES.get(str(method.args[0])) if method and method.args else None
    if roles is None or fit.solution.findings():
        return ""
    return f", {roles[place].format(x=code(fit.spec.right), y=code(fit.spec.response))},"
