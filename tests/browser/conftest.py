"""A real server and a real Chromium. Every test fails on an error in the console or the server's log."""

import logging
import shutil

import pytest
from playwright.sync_api import sync_playwright

from unbend import launch
from unbend.scene.state import State
from unbend.server import run


@pytest.fixture(scope="session")
def chromium(program):
    path = shutil.which("chromium-browser") or shutil.which("google-chrome") or program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    listener = run.listen(0)
    run.serve(launch.build(folder=tmp_path_factory.mktemp("store")), listener, background=True)
    return run.url(listener)


class User:
    """One person's browser. Each method returns once the page has settled."""

    def __init__(self, page, url):
        self.page, self.url, self.errors = page, url, []
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._on_console)
        page.on(
            "request", lambda r: r.url.startswith((url, "blob:", "data:")) or self.errors.append(f"outside: {r.url}")
        )

    def _on_console(self, message):
        if message.type == "error" and "status of 422" not in message.text:
            self.errors.append(message.text)

    def open(self, **state):
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}#{State().changed(**state)}" if state else self.url)
        self.page.wait_for_selector("#header h1")
        return self.settle()

    def settle(self):
        self.page.wait_for_function(
            """async () => {
                await new Promise(requestAnimationFrame);
                return !document.querySelector(":root.waiting, #working.shown");
            }"""
        )
        self.page.wait_for_selector(":root:not(.waiting)")
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return self

    def click(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name, exact=isinstance(name, str)).first.click()
        return self.settle()

    def choose(self, label, value):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(value)
        return self.settle()

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Enter")
        return self.settle()

    def upload(self, path, button="Upload"):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name=button, exact=True).click()
        with self.page.expect_response(lambda response: "/upload" in response.url, timeout=120_000):
            chooser.value.set_files(path)
        self.page.wait_for_selector("#working", state="hidden")
        return self.settle()

    def download(self, name, within="body"):
        with self.page.expect_download() as download:
            self.click(name, within)
        return download.value

    def slide(self, share, slider="#lambda-slider", release=True):
        """Press the track at a share of its width."""
        box = self.page.locator(slider).bounding_box()
        handle = self.page.locator(f"{slider} [role=slider]").bounding_box()
        self.page.mouse.move(box["x"] + share * box["width"], handle["y"] + handle["height"] / 2)
        self.page.mouse.down()
        if release:
            self.page.mouse.up()
        return self.settle()

    def point(self, row, panel="fit"):
        """Where on the page a row is drawn."""
        return self.page.locator(f"#panel-{panel} .plot").first.evaluate(
            """(plot, row) => {
                const { left, top } = plot.getBoundingClientRect();
                const layer = plot.view.points.find(each => each.rows.numbers.includes(row));
                const i = layer.rows.numbers.indexOf(row);
                return [left + layer.x[i], top + layer.y[i]];
            }""",
            row,
        )

    def figure(self, name):
        """A headline figure, such as `r_squared`."""
        return float(self.text(f"[data-live={name}]").replace(",", "").replace("−", "-"))

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    @property
    def state(self):
        return State.parse(self.page.evaluate("location.hash"))

    @property
    def model(self):
        return self.page.get_by_role("textbox", name="Model", exact=True).input_value()

    @property
    def trouble(self):
        return self.text("#trouble") if self.page.locator("#trouble").is_visible() else ""


@pytest.fixture
def new_user(chromium, url, caplog):
    """Makes browsers that share no cookies. Keywords are Playwright's, such as `viewport`."""
    users = []

    def make(at=url, **options):
        context = chromium.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        users.append(User(context.new_page(), at))
        return users[-1]

    yield make
    for each in users:
        each.page.context.close()
    assert [error for each in users for error in each.errors] == []
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture
def user(new_user):
    return new_user()
