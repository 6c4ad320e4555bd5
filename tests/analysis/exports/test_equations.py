"""Equations share their tree with the spreadsheet formulas, and so their list of models too."""

import re

import numpy as np
import pytest

import unbend
from unbend.analysis.meaning import effects, equations, headline, standardised
from unbend.analysis.meaning.algebra import as_tree
from unbend.analysis.meaning.arithmetic import linear_predictor, unlinked
from unbend.analysis.meaning.equation import evaluate


def test_the_tree_is_the_fit(fits, case):
    fit = fits[case]
    tree = as_tree(unlinked(linear_predictor(fit), fit.solution.link))
    np.testing.assert_allclose(evaluate(tree, fit.rows), fit.points()["fitted"], rtol=1e-7, atol=1e-9)


def test_every_model_has_its_words(fits, case):
    fit, found = fits[case], equations(fits[case])
    sentences = [headline(fit), *(each.sentence for each in effects(fit))]
    assert all(each.count("`") % 2 == 0 and each.endswith(".") for each in sentences)
    assert not re.search(r"\bnan\b|–|\n", " ".join([*sentences, found.fitted, found.original or ""]))
    assert all(np.isfinite(row["estimate"]) for row in standardised(fit))


@pytest.mark.parametrize(
    ("example", "model", "fitted", "original"),
    [
        ("cars", "dist ~ speed", "dist = −17.58 + 3.932·speed", None),
        ("cars", "sqrt(dist) ~ speed", "sqrt(dist) = 1.277 + 0.3224·speed", "dist = (1.277 + 0.3224·speed)²"),
        ("cars", "dist ~ poly(speed, 2)", "dist = 2.47 + 0.9133·speed + 0.09996·speed²", None),
        (
            "cars",
            "boxcox(dist, 0) ~ log(speed)",
            "log(dist) = −0.7297 + 1.602·log(speed)",
            "dist = exp(−0.7297 + 1.602·log(speed))",
        ),
    ],
)
def test_equations_read_as_in_a_textbook(example, model, fitted, original):
    found = equations(unbend.fit(unbend.example(example), model))
    assert (found.fitted, found.original) == (fitted, original)


@pytest.mark.parametrize(
    "response", ["boxcox(dist)", "boxcox(dist, -0.5, shift=3)", "yeojohnson(dist)", "1/(dist + 9)"]
)
def test_the_solved_equation_predicts(response):
    fit = unbend.fit(unbend.example("cars"), f"{response} ~ speed")
    assert worked_out(equations(fit).original, speed=12) == pytest.approx(
        fit.predict({"speed": [12]})["median"][0], rel=5e-3
    )


def worked_out(equation, **values):
    signs = str.maketrans({"−": "-", "·": "*", "^": "**", "²": "**2", "³": "**3"})
    return eval(equation.split(" = ")[1].replace("⁻²", "^-2").translate(signs), values)


def test_terms_that_cancel_get_more_digits():
    fit = unbend.fit(unbend.example("ames"), "Sale_Price ~ poly(Year_Built, 3, raw=TRUE)")
    expected = fit.predict({"Year_Built": [1990]})["mean"][0]
    assert worked_out(equations(fit).fitted, Year_Built=1990) == pytest.approx(expected, rel=5e-3)
