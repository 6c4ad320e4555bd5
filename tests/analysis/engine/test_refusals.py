import pickle

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend import UnbendError
from unbend.analysis.selection import FilterError


@pytest.fixture
def awkward(data):
    table = pd.concat([data, data], ignore_index=True)
    return table.assign(zero=table.w - 2, signed=table.w - 5, same=1, empty=np.nan, id=[f"r{i}" for i in table.index])


def refusal(*arguments):
    with pytest.raises(UnbendError) as caught:
        unbend.fit(*arguments)
    return caught.value


@pytest.mark.parametrize(
    ("model", "words", "first_way_out"),
    [
        ("log(zero) ~ x", "`zero` has 2 zeros (rows 2 and 16)", "log1p(zero) ~ x"),
        ("sqrt(signed) ~ x", "6 negative values", "yeojohnson(signed) ~ x"),
        ("y ~ x + log(zero)", "`log` needs positive values", "y ~ x + log1p(zero)"),
        ("y ~ scale(boxcox(signed))", "`signed` has 8 values out of range", "y ~ scale(yeojohnson(signed))"),
        ("y ~ x + id", "like an id", "y ~ x"),
        ("y ~ x + empty", "gaps in `empty`", "y ~ x"),
        ("y ~ zeor", "Did you mean `zero`?", "y ~ zero"),
        ("h ~ x", "logistic", "h ~ x using binomial(logit)"),
    ],
)
def test_a_refusal_offers_models_that_fit(awkward, model, words, first_way_out):
    error = pickle.loads(pickle.dumps(refusal(awkward, model)))
    assert words in str(error)
    assert error.ways_out[0] == first_way_out
    for way in error.ways_out:
        unbend.fit(awkward, way)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("same ~ x", "`same` is 1 in every row"),
        ("g ~ x", "text with 3 levels"),
        ("y ~ y", "both sides"),
        ("y ~ Log(x)", "Did you mean `log`?"),
        ("y ~ I(len('abc') * x)", "`len` is not a function"),
        ("y ~ x using robsut", "Did you mean `robust`?"),
        ("y ~ log(g)", "`g` holds text"),
        ("y ~ I(1/zero)", "no finite value in rows 2 and 16"),
        ("y ~ poly(x, 14)", "Use degree 13 or less"),
        ("y ~ poly(x, 1.5)", "a whole number"),
        ("y ~ bs(x, knots=3)", "`bs(x, df=…, degree=…)`"),
        ("y ~ bs(x, df=2)", "from 3 to 100"),
        ("y ~ pca(x, w, k=3)", "from 1 to 2"),
        ("y ~ log(poly(x, 2))", "several columns"),
        ("y ~ bs(x, df=60):bs(w, df=60)", "The limit is 2,500"),
        ("power(y) ~ x", "Give one here"),
        ("log(boxcox(y)) ~ x", "outermost"),
        ("boxcox(y, 99) ~ x", "λ must be"),
    ],
)
def test_a_refusal_names_the_cause(awkward, model, words):
    assert words in str(refusal(awkward, model))


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("x > 99", "No row passes the filter `x > 99`"),
        ("x", "not a condition"),
        ("g", "not a condition"),
        ("x = 3", "`==`"),
        ("g == a", "quotes"),
        ("g > 1", "quotes"),
        ("x.mean() > 0", "`x.mean` is not a function"),
        ("x" + " %in% c(0, 1, 2)" * 20, "inside another"),
    ],
)
def test_a_faulty_filter(data, where, words):
    error = refusal(data, "y ~ x", where)
    assert isinstance(error, FilterError)
    assert words in str(error)


@pytest.mark.parametrize(
    ("new", "words"),
    [({"x": [1]}, "lack `g`"), ({"x": [1], "g": ["z"]}, "“z”"), ({"x": ["a"], "g": ["a"]}, "now holds text")],
)
def test_new_rows_that_cannot_be_predicted(data, new, words):
    with pytest.raises(UnbendError, match=words):
        unbend.fit(data, "y ~ x + g").predict(new)
