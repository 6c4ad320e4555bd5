import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis import tuning


@pytest.mark.parametrize(
    "model", ["y ~ power(x) + w", "y ~ power(w)", "exact ~ power(x)", "y ~ power(x) + factor(rare)"]
)
def test_a_sample_leads_to_the_same_power_as_a_search_of_every_row(model, monkeypatch):
    rng = np.random.default_rng(0)
    x, w = rng.uniform(1, 10, (2, tuning.LONG + 1))
    columns = {"x": x, "w": w, "y": x**0.7 + rng.normal(0, 0.3, len(x)), "exact": x**0.5, "rare": x == x.max()}

    def found():
        fit = unbend.fit(pd.DataFrame(columns), model)
        ((node, tuned),) = fit.solution.problem.tuned.items()
        return [tuned["lambda_"], *tuning.power_profile(fit, node)[1].interval]

    quick = found()
    monkeypatch.setattr(tuning, "LONG", np.inf)
    assert quick == pytest.approx(found(), abs=1e-4)
