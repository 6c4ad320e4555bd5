"""The two ways in which a link's standard errors go wrong."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import scipy

from unbend.analysis.language.edits import with_terms
from unbend.analysis.language.terms import Term
from unbend.analysis.language.tree import names
from unbend.analysis.methods.base import Finding
from unbend.analysis.methods.links.refusals import using
from unbend.analysis.words import figure, listing, row_list

if TYPE_CHECKING:
    from unbend.analysis.methods.links.glm import Linked

# The ratio of the variances at which standard errors are about a tenth too small.
OVERDISPERSED = 1.2


def separation(model: "Linked") -> Iterator[Finding]:
    if not (separated := model.point.separated).any():
        return
    problem, spec = model.problem, model.problem.spec
    terms = _runaway_terms(model)
    columns = listing([f"`{name}`" for name in names(*(node for term in terms for node in term))]) or "The model"
    rows = "every row" if separated.all() else row_list(problem.rows.numbers[separated])
    message = (
        f"{columns} can predict `{problem.response.name}` without error in {rows}, which is called separation. "
        "Some coefficients then grow without limit, so their values, errors and p-values mean nothing. "
        "Remove a term, pool its levels, or add rows."
    )
    rests = ([term for term in spec.terms if term != dropped] for dropped in terms[:3])
    # A model needs a term or an intercept.
    ways = (with_terms(spec, rest, spec.intercept or not rest) for rest in rests)
    yield Finding("separation", message, tuple(map(str, ways)))


def _runaway_terms(model: "Linked") -> list[Term]:
    """Those whose standard error is huge beside the spread of their column, the worst first."""
    design = model.design
    spread = np.linalg.norm(design.from_coefficients[int(model.problem.spec.intercept) :], axis=0) / model.nobs**0.5
    sizes = np.sqrt(model.covariance.diagonal()[design.kept] / model.distribution.dispersion) * spread
    terms = [column.term for column, kept in zip(design.columns, design.kept, strict=True) if kept]
    strength = np.abs(model.estimates[design.kept]) * spread
    return list(dict.fromkeys(terms[place] for place in np.argsort(-strength) if terms[place] and sizes[place] > 10))


def overdispersion(model: "Linked") -> Iterator[Finding]:
    """Only where the family fixes the variance. A yes-or-no response cannot vary more than its mean says."""
    if model.family not in ("poisson", "binomial") or model.confusion():
        return
    ratio, df = model.pearson_ratio, model.df_residual
    if ratio > OVERDISPERSED and scipy.special.chdtrc(df, ratio * df) < 0.01:
        other = "negbin" if model.family == "poisson" else "quasibinomial"
        message = (
            f"`{model.problem.response.name}` varies {figure(ratio, 2)} times as much as `{model.family}` allows, "
            f"which is called overdispersion. The standard errors should be about {figure(ratio**0.5, 2)} times as "
            f"large. `{other}` allows for it."
        )
        yield Finding("overdispersion", message, (using(model.problem, other, model.link),))
