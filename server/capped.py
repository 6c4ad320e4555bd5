"""Runs a reader in a process of its own, so that a file which exhausts or crashes it leaves the server alone."""

import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

from unbend.analysis.errors import UnbendError

MAX_SECONDS = 120
MAX_MEMORY = 8 * 2**30

UNREADABLE = "The reader failed on this file, which may be damaged or too large. Save it again as CSV."
_SMALLER = "Keep only the rows and columns that you need, and save them as CSV or Parquet."
_turns = threading.Semaphore(2)


def run(module: str, *arguments: str) -> None:
    """`python -m module`. Memory is watched from outside, because only Linux enforces a limit on it."""
    # -P keeps the files of the working directory from shadowing a library.
    command = [sys.executable, "-P", "-m", module, *arguments]
    with _turns, subprocess.Popen(command, stdin=subprocess.DEVNULL) as child:
        deadline = time.monotonic() + MAX_SECONDS
        try:
            while child.poll() is None:
                _check(_memory(child.pid), deadline)
                with suppress(subprocess.TimeoutExpired):
                    child.wait(0.03)
        finally:
            child.kill()
    if child.returncode:
        raise UnbendError(UNREADABLE)


def _check(memory: int, deadline: float) -> None:
    # At three times what is still free, the reader has taken three quarters of what there was.
    if memory > min(MAX_MEMORY, 3 * psutil.virtual_memory().available):
        raise UnbendError(f"Reading this file takes more memory than the server can spare. {_SMALLER}")
    if time.monotonic() > deadline:
        raise UnbendError(f"Reading this file takes more than {MAX_SECONDS} seconds. {_SMALLER}")


def _memory(pid: int) -> int:
    """With its children: on Windows a virtual environment's Python only launches the real one."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in [process, *process.children()])
    return 0
