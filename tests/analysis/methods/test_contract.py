"""What every registered method, link and named curve must do."""

import json

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.methods import METHODS
from unbend.analysis.methods.curves.named import CURVES

pytestmark = pytest.mark.filterwarnings("error")

RESPONSES = {"binomial": "yes", "quasibinomial": "share", "poisson": "count", "negbin": "count"}


def models():
    for name, method in METHODS.items():
        if name == "curve":
            yield from (f"y ~ x using curve({each})" for each in CURVES)
            yield "y ~ a * x^b + c * u using curve(a=1, b=1, c=0)"
            yield "log(y) ~ a + b * log(x) using curve(a=1, b=1, weights=w)"
            continue
        start = f"{RESPONSES.get(name, 'y')} ~ x + u + group using {name}"
        yield from (start, f"{start}(weights=w)")
        yield from (f"{start}({link})" for link in getattr(getattr(method, "kind", None), "links", ())[1:])


@pytest.fixture(scope="module")
def frame():
    random, n = np.random.default_rng(1), 400
    x = random.uniform(0.5, 6, n)
    mean = 20 * x / (2 + x)
    return pd.DataFrame(
        {
            "x": x,
            "u": random.normal(size=n),
            "w": random.integers(1, 4, n),
            "group": random.choice(list("abc"), n),
            "y": random.gamma(100, mean / 100),
            "count": random.negative_binomial(5, 5 / (5 + mean)),
            "yes": np.where(random.random(n) < mean / 20, "yes", "no"),
            "share": random.beta(mean, 20 - mean),
        }
    )


@pytest.fixture(scope="module", params=list(models()))
def fit(request, frame):
    return unbend.fit(frame, request.param)


def test_the_result_is_json_and_a_gap_is_explained(fit):
    result = json.loads(json.dumps(fit.to_dict(), allow_nan=False))
    assert all(row["estimate"] is not None for row in result["coefficients"])
    if None in (result["summary"]["aic"], result["summary"]["statistic"], result["coefficients"][0]["p_value"]):
        assert fit.solution.absent


def test_the_same_model_gives_the_same_result(fit, frame):
    assert unbend.fit(frame, str(fit.spec)).to_dict() == fit.to_dict()


def test_bands_lie_in_order_around_the_fitted_values(fit):
    bands = fit.solution.bands(fit.rows)
    assert bands.center == pytest.approx(fit.solution.fitted)
    assert fit.solution.center(fit.rows) == pytest.approx(fit.solution.fitted)
    ordered = np.array([bands.pred_low, bands.conf_low, bands.center, bands.conf_high, bands.pred_high])
    known = ordered[np.isfinite(ordered).all(axis=1)]
    assert (np.diff(known, axis=0) > 0).all()
    assert len(known) == 5 or fit.solution.absent


def test_a_gap_in_a_new_row_costs_that_row_alone(fit, frame):
    whole = fit.predict(frame.head(3)).drop(columns="extrapolated")
    gappy = fit.predict(frame.head(3).assign(x=[np.nan, *frame.x[1:3]])).drop(columns="extrapolated")
    assert whole[["median", "mean"]].notna().all(axis=None)
    assert gappy.iloc[0].isna().all()
    pd.testing.assert_frame_equal(gappy[1:], whole[1:])


def test_a_row_moved_nowhere_is_itself(fit):
    which = np.arange(0, 400, 7)
    assert fit.solution.moved(fit.solution.fitted[which], which) == pytest.approx(fit.solution.problem.z[which])


def test_the_guide_is_one_short_line(fit):
    guide = fit.solution.guide()
    assert guide.title and guide.reading and guide.x_label and guide.y_label
    assert 2 <= len(guide.x) == len(guide.y) <= 300
    assert np.isfinite([guide.x, guide.y]).all() and (np.diff(guide.x) >= 0).all()
    assert guide.band is None or ((guide.band[0] <= guide.y) & (guide.y <= guide.band[1])).all()
    assert not guide.log_x or guide.x[0] > 0
