"""The test client opens no connection: the names here are only headers."""

import pytest


@pytest.mark.parametrize(
    ("allowed", "host", "status"),
    [
        ([], "localhost:8050", 200),
        ([], "127.0.0.1:8050", 200),
        ([], "[::1]:8050", 200),
        ([], "other.example", 400),
        ([], "localhost.other.example", 400),
        (["Stats.example:443"], "stats.EXAMPLE:8050", 200),
        (["stats.example"], "localhost", 200),
        (["stats.example"], "other.example", 400),
        (["2001:db8::1"], "[2001:db8::1]:8050", 200),
        (["*"], "other.example", 200),
    ],
)
def test_only_known_names_are_answered(store, make_app, allowed, host, status):
    answer = make_app(store, hosts=allowed).test_client().get("/", headers={"Host": host})
    assert answer.status_code == status
    assert ("--allow-host" in answer.text) == (status == 400)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_origin_can_link_to_the_page_but_not_write(browser, files, headers):
    before = files()
    answer = browser.post("/upload?name=a.csv", data=b"x,y\n1,2\n3,4\n", headers=headers)
    assert answer.status_code == 403 and "Set-Cookie" not in answer.headers
    assert files() == before
    assert browser.get("/", headers=headers).status_code == 200


@pytest.mark.parametrize("headers", [{}, {"Origin": "http://localhost"}, {"Sec-Fetch-Site": "same-origin"}])
def test_the_page_and_scripts_can_write(browser, headers):
    assert browser.post("/upload?name=a.csv", data=b"x,y\n1,2\n3,4\n", headers=headers).status_code == 200


def test_the_page_may_load_nothing_from_outside(store, make_app):
    headers = make_app(store, script_hashes=["'sha256-abc'"]).test_client().get("/").headers
    policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == "'self'"
    assert "'sha256-abc'" in policy["script-src"] and "unsafe-inline" not in policy["script-src"]
    assert headers["Referrer-Policy"] == "same-origin"
