"""The literals are R's, from glm and MASS::glm.nb with a tight tolerance."""

import numpy as np
import pandas as pd
import pytest
import scipy

import unbend

pytestmark = pytest.mark.filterwarnings("error")
CARS, GALA = unbend.example("mtcars"), unbend.example("gala")

# The estimates, their errors, the deviance and AIC. A gamma's AIC is at MASS::gamma.shape's shape.
FROM_R = {
    "am ~ wt using binomial": [12.04037, -4.02397, 4.5100662, 1.4365277, 19.176085, 23.176085],
    "am ~ wt using binomial(probit)": [6.7264063, -2.2577626, 2.2684345, 0.71972855, 19.19873, 23.19873],
    "am ~ wt using binomial(cloglog)": [6.8766765, -2.5074319, 2.4420555, 0.8326309, 19.797932, 23.797932],
    "carb/(cyl+2) ~ wt using binomial(weights=cyl+2)": [-1.052064, 0.1190894, 0.4836613, 0.1365217, 30.61582, 110.0062],
    "carb/(cyl+2) ~ wt using quasibinomial": [-1.1578551, 0.14636218, 0.45707415, 0.13440119, 3.6199872, np.nan],
    "mpg ~ wt using gaussian(log, weights=cyl)": [3.8861113, -0.29092165, 0.08290203, 0.02689858, 1210.074, 156.15476],
    "mpg ~ wt using gamma(weights=cyl)": [3.780386, -0.25785684, 0.095866949, 0.026942753, 3.6597579, 159.91024],
    "mpg ~ wt using gamma(inverse, weights=cyl)": [7.71015e-3, 0.01435124, 0.00418102, 1.350898e-3, 3.3074, 156.6604],
    "carb ~ wt using poisson(weights=gear)": [0.28010558, 0.24353134, 0.18843199, 0.054099876, 90.418641, 426.21081],
    "carb ~ wt using poisson(sqrt)": [0.96267512, 0.21794679, 0.3082239, 0.091779823, 21.642662, 115.00831],
    "Species ~ log(Area) using negbin": [3.2248033, 0.34988755, 0.13668909, 0.035426262, 32.603757, 283.7721],
}  # fmt: skip


def finding(fit, code):
    return next((each for each in fit.findings if each.code == code), None)


@pytest.mark.parametrize("model", FROM_R)
def test_agrees_with_r(model):
    fit = unbend.fit(GALA if "Species" in model else CARS, model)
    got = [row[key] for key in ("estimate", "std_error") for row in fit.coefficients]
    assert [*got, fit.summary["deviance"], fit.summary["aic"] or np.nan] == pytest.approx(
        FROM_R[model], rel=2e-6, nan_ok=True
    )


def test_a_logistic_model_agrees_with_r_row_by_row():
    fit = unbend.fit(CARS, "am ~ wt using binomial")
    assert fit.points()["hat"][:2] == pytest.approx([0.1257842, 0.10817124])
    assert fit.points()["cooks_d"][:2] == pytest.approx([0.01840658, 0.042439289])
    assert fit.summary["auc"] == pytest.approx(0.93319838)
    assert fit.solution.confusion() == (11, 1, 2, 18)
    assert fit.solution.confusion(0) == (13, 19, 0, 0)
    new = fit.predict({"wt": [3]}).iloc[0]
    assert [new["mean"], new["conf_low"], new["conf_high"]] == pytest.approx([0.49211561, 0.22826448, 0.76043332])
    assert new["median"] == 0 and np.isnan(new["pred_low"])


def test_the_profile_of_theta_peaks_at_the_estimate():
    fit = unbend.fit(GALA, "Species ~ log(Area) using negbin")
    guide = fit.solution.guide()
    assert fit.summary["theta"] == pytest.approx(2.5333429)
    assert (guide.x[guide.y.argmax()], guide.y.max()) == pytest.approx(guide.mark)
    assert max(guide.y[0], guide.y[-1]) < guide.cut


def draw(method, n, seed):
    random = np.random.default_rng(seed)
    x, w = random.uniform(0, 2, n), random.integers(20, 60, n)
    mean, chance = np.exp(2 + x), scipy.special.expit(x - 1)
    y = {
        "gaussian(log)": random.normal(mean, 3),
        "gamma": random.gamma(3, mean / 3),
        "poisson": random.poisson(mean),
        "negbin": random.negative_binomial(4, 4 / (4 + mean)),
        "binomial": 1 * (random.random(n) < chance),
        "binomial(weights=w)": random.binomial(w, chance) / w,
        "quasibinomial": random.beta(8 * chance, 8 * (1 - chance)),
    }[method]
    return pd.DataFrame({"x": x, "w": w, "y": y})


SPREAD = ["gaussian(log)", "gamma", "poisson", "negbin", "binomial(weights=w)", "quasibinomial"]


@pytest.mark.parametrize("method", [*SPREAD, "binomial"])
def test_a_true_model_has_normal_residuals_and_moved_rows_follow_their_new_mean(method):
    fit = unbend.fit(draw(method, 3000, 0), f"y ~ x using {method}")
    assert scipy.stats.kstest(fit.solution.residuals, "norm").pvalue > 0.01
    assert not finding(fit, "overdispersion") and not finding(fit, "separation")
    low = fit.solution.fitted.min()
    moved = fit.solution.moved(np.full(3000, low), np.arange(3000))
    assert moved.mean() == pytest.approx(low, rel=0.05)
    assert moved.min() >= fit.solution.kind.ends[0] and moved.max() <= fit.solution.kind.ends[1]


@pytest.mark.parametrize("method", SPREAD)
def test_prediction_limits_cover_new_rows_from_a_short_table(method):
    new = draw(method, 300, 99)
    limits = [unbend.fit(draw(method, 20, seed), f"y ~ x using {method}").predict(new) for seed in range(40)]
    assert 0.92 < np.mean([new.y.between(each.pred_low, each.pred_high) for each in limits]) < 0.98


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
@pytest.mark.parametrize(
    ("x", "y", "separated"),
    [
        ([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1], True),
        ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], True),
        (list("aaabbbccc"), [0, 1, 0, 1, 1, 0, 1, 1, 1], True),
        ([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1], False),
        ([1, 2, 3, 4, 5, 600], [0, 0, 1, 0, 1, 1], False),
    ],
)
def test_separation(link, x, y, separated):
    found = finding(unbend.fit(pd.DataFrame({"x": x, "y": y}), f"y ~ x using binomial({link})"), "separation")
    assert bool(found) == separated
    assert not found or (found.message.startswith("`x`") and found.ways_out == (f"y ~ 1 using binomial({link})",))


def test_separation_names_the_term_at_fault():
    frame = draw("poisson", 60, 0).assign(site=list("abc") * 20)
    frame.loc[frame.site == "c", "y"] = 0
    assert finding(unbend.fit(frame, "y ~ x + site using poisson"), "separation").ways_out == ("y ~ x using poisson",)


def test_a_way_out_of_separation_adds_no_intercept():
    frame = draw("poisson", 60, 0).assign(lost=[0, 0, 1] * 20)
    frame.loc[frame.lost == 1, "y"] = 0
    found = finding(unbend.fit(frame, "y ~ x + lost - 1 using poisson"), "separation")
    assert found.ways_out == ("y ~ x - 1 using poisson",)


def test_overdispersion_leads_to_negbin_and_its_lack_back_to_poisson():
    found = finding(unbend.fit(GALA, "Species ~ log(Area) using poisson"), "overdispersion")
    assert found.ways_out == ("Species ~ log(Area) using negbin(log)",)
    fit = unbend.fit(CARS, "carb ~ wt using negbin")
    assert finding(fit, "theta_unbounded").ways_out == ("carb ~ wt using poisson(log)",)
    assert fit.summary["theta"] is None


@pytest.mark.parametrize("unit", [1e-30, 1e30])
@pytest.mark.parametrize("method", ["gamma", "gamma(inverse)", "gaussian(log)"])
def test_the_units_of_y_do_not_matter(method, unit):
    plain, scaled = (unbend.fit(CARS.frame.eval(f"y = mpg * {k}"), f"y ~ wt using {method}") for k in (1, unit))
    assert scaled.coefficients[1]["statistic"] == pytest.approx(plain.coefficients[1]["statistic"])


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("am ~ wt using gamma", "`am` has 19 zeros (rows 4, 5"),
        ("mpg ~ wt using poisson", "`mpg` has 28 fractions"),
        ("I(carb - 2) ~ wt using negbin", "7 negative values"),
        ("carb ~ wt using binomial", "values from 0 to 1"),
        ("carb/cyl/2 ~ wt using binomial", "number of trials"),
        ("boxcox(mpg) ~ wt using gamma", "Use one or the other"),
        ("mpg ~ wt using gamma(logit)", "no link `logit`"),
        ("am ~ wt using poisson(sqrt)", "did not converge"),
    ],
)
def test_a_refusal_gives_ways_out_that_work(model, words):
    with pytest.raises(unbend.UnbendError) as refusal:
        unbend.fit(CARS, model)
    assert words in str(refusal.value) and refusal.value.ways_out
    for way in refusal.value.ways_out:
        unbend.fit(CARS, way)
