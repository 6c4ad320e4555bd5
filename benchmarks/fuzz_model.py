"""Feed random model texts and filters to `unbend.fit`. Nothing but UnbendError may come out, and no warning.

python benchmarks/fuzz_model.py [SECONDS] [SEED]
"""

import json
import random
import sys
import time
import traceback
import warnings
from collections import Counter

import numpy as np
import pandas as pd

import unbend
from unbend.analysis.steps import STEPS
from unbend.analysis.transformations import TRANSFORMATIONS

TAME = ["x", "w", "y", "share", "counts", "group", "`a b`"]
WILD = ["signed", "flag", "day", "gappy", "gappy_text", "constant", "one", "zero", "huge", "tiny", "year", "id", "yes"]
NUMBERS = ["0", "1", "2", "3", "5", "-1", "-2", "0.5", "0.05", "20", "1e300", "1e-300", "TRUE", '"a"', "pi", "."]
OPERATORS = ["+", "-", "*", "/", "^", ":", "==", "<", ">=", "&", "|", "%in%"]
KEYWORDS = ["df", "degree", "raw", "k", "lambda", "shift", "threshold", "x"]
METHODS = [
    *("ols(se=hc3)", "ols(weights={})", "robust", "lasso(0.1)", "ridge(1)", "gaussian(log)", "gamma(log)"),
    *("gamma(inverse)", "binomial(logit)", "quasibinomial(logit)", "poisson(log)", "negbin(log)", "curve(power)"),
]


def table(rows: int) -> unbend.Table:
    rng = np.random.default_rng(rows)
    x, gaps = rng.uniform(1, 9, rows), np.arange(rows) % 4 == 1
    columns = {
        "x": x,
        "w": rng.lognormal(size=rows),
        "y": np.exp(0.3 * x + rng.normal(0, 0.2, rows)),
        "share": rng.uniform(size=rows),
        "counts": rng.poisson(2, rows),
        "group": rng.choice(list("abc"), rows),
        "a b": 2 * x + 1,
        "signed": rng.normal(0, 50, rows),
        "flag": x > 5,
        "day": pd.date_range("2020-01-01", periods=rows),
        "gappy": np.where(gaps, np.nan, x**2),
        "gappy_text": np.where(gaps, None, rng.choice(["u", "v"], rows)),
        "constant": 0.1,
        "one": "only",
        "zero": 0,
        "huge": rng.uniform(1, 9, rows) * 1e150,
        "tiny": rng.uniform(1, 9, rows) * 1e-150,
        "year": rng.integers(2000, 2012, rows),
        "id": [f"r{row}" for row in range(rows)],
        "yes": rng.choice(["no", "yes"], rows),
    }
    return unbend.read(pd.DataFrame(columns))


def expression(rng: random.Random, depth: int, functions: list[str]) -> str:
    draw = rng.random()
    if not depth or draw < 0.3:
        return rng.choice(rng.choices([TAME, WILD, NUMBERS], [10, 7, 1])[0])
    inner = expression(rng, depth - 1, functions)
    other = rng.choice(NUMBERS) if rng.random() < 0.6 else expression(rng, depth - 1, functions)
    if draw < 0.8:
        options = rng.choices(["", f", {other}", f", {rng.choice(KEYWORDS)}={other}"], [12, 4, 1])[0]
        return f"{rng.choice(functions)}({inner}{options})"
    return rng.choice(["I({})", "I({})", "({})", "I(-{})"]).format(f"{inner} {rng.choice(OPERATORS)} {other}")


def garbled(rng: random.Random, text: str) -> str:
    if rng.random() < 0.9:
        return text
    at = rng.randrange(len(text))
    return text[:at] + rng.choice([*"()`'\"~,=.\\!-^{é\0\n", "", " using "]) + text[at + rng.randrange(3) :]


def case(rng: random.Random) -> tuple[str, str | None]:
    def term() -> str:
        return expression(rng, rng.randrange(4), [*STEPS])

    right = term() + "".join(rng.choice([" + ", " + ", " * ", ":", " - "]) + term() for _ in range(rng.randrange(3)))
    method = f" using {rng.choice(METHODS).format(term())}" if rng.random() < 0.25 else ""
    response = expression(rng, rng.randrange(3), [*TRANSFORMATIONS])
    model = f"{response} ~ {right}{rng.choice(['', '', '', ' - 1'])}{method}"
    where = f"{term()} {rng.choice(OPERATORS[6:])} {rng.choice(NUMBERS)}"
    return garbled(rng, model), garbled(rng, where) if rng.random() < 0.15 else None


def run(data: unbend.Table, model: str, where: str | None) -> str:
    with warnings.catch_warnings(action="error"):
        try:
            fit = unbend.fit(data, model, where)
        except unbend.UnbendError:
            return "refused"
        json.dumps(fit.to_dict(), allow_nan=False)
        try:
            fit.predict(data)
        except unbend.UnbendError:
            return "fitted"
    return "predicted"


def main(seconds: float = 120, seed: float = 0) -> int:
    rng, tables = random.Random(seed), [table(rows) for rows in (2, 3, 6, 30, 40, 60)]
    outcomes: Counter[str] = Counter()
    places, end = set(), time.monotonic() + seconds
    while time.monotonic() < end:
        data, (model, where) = rng.choice(tables), case(rng)
        try:
            outcomes[run(data, model, where)] += 1
        except Exception as error:
            outcomes["crashed"] += 1
            frame = [each for each in traceback.extract_tb(error.__traceback__) if "site-pack" not in each.filename][-1]
            if (place := f"{frame.filename}:{frame.lineno}") not in places:
                places.add(place)
                print(f"{place}: {error!r:.120}\n    {model!r} where {where!r}, {len(data.frame)} rows")
    print(dict(outcomes))
    return int(bool(places))


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
