import socket
import urllib.request

import pytest

from unbend.analysis.errors import UnbendError
from unbend.server import run


@pytest.fixture
def busy():
    with run.listen(0) as listener:
        yield listener.getsockname()[1]


def test_a_busy_default_port_gives_way_to_a_free_one_on_loopback(busy, monkeypatch):
    monkeypatch.setattr(run, "DEFAULT_PORT", busy)
    with run.listen() as listener:
        host, port = listener.getsockname()
        assert host == "127.0.0.1" and busy < port < busy + 100
        assert run.url(listener) == f"http://127.0.0.1:{port}/"


def test_a_busy_port_that_was_asked_for_is_refused(busy):
    with pytest.raises(UnbendError, match=f"Port {busy} is in use"):
        run.listen(busy)


def test_a_connection_made_before_the_server_starts_sends_without_delay():
    with run.listen(0) as listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as early:
        assert early.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_port_out_of_range_is_refused():
    with pytest.raises(UnbendError, match="no port 70000"):
        run.listen(70000)


def test_an_unknown_host_is_explained(monkeypatch):
    def fail(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "create_server", fail)
    with pytest.raises(UnbendError, match="--host"):
        run.listen(host="nowhere.example")


def test_waitress_takes_an_upload_in_the_background(app):
    listener = run.listen(0)
    run.serve(app, listener, background=True)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(run.url(listener) + "upload?name=a.csv", b"x,y\n1,2\n3,4\n", timeout=60) as answer:
        assert b'"id"' in answer.read()
