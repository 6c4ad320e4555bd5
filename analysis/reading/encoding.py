"""From a text file's bytes to UTF-8."""

import numpy as np

from unbend.analysis.arrays import blocks
from unbend.analysis.errors import UnbendError
from unbend.analysis.reading.overrides import ENCODINGS, Overrides
from unbend.analysis.reading.report import Report
from unbend.analysis.table import Choice

_BOM = "\ufeff".encode()


def as_utf8(data: memoryview, given: Overrides, report: Report) -> memoryview:
    encoding = given.encoding or _recognised(data)
    try:
        if encoding and (given.encoding or encoding != "utf_8"):
            data = memoryview(str(data, encoding).encode())
    except UnicodeError as error:
        raise UnbendError(f"This file is not in the encoding `{encoding}`. Choose another.") from error
    if not encoding or bytes(data[:4096]).count(0) > min(len(data), 4096) / 3:
        raise UnbendError("This file is not text in a known encoding. Save it as CSV in UTF-8, or set `encoding`.")
    report.guess("encoding", encoding, ENCODINGS)
    if encoding == "cp1252" and not given.encoding:
        report.notice(
            "The text was read as Western (Windows). If letters look wrong, choose another encoding.",
            *(Choice(f"Read as {ENCODINGS[other]}", {"encoding": other}) for other in ("utf_8", "mac_roman", "cp1251")),
        )
    return data[len(_BOM) :] if data[: len(_BOM)] == _BOM else data


def _recognised(data: memoryview) -> str | None:
    from charset_normalizer import from_bytes

    # With no chunks to judge as prose, the first encoding that decodes wins. A cell such as €5 is poor prose.
    match = from_bytes(
        _abridged(data), steps=1, chunk_size=0, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    return match.encoding if match else None


def _abridged(data: memoryview) -> bytearray:
    """Without most of its ASCII, which is slow to decode and tells nothing. It is valid wherever the whole is."""
    words, kept = np.frombuffer(data, "<u4", len(data) // 4), bytearray()
    for part in blocks(len(words)):
        high = words[part] & 0x80808080
        keep = high != 0
        # What follows a high byte stays, or two that stood apart could meet and make a character.
        keep[1:] |= high[:-1] >= 0x80000000
        keep[0] = True
        kept += words[part].compress(keep).data
    kept += data[words.nbytes :]
    return kept
