"""The cost of changing the model: a toggle's time in the page, and the server's memory over many changes.

python benchmarks/changes.py [CHANGES]
"""

import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

import psutil
from harness import TIMED, browser, server, simulate

from unbend.scene.state import State


def toggles(path):
    """Median milliseconds until all four panels are redrawn. Each model is new to the server."""
    times = {"log_ms": [], "degree_ms": []}
    with server(path, "--no-browser") as (url, _), browser(url) as page:
        for turn in range(15):
            page.evaluate(TIMED, {"hash": str(State({"data": "opened", "model": f"y ~ I(x1 + {turn + 1})"}))})
            times["log_ms"].append(page.evaluate(TIMED, {"selector": "[data-action=log_response]"}))
            times["degree_ms"].append(
                page.evaluate(TIMED, {"selector": "[data-action=degree]", "value": str(2 + turn % 5)})
            )
    return {name: round(statistics.median(values)) for name, values in times.items()}


def memory(path, changes):
    """The peak in MB within each fifth of the changes, sampled after each, and the peak of the whole run."""
    rng, used = random.Random(0), []
    with server(path, "--no-browser") as (url, process), browser(url) as page:
        for turn in range(changes):
            response = rng.choice(["y", "log(y)", "sqrt(y)", f"boxcox(y, {rng.uniform(-1, 1):.2f})"])
            shape = rng.choice(["I({})", "log({})", "poly({}, 2)", "poly({}, 4)", "ns({}, df=3)"]).format(
                f"x1 + {turn}"
            )
            model = f"{response} ~ {' + '.join([shape, *rng.sample(['x2', 'x3', 'x4', 'x5'], rng.randint(1, 4))])}"
            assert page.evaluate(TIMED, {"hash": str(State({"data": "opened", "model": model}))})
            used.append(psutil.Process(process.pid).memory_info().rss // 2**20)
        status = Path(f"/proc/{process.pid}/status")
        peak = int(status.read_text().split("VmHWM:")[1].split()[0]) // 1024 if status.exists() else max(used)
    return {
        "fifths_mb": [max(used[part * changes // 5 : (part + 1) * changes // 5]) for part in range(5)],
        "peak_mb": peak,
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder) / "small.csv", Path(folder) / "large.csv"
        simulate(2_000).to_csv(small, index=False)
        print(json.dumps({"rows": 2_000, **toggles(small)}), flush=True)
        simulate(1_000_000, 5).drop(columns=["g", "k", "b"]).to_csv(large, index=False, float_format="%.7g")
        print(json.dumps({"rows": 1_000_000, **memory(large, int(sys.argv[1]) if sys.argv[1:] else 500)}))
