import pandas as pd
import pytest


@pytest.fixture
def data() -> pd.DataFrame:
    """The expected values in this folder are R's for this table."""
    return pd.DataFrame(
        {
            "x": [1.5, 2, 3.5, 4, 5, 6.5, 7, 8, 9.5, 11, 12, 14, 15.5, 18],
            "w": [7.0, 2, 9, 4, 12, 3, 8, 15, 5, 11, 6, 14, 10, 20],
            "g": list("abcabcabcabcab"),
            "h": ["hi", "lo"] * 7,
            "y": [3.1, 2.6, 5.4, 4.7, 8.8, 6.1, 9.9, 16.2, 11.5, 21.4, 17.3, 35.8, 33.6, 61.2],
        }
    )
