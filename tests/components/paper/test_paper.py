"""Static figures, the report and the files that a fit is taken away as."""

import base64
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.components import export
from unbend.components import figure as fig
from unbend.components.paper.drawing import image
from unbend.components.paper.files import FILES, file
from unbend.components.paper.pictures import scene_of
from unbend.components.paper.report import notebook_html, report

NAMES = ["=1+1", "<b>x</b>", 'a"); quit("', "$x$"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.sources += [value for key, value in attrs if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def labels(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def fitted(key, model, **options):
    return unbend.fit(unbend.example(key), model, **options)


def plain_figure(label="x"):
    return fig.Figure("", fig.axis(label, [0, 1]), fig.axis("y", [0, 1]), [fig.line([0, 1], [0, 1])])


def test_every_kind_of_layer_and_axis_is_drawn():
    x = np.array([1.0, 2, np.nan, 3])
    layers = [
        fig.points(x, x, groups=np.arange(4)),
        fig.points(x, x, hollow=True),
        fig.line(x, [1, np.inf, 2, 1e300]),
        fig.band(x, x - 1, x + np.inf),
        fig.boxes(x, x + 0.5, 0, x),
        fig.rule(x=2, label="upright"),
        fig.rule(y=2, label="level"),
        fig.marker(2, 2, "here"),
    ]
    across = [
        fig.axis("log", x, kind="log"),
        fig.axis("date", [0, 2000], kind="date"),
        fig.categories("levels", ["a", "b\x01", "c", "中"]),
        fig.axis("shifted", x, shift=50_000),
        fig.axis("tiny", x * 1e-20, shift=0.2),
    ]
    found = labels(image([fig.Figure("", each, fig.axis("y", x), layers) for each in across], "svg", ["key"]))
    assert {"upright", "level", "here", "100", "1972", "中", "50002.0", "tiny − 0.2", "key"} <= set(found)


def test_threads_and_a_users_settings_do_not_change_a_figure():
    expected = image([plain_figure()], "svg")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}), ThreadPoolExecutor(3) as pool:
        assert set(pool.map(lambda _: image([plain_figure()], "svg"), range(3))) == {expected}
        assert matplotlib.rcParams["text.usetex"]


def test_names_stay_text():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.uniform(1, 2, 40) for name in NAMES} | {"g": NAMES * 10})
    table = replace(unbend.read(frame), name='../<b>x</b>=1+1"); quit("')
    fit = unbend.fit(table, "log(`$x$`) ~ " + " + ".join(f"`{name}`" for name in NAMES[:3]) + " + g")
    name, svg = file(scene_of(fit, along=NAMES[1], colour="g"), "fit.svg")
    assert name == "b-x-b-1-1-quit-fit.svg"
    assert sorted(each for each in labels(svg) if each in NAMES) == sorted([*NAMES, "<b>x</b>"])
    assert "$x$, adjusted" in labels(svg)
    for html in (report(fit, ["`$x$` ~ `<b>x</b>`", "<b>y</b> ~"]), notebook_html(fit)):
        assert all(name in Page(html).text for name in NAMES)
        assert "b" not in Page(html).tags
    assert "$x$" not in html


def test_the_report_is_whole_and_needs_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("UNBEND_STORE", str(tmp_path / "store"))
    fit = fitted("auto", "boxcox(mpg) ~ horsepower + origin", where="year > 70", exclude=[200])
    page = Page(report(fit, ["mpg ~ horsepower"]))
    parts = ["Coefficients", "Equation", "What it means", "Checks", "CV RMSE", "left out by hand: 200", "We modelled"]
    assert [part for part in [str(fit.spec), "year > 70", *parts] if part not in page.text] == []
    assert not page.tags & {"script", "link", "iframe"}
    (source,) = page.sources
    assert "(c) Normal Q-Q" in labels(base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")))
    assert not (tmp_path / "store").exists()


@pytest.mark.parametrize(
    ("key", "model"),
    [
        ("cars", "dist ~ 1"),
        ("cars", "dist ~ speed using robust"),
        ("cars", "dist ~ speed using curve(power)"),
        ("trees", "Volume ~ Girth + Height using lasso(0.5)"),
        ("gala", "Species ~ log(Area) using negbin(log)"),
        ("cells", "class ~ area using binomial(logit)"),
    ],
)
def test_any_method_has_a_report(key, model):
    assert not re.search(r"\b(nan|None)\b", Page(report(fitted(key, model))).text)


def test_a_perfect_fit_has_a_report():
    assert "passes through every point" in report(unbend.fit(pd.DataFrame({"x": [1, 2], "y": [3, 5]}), "y ~ x"))


def test_the_dialog_says_why_there_is_no_formula():
    scene = scene_of(fitted("auto", "mpg ~ poly(weight, 10) * poly(year, 10)"), export="formula")
    assert "Use a script instead" in str(export.dialog(scene))


def test_every_file_is_of_its_kind():
    starts = {"png": b"\x89PNG", "svg": b"<?xml", "html": b"<!DOCTYPE", "tex": b"%", "csv": b"\xef", "txt": b"We"}
    scene = scene_of(fitted("cars", "sqrt(dist) ~ speed"))
    for key in FILES:
        assert file(scene, key)[1].startswith(starts.get(key.split(".")[1], b"PK"))
    with pytest.raises(unbend.UnbendError, match=r"Did you mean `qq\.png`"):
        file(scene, "qq.pn")
