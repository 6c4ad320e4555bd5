"""What the benchmarks share: tables, a server in its own process, and a browser."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

UNBEND = str(Path(sys.executable).with_name("unbend"))

# Runs `act`, and gives the milliseconds until the answer to it has been painted.
TIMED = """async act => {
  const frame = () => new Promise(requestAnimationFrame), began = performance.now();
  const root = document.documentElement;
  const asked = new Promise(done => new MutationObserver(() => root.matches(".waiting") && done())
    .observe(root, { attributeFilter: ["class"] }));
  if (act.hash) location.hash = act.hash;
  else if (act.value) {
    document.querySelector(act.selector).value = act.value;
    document.querySelector(act.selector).dispatchEvent(new Event("change", { bubbles: true }));
  } else document.querySelector(act.selector).click();
  await asked;
  while (root.matches(".waiting")) await frame();
  await new Promise(done => setTimeout(done));
  return document.querySelector("#trouble.shown") ? null : performance.now() - began;
}"""


def simulate(rows, predictors=4, seed=1):
    """A positive response `y`, a count `k`, a yes-or-no `b`, a factor `g`, and numbers `x1`, `x2` and so on."""
    rng = np.random.default_rng([seed, rows])
    x = rng.uniform(1, 10, (rows, predictors))
    level = 0.5 + 0.8 * np.log(x[:, 0]) + 0.1 * x[:, 1] - 0.05 * x[:, 2]
    return pd.DataFrame(x, columns=[f"x{place + 1}" for place in range(predictors)]).assign(
        g=rng.choice(list("abcdef"), rows, p=[0.4, 0.3, 0.15, 0.1, 0.03, 0.02]),
        y=np.exp(level + rng.normal(0, 0.25, rows)),
        k=rng.poisson(np.exp(level) * rng.gamma(5, 0.2, rows)),
        b=rng.binomial(1, 1 / (1 + np.exp(2 - level))),
    )


@contextmanager
def server(*arguments):
    """Gives the address and the process of `unbend ARGUMENTS`, with a store of its own."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as store:
        command = [UNBEND, *map(str, arguments), "--port", str(port)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, env=os.environ | {"UNBEND_STORE": store}, **quiet)
        try:
            while not _answers(url := f"http://127.0.0.1:{port}/"):
                if process.poll() is not None:
                    raise SystemExit(f"{command} ended with {process.returncode}")
                time.sleep(0.1)
            yield url, process
        finally:
            process.terminate()
            process.wait()


@contextmanager
def browser(url=None):
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = chromium.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        if url:
            page.goto(url)
            page.wait_for_selector("#panel-fit .trace")
        yield page
        chromium.close()


def _answers(url):
    try:
        return urlopen(f"{url}health", timeout=300).status == 200
    except OSError:
        return False
