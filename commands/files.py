"""The commands that write files."""

import os
import sys
import textwrap
from pathlib import Path

from unbend.analysis.errors import UnbendError
from unbend.analysis.words import listing
from unbend.commands.line import CommandLine
from unbend.commands.terminal import warn
from unbend.components.paper.files import FILES, file
from unbend.components.paper.pictures import scene_of
from unbend.scene.scene import Scene


def report(line: CommandLine) -> None:
    line.add_model()
    about = "the file to write, or - to print it (default: the table's name, then -report.html)"
    line.add_argument("-o", "--output", metavar="FILE", help=about)
    _add_view(line)
    args = line.parse()
    name, content = file(_scene(line), "report.html")
    _write(line, args.output or name, content)


def export(line: CommandLine) -> None:
    line.add_model()
    line.add_argument("files", metavar="WHAT", nargs="+", choices=FILES, help="one or more of those listed below")
    about = "the folder to write in, or - to print (default: the current folder)"
    line.add_argument("-o", "--output", metavar="DIR", default="", help=about)
    _add_view(line)
    line.epilog = f"WHAT:\n{textwrap.fill(', '.join(FILES), 78, initial_indent='  ', subsequent_indent='  ')}"
    args = line.parse()
    scene = _scene(line)
    for key in args.files:
        name, content = file(scene, key)
        _write(line, "-" if args.output == "-" else os.path.join(args.output, name), content)


def _add_view(line: CommandLine) -> None:
    about = "a model for the report to compare this one with; repeat it for several"
    line.add_argument("--against", metavar="MODEL", action="append", default=[], help=about)
    line.add_argument("--along", metavar="COLUMN", help="the predictor to draw the fit along")
    line.add_argument("--colour", "--color", metavar="COLUMN", help="colour the points by this column")


def _scene(line: CommandLine) -> Scene:
    args = line.args
    scene = scene_of(line.fit(), pins=args.against, along=args.along, colour=args.colour)
    for option, name, known in (("along", args.along, scene.fit.predictors), ("colour", args.colour, scene.columns)):
        if name and name not in known:
            raise UnbendError(f"--{option} cannot be `{name}`. Choose from {listing(list(known), 20)}.")
    warn(notice.message for notice in scene.table.notices)
    return scene


def _write(line: CommandLine, target: str, content: bytes) -> None:
    if target == "-":
        sys.stdout.buffer.write(content)
        return
    path, data = Path(target).expanduser(), Path(line.args.data).expanduser()
    try:
        if path.exists() and data.exists() and path.samefile(data):
            raise UnbendError(f"`{path}` is the data's own file. Give --output another.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UnbendError(f"`{path}` cannot be written: {error.strerror}. Give --output another place.") from error
    print(path)
