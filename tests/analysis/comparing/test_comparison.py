import json

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.comparing import downdating
from unbend.analysis.comparing.comparison import compare
from unbend.analysis.comparing.splitting import deal, hold_back
from unbend.analysis.comparing.sweep import sweep


def table(n=60, seed=0):
    rng = np.random.default_rng(seed)
    x, w, noise = rng.uniform(1, 10, n), rng.uniform(1, 5, n), rng.normal(size=n)
    counts = rng.poisson(np.exp(0.2 * x))
    return pd.DataFrame(
        {"x": x, "w": w, "g": rng.choice(["a", "b"], n), "y": np.exp(0.4 * x + 0.1 * noise), "k": counts}
    )


def board(data, models, **options):
    return json.loads(json.dumps(unbend.compare(data, models, **options).to_dict(), allow_nan=False))


def column(result, key):
    return [row[key] for row in result["models"]]


def codes(result):
    return [finding["code"] for finding in result["findings"]]


def test_leave_one_out_of_a_line_is_press():
    data = table()
    solution = unbend.fit(data, "y ~ x").solution
    errors = solution.errors / (1 - solution.leverage)
    (row,) = board(data, ["y ~ x"], folds=1000)["models"]
    assert row["cv_rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert row["cv_mae"] == pytest.approx(np.abs(errors).mean())
    assert row["cv_mae_se"] == pytest.approx(np.abs(errors).std(ddof=1) / np.sqrt(60))
    assert row["r_squared_original"] == pytest.approx(solution.r_squared)
    assert row["concordance"] == pytest.approx(2 * solution.r_squared / (1 + solution.r_squared))


@pytest.mark.parametrize(
    "model", ["boxcox(y) ~ ns(x, df=3)", "y ~ power(x)", "y ~ x using gamma(log)", "y ~ x using curve(exponential)"]
)
def test_everything_is_learnt_inside_each_fold(model):
    data = table()
    fold = deal(data.y.to_numpy(), 3, 4)
    predicted = pd.concat(unbend.fit(data[fold != k], model).predict(data[fold == k]) for k in range(3)).sort_index()
    (row,) = board(data, [model], folds=3, seed=4)["models"]
    assert row["cv_rmse"] == pytest.approx(np.sqrt(np.mean((data.y - predicted["mean"]) ** 2)))
    assert row["cv_coverage"] == pytest.approx(data.y.between(predicted.pred_low, predicted.pred_high).mean())


def test_a_clear_leader_is_named():
    result = board(table(200), ["y ~ x", "log(y) ~ x"])
    assert column(result, "rank") == column(result, "aic_rank") == [2, 1]
    assert result["verdict"].startswith("`log(y) ~ x` predicts best")


def test_two_spellings_of_one_model_tie():
    result = board(table(), ["log(y) ~ x", "log10(y) ~ x", "y ~ w"])
    assert column(result, "rank") == column(result, "aic_rank") == [1, 1, 3]
    assert column(result, "tied") == [True, True, False]
    assert "cannot be told apart" in result["verdict"]


def test_aic_breaks_a_tie():
    verdict = unbend.compare(unbend.example("salary"), ["salary ~ years", "log(salary) ~ years"]).verdict
    assert "cannot be told apart" in verdict and "AIC prefers `log(salary) ~ years`" in verdict


def test_a_density_is_not_ranked_against_a_mass():
    result = board(table(), ["k ~ x", "k ~ x using poisson(log)"])
    assert column(result, "likelihood") == ["density", "mass"]
    assert column(result, "delta_aic") == [0, 0]
    assert "aic_not_comparable" in codes(result)
    assert "AIC" not in result["verdict"]


@pytest.mark.parametrize(
    ("small", "large", "kind"),
    [
        ("y ~ x + I(x^2)", "y ~ poly(x, 3)", "f_tests"),
        ("log(y) ~ x", "log10(y) ~ x * g", "f_tests"),
        ("y ~ x", "y ~ ns(x, df=3)", "f_tests"),
        ("y ~ x - 1", "y ~ x", "f_tests"),
        ("k ~ x using poisson", "k ~ x + w using poisson(log)", "lr_tests"),
        ("y ~ x", "log(y) ~ x + w", None),
        ("y ~ log(x)", "y ~ poly(x, 8)", None),
        ("y ~ x", "y ~ x + w using ols(weights=w)", None),
        ("boxcox(y) ~ x", "boxcox(y) ~ x + w", None),
        ("y ~ x using robust", "y ~ x + w using robust", None),
        ("y ~ x using ridge(1)", "y ~ x + w using ridge(1)", None),
        ("k ~ x using poisson(log)", "k ~ x + w using poisson(sqrt)", None),
    ],
)
def test_only_nested_pairs_are_tested(small, large, kind):
    result = board(table(), [large, small], folds=2)
    for each in ("f_tests", "lr_tests"):
        assert [test["places"] for test in result[each]] == ([[1, 0]] if each == kind else [])


def test_the_statistics_of_nested_tests():
    data = table()
    added = unbend.fit(data, "log(y) ~ x + w").coefficients[-1]
    (test,) = board(data, ["log2(y) ~ x", "log(y) ~ x + w"])["f_tests"]
    assert (test["statistic"], test["p_value"]) == pytest.approx((added["statistic"] ** 2, added["p_value"]))
    models = ["k ~ 1 using poisson(log)", "k ~ x using poisson(log)"]
    small, large = (unbend.fit(data, model).summary["deviance"] for model in models)
    assert board(data, models)["lr_tests"][0]["statistic"] == pytest.approx(small - large)


def test_models_share_their_rows():
    data = table()
    data.loc[:4, "w"] = np.nan
    result = board(data, ["y ~ x", "y ~ x + w"], where="x > 2", exclude=[10])
    assert column(result, "nobs") == [len(data.drop(9).dropna().query("x > 2"))] * 2
    assert "rows_dropped" in codes(result)


def test_a_level_in_one_row_costs_only_that_row():
    data = table()
    data.loc[7, "g"] = "rare"
    result = board(data, ["y ~ x", "y ~ x + g"])
    assert None not in column(result, "cv_rmse")
    assert "row 8" in result["findings"][0]["message"]
    assert not codes(board(data, ["y ~ x + other(g)"]))


def test_a_model_that_fails_in_a_fold_keeps_its_other_figures():
    result = board(table(8), ["y ~ x", "y ~ poly(x, 6)"], folds=2)
    assert column(result, "rank") == [1, None]
    assert None not in column(result, "aic_original")
    assert codes(result) == ["not_validated"]


def test_a_lenient_comparison_lists_errors_and_loses_no_rows_to_them():
    data = table()
    data.loc[:4, "w"] = np.nan
    models = ["y ~ nope", "y ~ x", "y ~ log(w - 100)", "k ~ x", "y ~~"]
    result = compare(unbend.read(data), models, lenient=True).to_dict()
    assert column(result, "nobs") == [None, 60, None, None, None]
    assert [error is None for error in column(result, "error")] == [False, True, False, False, False]
    assert compare(unbend.read(data), models[:1], lenient=True).to_dict()["models"][0]["error"]


def test_no_step_learns_from_held_out_rows():
    data, model = table(100), "boxcox(y) ~ ns(x, df=3)"
    held = hold_back(data.y.to_numpy(), 0.2, 1)
    assert held[np.argsort(data.y)].reshape(20, 5).sum(axis=1).tolist() == [1] * 20
    predicted = unbend.fit(data[~held], model).predict(data[held])["mean"]
    for result in (board(data, [model], holdout=0.2, seed=1), board(data[~held], [model], holdout=data[held])):
        assert (result["test_nobs"], column(result, "nobs")) == (20, [80])
        assert column(result, "test_rmse") == pytest.approx([np.sqrt(np.mean((data.y[held] - predicted) ** 2))])


def test_a_text_response_is_scored_as_a_chance():
    data = table(100)
    result = board(data, ["g ~ x using binomial(logit)", "g ~ x + w using binomial(logit)"], holdout=0.2)
    assert column(result, "cv_rmse") == pytest.approx([0.5, 0.5], abs=0.05)
    assert column(result, "test_coverage") == [None, None]


@pytest.mark.parametrize(
    ("models", "options", "words"),
    [
        (["y ~ x", "w ~ x"], {}, "explains `w`"),
        (["y ~ x", "y ~ nope"], {}, "In `y ~ nope`"),
        ("y ~ x", {}, "list of models"),
        (["y ~ x"], {"folds": 1}, "folds"),
        (["y ~ x"], {"seed": -1}, "seed"),
        (["y ~ x"], {"holdout": 1.5}, "between 0 and 1"),
        (["y ~ x"], {"holdout": pd.DataFrame({"y": [1.0]})}, "test table"),
    ],
)
def test_refusals(models, options, words):
    with pytest.raises(unbend.UnbendError, match=words):
        unbend.compare(table(), models, **options)


@pytest.mark.parametrize(
    "work",
    [
        lambda progress: unbend.compare(table(), ["y ~ x", "y ~ w"], progress=progress),
        lambda progress: unbend.step(table(), "y ~ .", progress=progress),
        lambda progress: unbend.suggest(table(), "y ~ x + w", progress=progress),
        lambda progress: sweep(unbend.read(table()), "y ~ x", progress=progress),
    ],
)
def test_progress_rises_to_one_and_can_cancel(work):
    seen = []
    work(seen.append)
    assert len(seen) > 5 and seen == sorted(seen) and seen[0] >= 0 and seen[-1] == 1

    def cancel(done):
        if done > 0.2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        work(cancel)


def test_a_sweep_points_to_the_true_degree():
    data = table(150)
    data["y"] = (data.x - 2) * (data.x - 5) * (data.x - 9) + np.random.default_rng(1).normal(size=150)
    result = sweep(unbend.read(data), "y ~ w + x + I(x^2)", "x", 5).to_dict()
    rows = result["degrees"]
    assert result["degree"] == 3
    assert [row["model"] for row in rows[:2]] == ["y ~ w + x", "y ~ w + poly(x, 2)"]
    assert rows[0]["p_value"] is None and rows[2]["p_value"] < 1e-9 < rows[3]["p_value"]
    assert (np.diff([row["rmse_original"] for row in rows]) <= 0).all()


def test_a_sweep_keeps_the_bend_and_stops_where_the_values_do():
    data = unbend.read(table().assign(x=lambda d: np.ceil(d.x / 2.5)))
    assert str(list(sweep(data, "y ~ log(x)", degree=9).fits.values())[-1].spec) == "y ~ poly(log(x), 3)"
    with pytest.raises(unbend.UnbendError, match="not a numeric predictor"):
        sweep(data, "y ~ x + g", "g")


@pytest.mark.parametrize(
    "model",
    [
        "log(y) ~ poly(x, 3) * g + scale(w)",
        "boxcox(y, 0.3) ~ log(x) + I(w > 2)",
        "sqrt(y) ~ x - 1",
        "y ~ poly(x, 2) - 1",
        "y ~ center(x):w",
        "y ~ I(scale(x)^2)",
        "y ~ x + factor(k)",
        "y ~ ns(x, df=3)",
        "boxcox(y) ~ x",
    ],
)
def test_downdating_scores_as_refitting_does(model, monkeypatch):
    data = unbend.read(table())
    quick = compare(data, [model]).entries[0].cv
    monkeypatch.setattr(downdating, "without", lambda fit, held: None)
    slow = compare(data, [model]).entries[0].cv
    np.testing.assert_allclose(quick.errors, slow.errors, atol=1e-9)
    np.testing.assert_array_equal(quick.covered, slow.covered)


def test_a_model_is_cross_validated_once_for_the_same_rows():
    frame, kept = table(), {}
    data = unbend.read(frame.assign(w=frame.w.mask(frame.index < 3)))

    def memo(key, make, size):
        return kept[key] if key in kept else kept.setdefault(key, make())

    for models, trials in [(["y ~ x"], 1), (["y ~ factor(k)", "y ~ x"], 2), (["y ~ x"], 2), (["y ~ x", "y ~ w"], 4)]:
        assert compare(data, models, memo=memo).to_dict() == compare(data, models).to_dict()
        assert len(kept) == trials
