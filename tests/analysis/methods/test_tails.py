import numpy as np
import pytest
import scipy

import unbend


@pytest.mark.parametrize(("link", "log_cdf"), [("logit", scipy.special.log_expit), ("probit", scipy.special.log_ndtr)])
def test_a_row_far_on_the_wrong_side_counts_in_full(link, log_cdf):
    """Row 861 is fitted at a probability that rounds to 1, and is a 0."""
    cells = unbend.example("cells")
    fit = unbend.fit(cells, f"class ~ area + perimeter using binomial({link})")
    x = np.column_stack([np.ones(len(fit.y)), cells.frame["area"] / 100, cells.frame["perimeter"] / 10])
    best = scipy.optimize.minimize(lambda beta: -2 * log_cdf((2 * fit.y - 1) * (x @ beta)).sum(), np.zeros(3))
    assert fit.solution.estimates == pytest.approx(best.x / [1, 100, 10], rel=1e-4)
    assert fit.summary["deviance"] == pytest.approx(best.fun, rel=1e-7)
