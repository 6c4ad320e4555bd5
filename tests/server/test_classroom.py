"""Real gunicorn servers on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest

from unbend.server.store import Store

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="gunicorn does not run on Windows")

HOST = Path(__file__).with_name("host.py")
CSV = b"x,y\n1,2\n3,4\n"
ROWS = {"x": [1, 3], "y": [2, 4]}
PATIENCE = 60


@contextmanager
def server(folder, seconds=PATIENCE):
    command, environment = [sys.executable, HOST, str(seconds)], os.environ | {"UNBEND_STORE": str(folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("store")


@pytest.fixture(scope="module")
def ports(folder):
    with ExitStack() as stack:
        yield [stack.enter_context(server(folder)) for _ in range(2)]


class Browser:
    """Keeps its cookie from one port to the next, as browsers do."""

    cookie = ""

    def ask(self, port, path, body=None):
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
            connection.request("GET" if body is None else "POST", path, body, {"Cookie": self.cookie})
            answer = connection.getresponse()
            self.cookie = answer.getheader("Set-Cookie", self.cookie).partition(";")[0]
            return answer.status, answer.read()

    def json(self, port, path, body=None):
        return json.loads(self.ask(port, path, body)[1])


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.02)


@contextmanager
def half_an_upload(port, folder, browser):
    """Gives the file that the server is writing."""
    part, earlier = CSV + b"5,6\n" * 50_000, set(folder.glob("incoming/*/original.csv"))
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        headers = {"Cookie": browser.cookie, "Content-Length": str(2 * len(part))}
        connection.request("POST", "/upload?name=b.csv", part, headers)
        until(lambda: set(folder.glob("incoming/*/original.csv")) - earlier)
        (written,) = set(folder.glob("incoming/*/original.csv")) - earlier
        until(lambda: written.stat().st_size)
        yield written


def test_what_one_server_changes_holds_at_once_in_another(ports):
    (one, two), ann, bob = ports, Browser(), Browser()
    table = "/tables/" + ann.json(one, "/upload?name=a.csv", CSV)["id"]
    assert ann.json(two, table) == ROWS
    for action, status in (("unshare", 404), ("share", 200), ("unshare", 404), ("share", 200), ("delete", 404)):
        ann.ask(one, f"{table}/{action}", b"")
        assert bob.ask(two, table)[0] == status
    assert ann.ask(two, table)[0] == 404


def test_killing_a_worker_in_mid_upload_loses_no_table(ports, folder):
    port, ann = ports[0], Browser()
    kept, worker = ann.json(port, "/upload?name=a.csv", CSV)["id"], ann.json(port, "/pid")
    with half_an_upload(port, folder, ann) as written:
        os.kill(worker, signal.SIGKILL)
        until(lambda: not psutil.pid_exists(worker))
    assert ann.json(port, "/tables") == [kept]
    assert ann.json(port, f"/tables/{kept}") == ROWS
    assert ann.ask(port, "/upload?name=a.csv", CSV)[0] == 200

    for path in (written, written.parent):
        os.utime(path, (0, 0))
    Store(folder)
    assert not written.parent.exists()


def test_a_slow_upload_holds_nobody_up_and_a_dropped_one_is_not_stored(ports, folder):
    port, ann = ports[0], Browser()
    ann.ask(port, "/")
    with half_an_upload(port, folder, ann) as written:
        assert Browser().ask(port, "/upload?name=a.csv", CSV)[0] == 200
    until(lambda: not written.parent.exists())
    assert ann.json(port, "/tables") == []


def test_a_file_is_served_whole(ports):
    assert Browser().ask(ports[0], "/file") == (200, HOST.read_bytes())


def test_a_late_request_is_refused_and_its_worker_is_replaced(folder):
    with server(folder, seconds=1.5) as port:
        ann = Browser()
        worker = ann.json(port, "/pid")
        status, message = ann.ask(port, "/stuck")
        assert status == 503 and b"more than 1.5 seconds" in message
        until(lambda: not psutil.pid_exists(worker))
        assert ann.json(port, "/pid") != worker
