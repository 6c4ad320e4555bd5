"""Times every job through the API, the command line and the page, with peak memory and R's time for the same job.

python benchmarks/everything.py [SIZE...] [--only WORD...] [--routes api command page r]

A size is rows, or rows x predictors: the default is 400 20000 1000000 5000x200. Prints a Markdown table for each.
The command's time includes starting Python and reading Parquet, and its peak memory is the job's.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import TIMED, UNBEND, browser, server, simulate
from jobs import jobs

from unbend.scene.state import State

DOWNLOAD = """async ([state, arg]) => {
  const began = performance.now(), body = JSON.stringify({ state, kind: "export", arg });
  const answer = await fetch("download", { method: "POST", headers: { "Content-Type": "application/json" }, body });
  await answer.blob();
  return answer.ok ? performance.now() - began : null;
}"""
# A child's peak starts from its parent's size, so a small parent goes between.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
R = """suppressMessages({{library(MASS); library(car); library(glmnet); library(sandwich)}})
d <- read.csv("{path}")
for (job in readLines("{jobs}")) cat(min(replicate({repeats}, system.time(eval(parse(text = job)))[[3]])), "\\n")"""


def through_api(chosen, frame, _):
    """The best of two. A DataFrame is read anew each time, so nothing is cached."""
    for job in (job for job in chosen if job.api):
        times = []
        for _ in range(2):
            began = time.perf_counter()
            job.api(frame)
            times.append(time.perf_counter() - began)
        yield job.name, "API", min(times)


def through_command(chosen, _, path):
    for job in (job for job in chosen if job.command):
        began, (verb, *rest) = time.perf_counter(), job.command
        done = subprocess.run(
            [sys.executable, "-Sc", PEAK, UNBEND, verb, path, *rest], stdout=subprocess.PIPE, cwd=path.parent
        )
        yield job.name, "command", None if done.returncode else time.perf_counter() - began
        yield job.name, "peak MB", None if done.returncode else int(done.stdout) // 1024


def through_page(chosen, _, path):
    with server(path, "--model", "y ~ x2", "--no-browser") as (url, _), browser(url) as page:
        for job in (job for job in chosen if job.state):
            state = str(State().changed(data="opened", **job.state))
            taken = (
                page.evaluate(DOWNLOAD, [state, job.download])
                if job.download
                else page.evaluate(TIMED, {"hash": state})
            )
            yield job.name, "page", taken and taken / 1000


def through_r(chosen, frame, path):
    if not shutil.which("Rscript") or not (chosen := [job for job in chosen if job.r]):
        return
    frame.to_csv(csv := path.with_suffix(".csv"), index=False)
    (listed := path.with_suffix(".R")).write_text("".join(f"{job.r}\n" for job in chosen))
    script = R.format(path=csv, jobs=listed, repeats=2 if frame.size < 500_000 else 1)
    printed = subprocess.run(["Rscript", "-"], input=script, text=True, capture_output=True, check=True).stdout
    yield from ((job.name, "R", float(seconds)) for job, seconds in zip(chosen, printed.split(), strict=True))


ROUTES = {"api": through_api, "command": through_command, "page": through_page, "r": through_r}


def measure(size, words, routes):
    rows, _, width = size.partition("x")
    frame = simulate(int(rows), int(width or 4))
    chosen = [
        job
        for job in jobs([name for name in frame if name[0] == "x"])
        if not words or any(w in job.name for w in words)
    ]
    found = {job.name: {} for job in chosen}
    with tempfile.TemporaryDirectory() as folder:
        frame.to_parquet(path := Path(folder) / "table.parquet")
        for route in routes:
            for name, column, value in ROUTES[route](chosen, frame, path):
                found[name][column] = value
    columns = ("API", "command", "page", "R", "R / API", "peak MB")
    print(f"\n{size}, in seconds\n\n| job | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for name, row in found.items():
        if row.get("R") and row.get("API"):
            row["R / API"] = row["R"] / row["API"]
        cells = (
            "" if key not in row else "FAILED" if row[key] is None else f"{row[key]:.{4 if key == 'peak MB' else 2}g}"
            for key in columns
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", nargs="*", default=["400", "20000", "1000000", "5000x200"])
    parser.add_argument("--only", nargs="+", default=[])
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=list(ROUTES))
    args = parser.parse_args()
    for each in args.sizes:
        measure(each, args.only, args.routes)
