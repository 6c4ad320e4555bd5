"""The `unbend` command."""

import argparse
import sys
from collections.abc import Sequence

from unbend import launch
from unbend.analysis.errors import UnbendError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("unbend")
    parser.add_argument("data", nargs="?")
    parser.add_argument("--model")
    parser.add_argument("--port", type=int)
    parser.add_argument("--no-browser", action="store_true")
    args = parser.parse_args(arguments)
    try:
        launch.explore(args.data, args.model, port=args.port, browser=not args.no_browser)
    except UnbendError as error:
        print(error, file=sys.stderr)
        return 1
    return 0
