"""One gunicorn worker over the store in UNBEND_STORE: `python host.py SECONDS` prints its port, and serves."""

import os
import sys
import threading

from conftest import bare_app
from flask import send_file

from unbend.server.run import listen, serve_class
from unbend.server.store import Store


def build():
    app = bare_app(Store())
    app.add_url_rule("/pid", "pid", lambda: str(os.getpid()))
    app.add_url_rule("/file", "file", lambda: send_file(__file__))
    app.add_url_rule("/stuck", "stuck", lambda: threading.Event().wait())
    return app


if __name__ == "__main__":
    listener = listen(0)
    print(listener.getsockname()[1], flush=True)
    serve_class(build, listener, workers=1, seconds=float(sys.argv[1]))
