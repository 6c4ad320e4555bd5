"""Starts the servers. It imports little, so that the port can be claimed before the statistics load."""

import ctypes
import errno
import logging
import platform
import socket
import threading
from collections.abc import Callable
from wsgiref.types import WSGIApplication

from unbend.analysis.errors import UnbendError

DEFAULT_PORT = 8050
_M_ARENA_MAX = -8


def listen(port: int | None = None, host: str = "127.0.0.1") -> socket.socket:
    """A listening socket on `port`, or else on the first free port from the default on."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(DEFAULT_PORT, DEFAULT_PORT + 100) if port is None else [port]:
        if not 0 <= candidate <= 65535:
            raise UnbendError(f"There is no port {candidate}. Choose one from 1024 to 65535.")
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=1024)
            # Connections inherit this. gunicorn sets it too late for an early one, whose every answer would wait 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise UnbendError(
                    f"Unbend cannot listen on {host}: {error.strerror}. "
                    "Give --host an address of this machine, such as 127.0.0.1, or 0.0.0.0 for all of them."
                ) from error
    if port is None:
        raise UnbendError(f"The 100 ports from {DEFAULT_PORT} on are all in use. Choose another with --port.")
    raise UnbendError(f"Port {port} is in use or reserved. Choose another, or leave out --port to get a free one.")


def share_one_heap() -> None:
    """glibc gives each thread a heap that keeps what it has freed, which doubles the memory of a long table."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def url(listener: socket.socket) -> str:
    """Where a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(app: WSGIApplication, listener: socket.socket, *, background: bool = False) -> None:
    """Serve one person with waitress: until Ctrl-C, or in the background for as long as Python runs."""
    import waitress

    from unbend.analysis.reading import limits

    # A page load queues a few requests, which is nothing to warn about.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # waitress refuses a body that reaches its limit.
    server = waitress.create_server(app, sockets=[listener], threads=8, max_request_body_size=limits.MAX_BYTES + 1)
    if background:
        threading.Thread(target=server.run, name="unbend", daemon=True).start()
    else:
        server.run()


def serve_class(
    factory: Callable[[], WSGIApplication], listener: socket.socket, workers: int | None = None, seconds: float = 60
) -> None:
    """Serve a class with gunicorn, until it is stopped. Any request but an upload is ended after `seconds`."""
    try:
        from unbend.server.classroom import Classroom
    except ModuleNotFoundError as error:
        raise UnbendError("Serving a class needs gunicorn, which runs on Linux, macOS or WSL.") from error
    Classroom(factory, listener, workers, seconds).run()
