"""Hands a problem to its method, or to the profile of λ."""

import numpy as np

from unbend.analysis.language.arguments import bind, look_up
from unbend.analysis.language.tree import Call
from unbend.analysis.methods import METHODS
from unbend.analysis.methods.base import Solution
from unbend.analysis.methods.problem import Problem
from unbend.analysis.profile import Profile


def solve(problem: Problem) -> Solution:
    call = problem.spec.method or Call("ols")
    method = look_up(call, METHODS, "method")
    bound = bind(call, method, problem)
    with np.errstate(all="ignore"):
        return method(*bound.args, **bound.kwargs)


def profile_of(problem: Problem) -> Profile | None:
    """By least squares on the design, whatever the method. None if there is no λ, or nothing to tell it by."""
    response, family = problem.response, problem.response.family
    if family is None or problem.spec.is_curve or problem.design.rank >= len(problem.y):
        return None

    def make() -> Profile:
        logs = family.logs(response.inner.forward(problem.y))
        return Profile(family, logs, problem.weighted_basis[0], problem.root_weights)

    key = (problem.design_key, problem.spec.weights, response.outcome.node, repr((family.at(1), response.chain[:-1])))
    return problem.rows.memo(key, make)
