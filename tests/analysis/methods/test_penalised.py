"""The literals are glmnet's, with a tight threshold."""

import numpy as np
import pandas as pd
import pytest
import scipy

import unbend
from unbend.analysis.fitting import fit_rows
from unbend.analysis.language.spec import Spec

CARS, MODEL = unbend.example("mtcars"), "mpg ~ wt + hp + qsec + drat"


@pytest.mark.parametrize(
    ("rest", "from_glmnet"),
    [
        ("using lasso(1)", [31.692336, -3.0684209, -0.022968489, 0, 0.45581214]),
        ("using ridge(2)", [16.419708, -2.46412, -0.022547908, 0.37494214, 2.283807]),
        ("using elasticnet(lambda=0.5, alpha=0.3)", [20.948485, -3.1823071, -0.022115237, 0.35260271, 1.7602722]),
        ("using elasticnet(0.5, weights=cyl)", [20.069599, -2.9350652, -0.02054526, 0.3535797, 1.6584705]),
        ("- 1 using elasticnet(0.5)", [-3.275261, -0.0011083426, 1.097364, 3.1022438]),
    ],
)
def test_agrees_with_glmnet(rest, from_glmnet):
    fit = unbend.fit(CARS, f"{MODEL} {rest}")
    assert [row["estimate"] for row in fit.coefficients] == pytest.approx(from_glmnet)
    assert {row["p_value"] for row in fit.coefficients} == {None}


def test_cross_validation_agrees_with_glmnet_on_the_same_folds():
    solution = unbend.fit(CARS, f"{MODEL} using lasso").solution
    path = solution.path
    assert [solution.penalty, path.one_se] == pytest.approx([0.00051469811, 0.87877117])
    assert [*path.cv_error[[9, 49]], *path.cv_se[[9, 49]]] == pytest.approx([14.32322, 7.5982657, 4.0355242, 1.6834016])


def test_penalties_share_a_path_and_lie_on_it():
    first = unbend.fit(CARS, f"{MODEL} using lasso")
    path = first.solution.path
    solution = fit_rows(Spec.parse(f"{MODEL} using lasso({path.penalties[30]})"), first.rows).solution
    assert solution.path is path
    assert solution.estimates[1:] * CARS.frame[path.names].std(ddof=0).to_numpy() == pytest.approx(
        path.coefficients[30]
    )
    assert fit_rows(Spec.parse("log(mpg) ~ wt + hp + qsec + drat using lasso"), first.rows).solution.path is not path


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@pytest.mark.parametrize("penalty", [0.3, 0.003])
def test_more_columns_than_rows_with_aliases_reach_the_optimum(alpha, penalty):
    random = np.random.default_rng(0)
    x = random.normal(size=(25, 60))
    x[:, 1], x[:, 2] = 2 * x[:, 0], x[:, 3] + x[:, 4]
    y = x[:, 0] - x[:, 2] + random.normal(size=25)
    frame = pd.DataFrame(x).add_prefix("x").assign(constant=0.1, y=y)
    solution = unbend.fit(frame, f"y ~ . using elasticnet({penalty}, {alpha})").solution
    assert solution.estimates[-1] == 0
    slopes = solution.estimates[1:-1] * x.std(axis=0)
    pull = solution.errors @ scipy.stats.zscore(x) / 25 - penalty * (1 - alpha) * slopes / y.std()
    assert pull[slopes != 0] == pytest.approx(penalty * alpha * np.sign(slopes[slopes != 0]), abs=1e-8)
    assert (np.abs(pull) <= penalty * alpha + 1e-8).all()


def test_a_penalty_that_removes_everything_is_named():
    found = unbend.fit(CARS, f"{MODEL} using lasso(100)").findings[0]
    assert (found.code, found.ways_out) == ("all_removed", (f"{MODEL} using lasso",))


@pytest.mark.parametrize(
    ("model", "words"),
    [("wt using lasso(-1)", "negative"), ("wt using elasticnet(alpha=2)", "alpha"), ("1 using ridge", "no predictor")],
)
def test_refusals(model, words):
    with pytest.raises(unbend.UnbendError, match=words):
        unbend.fit(CARS, f"mpg ~ {model}")
