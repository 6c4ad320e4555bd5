"""Arithmetic as trees of the model language, built with the needless parts left out."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from unbend.analysis.language.arguments import number
from unbend.analysis.language.tree import Call, Node, as_node, call, is_call

# A sum of products: the weight of each tuple of factors. A weight is a number, or a vector for many sums at once.
Sum = dict[tuple[Node, ...], Any]


def plus(*parts: Node | float) -> Node:
    nodes = [each for each in map(as_node, parts) if number(each) != 0]
    flat = [
        inner for each in nodes for inner in (each.args if isinstance(each, Call) and is_call(each, "+") else [each])
    ]
    return Call("+", tuple(flat)) if len(flat) > 1 else flat[0] if flat else as_node(0)


def times(weight: float, *factors: Node) -> Node:
    if not factors:
        return as_node(weight)
    first, *rest = factors if abs(weight) == 1 else (as_node(abs(weight)), *factors)
    for each in rest:
        first = call("*", first, each)
    return call("-", first) if weight < 0 else first


def over(node: Node, divisor: float) -> Node:
    return times(divisor, node) if abs(divisor) == 1 else call("/", node, divisor)


def power(node: Node, exponent: float) -> Node:
    if exponent == 0.5:
        return call("sqrt", node)
    return node if exponent == 1 else call("/", 1, node) if exponent == -1 else call("^", node, exponent)


def product(left: Sum, right: Sum) -> Sum:
    return total((a * b, {first + second: 1.0}) for first, a in left.items() for second, b in right.items())


def total(parts: Iterable[tuple[Any, Sum]]) -> Sum:
    """Each sum times its weight, with like terms collected."""
    result: Sum = {}
    for weight, part in parts:
        for factors, each in part.items():
            result[factors] = result.get(factors, 0.0) + weight * each
    return {factors: weight for factors, weight in result.items() if np.any(weight)}


def as_tree(terms: Sum) -> Node:
    return plus(*(times(float(weight), *factors) for factors, weight in terms.items()))
