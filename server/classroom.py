"""gunicorn, set up so that no one request can hold up a class."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from gunicorn.app.base import BaseApplication
from threadpoolctl import threadpool_limits
from werkzeug.wrappers import Response

from unbend.server import UPLOAD

SILENT_SECONDS = 30


class Classroom(BaseApplication):
    def __init__(
        self, factory: Callable[[], WSGIApplication], listener: socket.socket, workers: int | None, seconds: float
    ) -> None:
        # Workers share the cores, so BLAS gets one thread: by the environment if it is yet to load, or else directly.
        os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
        threadpool_limits(1, user_api="blas")
        # Built once, before the fork: a fault shows at the start, and a new worker is ready at once.
        self.app = _with_deadline(factory(), seconds)
        self.settings = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers or max(2, min(os.cpu_count() or 2, 8)),
            # Threads start on demand. There are enough for a class's slow uploads, which each hold one.
            "worker_class": "gthread",
            "threads": 64,
            "keepalive": 30,
            # For a worker that is stuck while it holds the GIL, so that the deadline cannot act.
            "timeout": round(seconds) + 10,
            "graceful_timeout": 10,
            # The page's state is in the URL; this is the longest line that gunicorn will bound.
            "limit_request_line": 8190,
            "limit_request_field_size": 2**16,
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.settings.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return self.app


def _with_deadline(app: WSGIApplication, seconds: float) -> WSGIApplication:
    """A thread cannot be stopped. So a late request is refused, and its worker finishes the others and retires."""

    def work(environ: WSGIEnvironment, answer: Future[Response]) -> None:
        try:
            answer.set_result(Response.from_app(app, environ))
        except Exception as error:
            answer.set_exception(error)

    def bounded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["gunicorn.socket"].settimeout(SILENT_SECONDS)
        # An upload takes as long as the network does, and its reading has a cap of its own.
        if environ["PATH_INFO"] == UPLOAD:
            return app(environ, start_response)
        answer: Future[Response] = Future()
        threading.Thread(target=work, args=(environ, answer), daemon=True).start()
        if wait([answer], seconds).done:
            return answer.result()(environ, start_response)
        os.kill(os.getpid(), signal.SIGTERM)
        message = f"This took more than {seconds:g} seconds and was stopped. Try fewer terms or fewer rows."
        return Response(message, 503, mimetype="text/plain")(environ, start_response)

    return bounded
