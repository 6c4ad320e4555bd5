"""An account of how a model was fitted, in the manner of a methods section."""

from collections.abc import Iterator

from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import Name
from unbend.analysis.meaning.phrases import one_line
from unbend.analysis.methods.links.glm import Linked
from unbend.analysis.methods.penalised.net import ElasticNet
from unbend.analysis.methods.robust import Huber
from unbend.analysis.transformations.families import BoxCox
from unbend.analysis.words import count, figure, listing, p_value, row_list

_FAMILIES = {
    "gaussian": "Gaussian",
    "quasibinomial": "quasi-binomial",
    "poisson": "Poisson",
    "negbin": "negative binomial",
}
_STEPS = {
    "center": "was centred on its mean",
    "scale": "was standardised to a mean of 0 and a standard deviation of 1",
    "minmax": "was rescaled to run from 0 to 1",
    "meannorm": "was centred and divided by its range",
    "unitnorm": "was rescaled to unit length",
    "robustscale": "was centred on its median and divided by its interquartile range",
    "bs": "entered as a B-spline with knots at quantiles",
    "ns": "entered as a natural cubic spline with knots at quantiles",
    "boxcox": "was Box-Cox transformed",
    "yeojohnson": "was Yeo-Johnson transformed",
    "power": "was raised to a Box-Tidwell power",
    "other": "had its rare levels pooled",
    "impute": "had its missing values replaced by the median or the commonest level",
    "pca": "entered as principal components",
}


def methods_paragraph(fit: Fit) -> str:
    """Plain text on one line. It is not HTML: escape it before it goes into a page."""
    parts = (_method, _transformation, _steps, _rows, _inference, _diagnostics)
    return one_line(" ".join([*(text for part in parts for text in part(fit)), "The analysis was done with Unbend."]))


def _method(fit: Fit) -> Iterator[str]:
    solution, spec = fit.solution, fit.spec
    how = "weighted least squares" if spec.weights else "ordinary least squares"
    if isinstance(solution, Linked):
        family = _FAMILIES.get(solution.family, solution.family)
        how = f"a generalised linear model with a {family} family and the {solution.link} link"
    elif isinstance(solution, Huber):
        how = f"robust regression with Huber's M-estimator (k = {solution.k:g})"
    elif isinstance(solution, ElasticNet):
        name = {0.0: "ridge regression", 1.0: "the lasso"}.get(
            solution.alpha, f"the elastic net (α = {solution.alpha:g})"
        )
        given = spec.method and (spec.method.args or "lambda" in dict(spec.method.keywords))
        how = f"{name} on standardised predictors, with a penalty of {figure(solution.penalty, 3)}"
        how += "" if given else " chosen by cross-validation"
    elif spec.is_curve:
        how = "nonlinear least squares"
    of = f"as a function of {listing(fit.predictors, 20)}" if fit.predictors else "as a constant"
    yield f"We modelled {fit.response.name} {of}, using {how}."
    yield f"The model was {spec.response} ~ {solution.formula or spec.right}."
    if spec.weights:
        yield f"Each observation was weighted by {spec.weights}."
    if levels := fit.response.levels:
        yield f"The event was “{levels[1]}”, against “{levels[0]}”."


def _transformation(fit: Fit) -> Iterator[str]:
    response = fit.response
    if family := response.family:
        name = "Box-Cox" if isinstance(family, BoxCox) else "Yeo-Johnson"
        text = f"The response was {name} transformed with λ = {figure(float(family.lambda_), 3)}"
        if peak := fit.peak:
            same = response.estimates_lambda and family.lambda_ == peak.estimate
            ends = [figure(each, 3) for each in (peak.conf_low, peak.conf_high)]
            text += (
                ", the maximum-likelihood estimate"
                if same
                else f"; the maximum-likelihood estimate was {figure(peak.estimate, 3)}"
            )
            text += f" (95% profile interval {ends[0]} to {ends[1]})"
        yield f"{text}."
    if not response.is_linear:
        yield (
            "Predictions were transformed back to the original units, where they estimate the median; means were "
            "obtained with Duan's smearing estimator."
        )


def _steps(fit: Fit) -> Iterator[str]:
    clauses = {}
    for each in (inner for feature in fit.variables.values() for inner in feature.walk()):
        what = _STEPS.get(getattr(each.node, "function", ""))
        if what and each.step and each.inputs[0].node != each.node:
            inputs = [part.node.name if isinstance(part.node, Name) else str(part.node) for part in each.inputs]
            lambda_ = each.step.learnt().get("lambda")
            clauses[each.node] = f"{listing(inputs, 20)} {what}" + (
                "" if lambda_ is None else f" (λ = {figure(lambda_, 3)})"
            )
    if clauses:
        yield f"Among the predictors, {'; '.join(clauses.values())}."


def _rows(fit: Fit) -> Iterator[str]:
    selection, removed = fit.selection, []
    if selection and selection.filtered:
        removed.append(f"{selection.filtered:,} did not meet the condition {selection.where}")
    if selection and (out := selection.left_out):
        removed.append(f"{count(len(out), 'was', 'were')} excluded by the analyst ({row_list(out)})")
    if selection and len(selection.incomplete):
        removed.append(f"{len(selection.incomplete):,} had missing values")
    if selection and removed:
        yield f"Of {len(selection.table.frame):,} observations, {listing(removed)}, leaving {len(fit.y):,}."
    else:
        yield f"All {count(len(fit.y), 'observation')} were used."


def _inference(fit: Fit) -> Iterator[str]:
    solution = fit.solution
    if solution.covariance is None:
        yield "Because the penalty biases the coefficients, no standard errors or p-values are reported."
        return
    errors = " with heteroscedasticity-consistent (HC3) standard errors" if getattr(solution, "hc3", False) else ""
    kind = "normal" if solution.df_tests == float("inf") else "t"
    yield f"Intervals are 95% Wald intervals from the {kind} distribution{errors}."
    if fit.response.family or solution.problem.tuned:
        yield "They treat each λ as known."


def _diagnostics(fit: Fit) -> Iterator[str]:
    titles = {
        "breusch_pagan": "constant variance (studentised Breusch-Pagan",
        "shapiro_wilk": "normality (Shapiro-Wilk",
    }
    found = {title: p_value(fit.tests[key].p_value) for key, title in titles.items()}
    results = [f"{title} test, p {p if p[0] == '<' else '= ' + p})" for title, p in found.items() if p[-1].isdigit()]
    if results:
        yield f"The {fit.solution.residual_name.lower()}s were tested for {listing(results)}."
