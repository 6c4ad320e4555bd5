"""The `unbend` command: which subcommand runs, and how it ends."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from unbend.analysis.errors import UnbendError, near_miss
from unbend.commands.line import CommandLine

# Each is the function of that name in that module of `commands`, which loads only when it is asked for.
COMMANDS = {
    "fit": ("models", "Fit a model and print its summary."),
    "compare": ("models", "Rank models on the same rows and the same scale."),
    "step": ("models", "Choose terms by AIC or BIC."),
    "suggest": ("models", "Search transformations, curves and links for a better model."),
    "predict": ("predict", "Predict in the response's own units, with intervals."),
    "report": ("files", "Write a self-contained HTML report."),
    "export": ("files", "Write scripts, tables, figures or a spreadsheet formula."),
    "serve": ("dashboard", "Host the dashboard for a class."),
}
_ABOUT = """Open the dashboard on a table or an example, or run a command.

commands (each has its own --help):
{commands}

examples:
  unbend prices.csv
  unbend fit salary 'log(salary) ~ years'
  unbend compare cars 'dist ~ speed' 'sqrt(dist) ~ speed'"""
# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has no λ.
        sys.stdout.reconfigure(errors="replace")
    name, module, line = _choose(words)
    try:
        try:
            getattr(import_module(f"unbend.commands.{module}"), name)(line)
        finally:
            sys.stdout.flush()
    except UnbendError as error:
        from unbend.commands.terminal import complaint

        print(complaint(error, line.text_behind(error)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Or Python's last flush would fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    return 0


def _choose(words: list[str]) -> tuple[str, str, CommandLine]:
    if words and words[0] in COMMANDS:
        module, about = COMMANDS[words[0]]
        return words[0], module, CommandLine(f"unbend {words[0]}", about, words[1:])
    commands = "\n".join(f"  {name:9}{about}" for name, (_, about) in COMMANDS.items())
    line = CommandLine("unbend", _ABOUT.format(commands=commands), words)
    line.usage = "unbend [DATA] [options]\n       unbend COMMAND ..."
    if len(words) > 1 and words[0].isalpha() and words[1][:1] != "-" and (guess := near_miss(words[0], COMMANDS)):
        line.error(f"there is no command {words[0]}. Did you mean {guess}?")
    return "explore", "dashboard", line
