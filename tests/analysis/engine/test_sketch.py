import numpy as np
import pandas as pd
import pytest

import unbend


@pytest.mark.parametrize("noise", [0.003, 0.1, 1.0])
@pytest.mark.parametrize("model", ["boxcox(y) ~ log(x)", "boxcox(y) ~ x"])
def test_the_sketch_of_a_long_table_is_within_a_pixel_of_the_profile(noise, model):
    rng = np.random.default_rng(0)
    x = rng.uniform(5, 2000, 40_000)
    profile = unbend.fit(pd.DataFrame({"x": x, "y": x**1.5 * rng.lognormal(0, noise, len(x))}), model).profile
    grid = np.linspace(-2, 2, 81)
    exact = profile(grid)
    assert np.abs(profile.sketch(grid) - exact).max() < np.ptp(exact) / 500
