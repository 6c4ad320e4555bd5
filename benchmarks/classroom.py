"""A class on one server: each student changes to a different model every 2 seconds. All of it runs on loopback.

python benchmarks/classroom.py [STUDENTS] [SECONDS]

A real browser's requests are recorded first. Each student then replays the page load, and for each change the
recorded event with a model of their own, followed by the request for frames wherever a browser would make one.
"""

import json
import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np
import orjson
from harness import TIMED, browser, server

import unbend
from unbend.components.explore.verdict import measure_text
from unbend.scene.state import State

EVERY = 2.0
TABLES = {
    "salary": ("salary", "years", ""),
    "auto": ("mpg", "horsepower", " + origin"),
    "gala": ("Species", "Elevation", " + Adjacent"),
    "cars": ("dist", "speed", ""),
    "trees": ("Volume", "Girth", " + Height"),
    "ames": ("Sale_Price", "Gr_Liv_Area", " + Year_Built"),
}


def record(url):
    """The GETs of a page load, and the last event and request for frames."""
    with browser() as page:
        seen = []
        page.on("request", lambda request: seen.append(request))
        page.goto(url)
        page.wait_for_selector("#panel-fit .trace")
        page.evaluate(TIMED, {"selector": "#lambda-slider .mark"})
        page.wait_for_selector("#lambda-slider.ready")
        gets = [urlsplit(each.url).path for each in seen if each.method == "GET" and "/job/" not in each.url]
        return gets, {urlsplit(each.url).path: (each.headers, each.post_data) for each in seen if each.method == "POST"}


def model(rng, data, student, turn):
    """No two are alike, so that no cache can answer: half move λ, and half change the right side."""
    y, x, rest = TABLES[data]
    unique = f"{student * 1000 + turn}e-6"
    if turn % 2:
        return f"boxcox({y}, {rng.uniform(-0.5, 1):.2f} + {unique}) ~ {x}{rest}"
    shape = rng.choice(["log({})", "poly({}, 2)", "poly({}, 3)", "I({})"]).format(f"{x} + {unique}")
    return f"{rng.choice([y, f'log({y})', f'boxcox({y})'])} ~ {shape}{rest}"


class Student:
    def __init__(self, url, recorded, number):
        self.link, self.number, self.rng = (
            HTTPConnection(urlsplit(url).netloc, timeout=60),
            number,
            random.Random(number),
        )
        (self.gets, self.posts), self.data = recorded, list(TABLES)[number % len(TABLES)]
        self.cookie, self.have, self.state = "", {}, str(State({"data": self.data}))
        self.changes, self.frames, self.shown, self.errors = [], [], [], 0

    def request(self, path, body=None):
        headers = (self.posts[path][0] if body else {}) | {"cookie": self.cookie}
        self.link.request("POST" if body else "GET", path, body and orjson.dumps(body), headers)
        answer = self.link.getresponse()
        self.cookie, content = answer.getheader("Set-Cookie", self.cookie).split(";")[0], answer.read()
        self.errors += answer.status != 200
        return content

    def send(self, action, value):
        body = json.loads(self.posts["/_dash-update-component"][1])
        body["inputs"][0]["value"] |= {"action": action, "value": value, "state": self.state, "have": self.have}
        reply = orjson.loads(self.request("/_dash-update-component", body))["response"]["reply"]["data"]
        self.errors += bool(reply.get("failed"))
        self.have |= {name: digest for name, (digest, _) in reply["regions"].items()}
        self.state = reply["state"]
        return reply

    def arrive(self):
        for path in self.gets:
            self.request(path)
        self.send("open", self.state)

    def work(self, start, seconds):
        start += self.rng.uniform(0, EVERY)
        for turn in range(int(seconds / EVERY)):
            # Timed from when the change was due, so that a server which falls behind cannot hide it.
            time.sleep(max((due := start + turn * EVERY) - time.perf_counter(), 0))
            text = model(self.rng, self.data, self.number, turn)
            regions = self.send("model", text)["regions"]
            self.changes.append(time.perf_counter() - due)
            rmse = re.search(r'"data-live":"rmse_original","data-text":"([^"]*)"', regions.get("verdict", ["", ""])[1])
            self.shown.append((text, State.parse(self.state)["model"], rmse and rmse[1]))
            if '"data-engaged"' in (slider := regions.get("response", ["", ""])[1]):
                stops, began = json.loads(re.search(r'"data-stops":"([^"]*)"', slider)[1]), time.perf_counter()
                self.request("/frames", {"state": self.state, "stops": stops})
                self.frames.append(time.perf_counter() - began)

    def wrong(self):
        """How many answers were not those of the API for this student's own model."""
        rmse = (
            measure_text("rmse_original", unbend.fit(unbend.example(self.data), text).rmse_original)
            for text, _, _ in self.shown
        )
        return sum(
            asked != got or shown not in (None, right)
            for (asked, got, shown), right in zip(self.shown, rmse, strict=True)
        )


def main(count=60, seconds=60):
    with server("serve") as (url, _), ThreadPoolExecutor(count) as pool:
        recorded = record(url)
        students = [Student(url, recorded, number) for number in range(count)]
        began = time.perf_counter()
        list(pool.map(Student.arrive, students))
        start = time.perf_counter()
        list(pool.map(lambda student: student.work(start, seconds), students))
    result = {"students": count, "all_arrived_s": round(start - began, 1)}
    for name in ("changes", "frames"):
        times = 1000 * np.concatenate([getattr(student, name) for student in students])
        result |= {name: len(times)} | {f"{name}_p{p}_ms": round(np.percentile(times, p)) for p in (50, 95, 99)}
    print(json.dumps(result | {"errors": sum(s.errors for s in students), "wrong": sum(s.wrong() for s in students)}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
