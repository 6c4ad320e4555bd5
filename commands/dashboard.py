"""The commands that run the dashboard. Nothing heavy loads before the port is claimed."""

import argparse
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from unbend import launch
from unbend.commands.line import CommandLine
from unbend.server import run


def explore(line: CommandLine) -> None:
    _add_opening(line)
    line.add_argument("--no-browser", action="store_true", help="only print the address")
    line.add_argument("--version", action="store_true", help="print the version")
    args = line.parse()
    if args.version:
        from importlib.metadata import version

        print(f"unbend {version('unbend')}")
        return
    # The browser needs the other cores, and the products here are too thin to gain from more.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    launch.explore(*_opening(line), port=args.port, browser=not args.no_browser, lessons=args.lessons)


def serve(line: CommandLine) -> None:
    _add_opening(line)
    add = line.add_argument
    add(
        "--host", metavar="H", default="127.0.0.1", help="the address to listen on; 0.0.0.0 is all (default: 127.0.0.1)"
    )
    add("--workers", metavar="N", type=_positive(int), help="server processes (default: one a core, from 2 to 8)")
    about = "a name or address that students type; repeat it for several, or give '*' for any"
    add("--allow-host", metavar="NAME", action="append", default=[], help=about)
    add("--store", metavar="DIR", help="where uploads are kept (default: $UNBEND_STORE, or your data folder)")
    add("--quota", metavar="MB", type=_positive(float), help="the size of the whole store (default: 20480)")
    about = "the longest that a request may take, uploads apart (default: 60)"
    add("--seconds", metavar="S", type=_positive(float), default=60, help=about)
    args = line.parse()
    quota = {"quota": round(args.quota * 2**20)} if args.quota else {}
    with run.listen(args.port, args.host) as listener:

        def build() -> Any:
            app = launch.build(*_opening(line), lessons=args.lessons, hosts=args.allow_host, folder=args.store, **quota)
            print(f"Unbend is serving at {run.url(listener)} (press Ctrl-C to stop)", flush=True)
            return app

        run.serve_class(build, listener, args.workers, args.seconds)


def _add_opening(line: CommandLine) -> None:
    line.add_data(optional=True)
    line.add_argument("--model", metavar="TEXT", help="the model to open on, such as 'log(y) ~ x'")
    line.add_argument("--port", metavar="N", type=int, help=f"default: the first free one from {run.DEFAULT_PORT}")
    line.add_argument("--lessons", metavar="DIR", type=_folder, help="a folder of your own lessons")


def _opening(line: CommandLine) -> tuple[Any, str | None]:
    """The data and the model. An example brings its own model."""
    name, model = line.args.data, line.args.model
    source = None if name is None else line.source()
    if source is None or model or Path(name).is_file():
        return source, model
    from unbend.analysis.examples import EXAMPLES

    return source, EXAMPLES[name].model if name in EXAMPLES else None


def _folder(text: str) -> Path:
    if not (path := Path(text).expanduser()).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {text}")
    return path


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError("give a number above 0")
        return value

    return number
