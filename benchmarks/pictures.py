"""Remakes the manual's screenshot and animation: python benchmarks/pictures.py"""

from io import BytesIO
from pathlib import Path

import numpy as np
from harness import TIMED, browser, server
from PIL import Image

from unbend.scene.state import State

DOCS = Path(__file__).parent.parent / "docs"

with server("--no-browser") as (url, _), browser(url) as page:
    page.evaluate(
        TIMED,
        {"hash": str(State({"data": "auto", "model": "log(mpg) ~ log(weight) + log(horsepower)", "colour": "origin"}))},
    )
    page.screenshot(path=DOCS / "explore.png")

    page.set_viewport_size({"width": 1200, "height": 680})
    page.evaluate(TIMED, {"hash": str(State({"data": "salary"}))})
    page.locator("[role=slider]").hover()
    page.wait_for_selector("#lambda-slider.ready")
    box, frames, waits = page.locator("#lambda-slider").bounding_box(), [], []

    def keep(milliseconds):
        page.wait_for_timeout(min(milliseconds, 300))
        frames.append(Image.open(BytesIO(page.screenshot())).convert("RGB"))
        waits.append(milliseconds)

    keep(1400)
    page.mouse.down()
    for power in [*np.arange(1, -0.75, -0.1), *np.arange(-0.6, 0.05, 0.1)]:
        page.mouse.move(box["x"] + box["width"] * (power + 2) / 4, box["y"] + 13)
        keep(90)
    page.mouse.up()
    keep(2600)
    both = Image.fromarray(np.concatenate([frames[0], frames[-1]])).quantize(255)
    first, *rest = (frame.quantize(palette=both, dither=Image.Dither.NONE) for frame in frames)
    first.save(DOCS / "slider.gif", save_all=True, append_images=rest, duration=waits, loop=0, optimize=True)
