import pandas as pd
import pytest

import unbend

DAYS = pd.DataFrame({"when": pd.date_range("2024-02-25", periods=10), "y": [1, 3, 2, 5, 4, 7, 9, 8, 12, 11]})


@pytest.mark.parametrize(
    "where", ['when > "2024-03-01"', "when > 2024-03-01", "2024-3-1 < when", "when + 7 > 2024-03-08"]
)
def test_a_date_needs_no_quotes(where):
    assert unbend.fit(DAYS, "y ~ when", where).summary["nobs"] == 4


@pytest.mark.parametrize("where", ["when > 2024", "when > 01/03/2024", "when > 2024-13-01", "when - 2024-03-01 > 2"])
def test_a_number_is_not_taken_for_a_date(where):
    with pytest.raises(unbend.UnbendError, match="2024-03-31"):
        unbend.fit(DAYS, "y ~ when", where)


def test_a_new_row_whose_date_cannot_be_read_is_told_the_spelling():
    with pytest.raises(unbend.UnbendError, match=r"`when`.*2024-03-31"):
        unbend.fit(DAYS, "y ~ when").predict({"when": ["27.02.2024"]})
