"""Text whose columns are set apart by spaces."""

import re
from itertools import pairwise

import numpy as np

from unbend.analysis.reading import cells

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_MAX_CHARACTERS = 2**25


def split(line: str, cuts: tuple[int, ...] = ()) -> list[str]:
    """At the given positions, or else at every run of spaces outside quotes."""
    if cuts and all(line[cut - 1 : cut].strip() == "" for cut in cuts):
        return [line[start:end] for start, end in pairwise((0, *cuts, None))]
    if cuts:
        return re.split(r"\s{2,}", line.strip())
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]


def cuts(data: bytes) -> tuple[int, ...]:
    """Where the columns begin, if counting words cannot tell because cells are empty or hold spaces."""
    lines = [line.decode(errors="ignore").rstrip() for line in data[: 2**20].splitlines()]
    lines = lines[:-1] if len(data) > 2**20 else lines
    after_title = max((index for index, line in enumerate(lines[:-2][:10]) if not line), default=0)
    if any(map(cells.is_value, lines[after_title + 1].split() if after_title else ())):
        after_title = 0
    lines = [line for line in lines[after_title:] if line.strip("-=+ ") and not line.startswith("#")]
    if len({len(split(line)) for line in lines}) <= 1 or any('"' in line or "\t" in line for line in lines):
        return ()
    width = max(map(len, lines))
    if width * len(lines) > _MAX_CHARACTERS:
        return ()
    is_ink = np.array([line.ljust(width) for line in lines]).view(np.uint32).reshape(len(lines), width) != ord(" ")
    # The first line may be a title that runs across the gutters.
    starts = max((_starts(is_ink[skip:]) for skip in range(min(2, len(lines) - 1))), key=len)
    pieces = [[line[start:end].split() for line in lines[2:]] for start, end in pairwise((0, *starts, None))]
    is_run_together = any(
        piece and sum(len(words) > 1 and all(map(cells.is_value, words)) for words in piece) > len(piece) / 2
        for piece in pieces
    )
    return () if is_run_together else starts


def _starts(is_ink: np.ndarray) -> tuple[int, ...]:
    """A gutter one space wide is only a space within cells, unless there are names on both sides and cells after."""
    used = np.logical_or.reduce(is_ink)
    starts = np.flatnonzero(np.diff(used, prepend=False) & used).tolist()
    spans = [slice(start, end) for start, end in pairwise((*starts, None))]
    return tuple(
        span.start
        for before, span in pairwise(spans)
        if not used[span.start - 2] or (is_ink[0, before].any() and is_ink[0, span].any() and is_ink[1:, span].any())
    )
