"""Writes the simulated examples beside this file: `python examples/simulate.py`."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator


def salary(rng: Generator) -> pd.DataFrame:
    """Pay rises by a fixed share each year, and its noise multiplies: a funnel."""
    years = np.linspace(0.5, 25, 100).round(1)
    pay = np.exp(10.5 + 0.068 * years + rng.normal(0, 0.22, 100))
    return pd.DataFrame({"years": years, "salary": pay.round(-1).astype(int)})


def sales(rng: Generator) -> pd.DataFrame:
    """A quadratic: each further unit of advertising brings less."""
    advertising = np.sort(rng.uniform(0.5, 15, 40)).round(1)
    sold = 7 + 2.6 * advertising - 0.105 * advertising**2 + rng.normal(0, 0.8, 40)
    return pd.DataFrame({"advertising": advertising, "sales": sold.round(2)})


def fuel(rng: Generator) -> pd.DataFrame:
    """A nearly symmetric quartic, so that the cubic term adds nothing and the next one does."""
    speed = np.repeat(np.arange(10, 80, 5), 3)
    u = (speed - 42.5) / 32.5
    mpg = 31 - u - 29 * u**2 + 14 * u**4 + rng.normal(0, 0.8, speed.size)
    return pd.DataFrame({"speed": speed, "mpg": mpg.round(1)})


def milk(rng: Generator) -> pd.DataFrame:
    """Wood's lactation curve, a·t^b·exp(-c·t), in kilograms of fat a day."""
    week = np.arange(1, 41)
    fat = 0.3 * week**0.8 * np.exp(-0.15 * week + rng.normal(0, 0.08, week.size))
    return pd.DataFrame({"week": week, "fat": fat.round(3)})


def cells(rng: Generator) -> pd.DataFrame:
    """Both measures grow with a cell's size. The class depends on its shape, the small contrast between them."""
    size, shape = rng.normal(size=(2, 1000))
    # Inverse powers give the long right tails that Box-Cox then has to find.
    area = 400 * (1 - 0.17 * (size + 0.22 * shape)) ** -2
    perimeter = 80 * (1 - 0.17 * (size - 0.22 * shape)) ** -1.0
    round_cell = rng.logistic(size=1000) < 2.2 * shape - 0.4
    kind = np.where(round_cell, "round", "irregular")
    return pd.DataFrame({"area": area.round(1), "perimeter": perimeter.round(2), "class": kind})


def eleven(rng: Generator) -> pd.DataFrame:
    """A gentle quadratic, with just enough points for degree ten to pass through them all."""
    x = np.arange(11)
    return pd.DataFrame({"x": x, "y": (5 + 0.6 * x + 0.2 * x**2 + rng.normal(0, 2, 11)).round(2)})


def parabola(rng: Generator) -> pd.DataFrame:
    """y = x², which a straight line follows well enough to earn a high R²."""
    x = np.linspace(1, 10, 46).round(1)
    return pd.DataFrame({"x": x, "y": (x**2 + rng.normal(0, 0.3, x.size)).round(2)})


SEEDS: dict[Callable[[Generator], pd.DataFrame], int] = {
    salary: 7,
    sales: 1,
    fuel: 1,
    milk: 1,
    cells: 1,
    eleven: 1,
    parabola: 1,
}

if __name__ == "__main__":
    for draw, seed in SEEDS.items():
        path = Path(__file__).with_name(f"{draw.__name__}.csv")
        draw(np.random.default_rng(seed)).to_csv(path, index=False, lineterminator="\n")
