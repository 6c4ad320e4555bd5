"""Numbers as people write them: either decimal mark, thousands marks, currency, percent and accountants' signs."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.reading import cells
from unbend.analysis.reading.grid import encoded

_EXPONENT = r"(?:[eE][-+]?\d+)?"
_SPACE = "[ \xa0\u2009\u202f'’]"
_DRESSED = (
    rf"^(?P<before>[-+(]?(?:{cells.UNIT}{_SPACE}?)?[-+(]?){_SPACE}?"
    rf"(?P<digits>[.,]?\d(?:(?:[\d.,]|{_SPACE})*\d)?\.?{_EXPONENT})(?P<after>\)?(?:{_SPACE}?{cells.UNIT})?[-)]?)$"
)
_FULL_WIDTH = dict(zip("０１２３４５６７８９．，－＋％−–", "0123456789.,-+%--", strict=True))


@dataclass(frozen=True)
class Numbers:
    """Each cell's value under either decimal mark, NaN where it has none, and the signs that were taken off."""

    point: np.ndarray
    comma: np.ndarray
    units: tuple[str, ...] = ()

    def values(self, decimal: str) -> np.ndarray:
        """A cell that can only be read with the other mark is read with that."""
        first, second = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        return first if first is second else np.where(np.isnan(first), second, first)

    def proven(self) -> set[str]:
        """The decimal marks without which some cell is not a number."""
        no_point, no_comma = np.isnan(self.point), np.isnan(self.comma)
        return {mark for mark, only in ((".", no_comma & ~no_point), (",", no_point & ~no_comma)) if only.any()}

    def ambiguous(self) -> np.ndarray:
        """The indices of cells such as 1,250."""
        return np.flatnonzero((self.point < self.comma) | (self.point > self.comma))


def parse(column: pa.ChunkedArray) -> Numbers:
    return _undressed(column) or _dressed(column)


def narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers as int64 however they were spelt, so that every format gives the same table."""
    is_whole = values.dtype.kind == "f" and all(
        (np.abs(part) < 2**53).all() and (part == np.trunc(part)).all() for part in (values[:100], values)
    )
    return values.astype(np.int64) if is_whole else values


def as_text(value: float) -> str:
    return repr(value).removesuffix(".0")


def _undressed(column: pa.ChunkedArray) -> Numbers | None:
    """The quick way, for bare digits whose first cells show the decimal mark."""
    sample = [cell for cell in column[:100].to_pylist() if cell]
    for mark in ".,":
        if not any(map(cells.PROVES[mark].search, sample)):
            continue
        if not all(cells.PLAIN.fullmatch(cell.replace(mark, ".")) for cell in sample):
            continue
        if mark == "," and pc.any(pc.match_substring(column, ".")).as_py():
            continue
        try:
            values = _floats(column if mark == "." else pc.replace_substring(column, ",", "."))
        except pa.ArrowInvalid:
            continue
        nothing = np.full(len(values), np.nan)
        return Numbers(values, nothing) if mark == "." else Numbers(nothing, values)
    is_whole = pc.ascii_is_decimal(pc.replace_substring(column, "-", "", max_replacements=1))
    if pc.all(is_whole).as_py() and not any("-" in cell[1:] for cell in sample):
        with suppress(pa.ArrowInvalid):
            values = _floats(column)
            return Numbers(values, values)
    return None


def _dressed(column: pa.ChunkedArray) -> Numbers:
    texts, codes = encoded(column)
    if pc.any(pc.match_substring_regex(texts, f"[{''.join(_FULL_WIDTH)}]")).as_py():
        for wide, narrow in _FULL_WIDTH.items():
            texts = pc.replace_substring(texts, wide, narrow)
    before, digits, after = pc.extract_regex(texts, _DRESSED).flatten()
    signs = pc.binary_join_element_wise(before, after, pa.scalar("", before.type)).dictionary_encode()
    dresses = signs.dictionary.to_pylist()
    sign = np.array([*map(_sign, dresses), np.nan])[signs.indices.fill_null(len(dresses)).to_numpy()]
    point, comma = (sign * _read(digits, decimal, group) for decimal, group in (".,", ",."))
    infinite = pc.match_substring_regex(texts, "(?i)^[-+]?(?:inf|infinity|∞)$").fill_null(False)
    point[np.asarray(infinite)] = comma[np.asarray(infinite)] = np.inf
    units = {dress.strip("-+()'’" + cells.PADDING) for dress in dresses} - {""}
    return Numbers(point[codes], comma[codes], tuple(sorted(units)))


def _sign(dress: str) -> float:
    signs = "".join(character for character in dress if character in "-+()")
    return {"": 1, "+": 1, "-": -1, "()": -1}.get(signs, np.nan)


def _read(digits: pa.Array, decimal: str, group: str) -> np.ndarray:
    # The last form is India's: 12,34,567.
    whole = rf"\d+|[1-9]\d{{0,2}}(?:(?:[{group}]\d{{3}})+|(?:{_SPACE}\d{{3}})+)"
    whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}" * (group == ",")
    pattern = rf"^(?:(?:{whole})(?:[{decimal}]\d*)?|(?:\d*[{decimal}]\d+|\d+){_EXPONENT})$"
    digits = pc.if_else(pc.match_substring_regex(digits, pattern), digits, None)
    digits = pc.replace_substring_regex(pc.replace_substring(digits, group, ""), _SPACE, "")
    return _floats(pc.replace_substring(digits, decimal, "."))


def _floats(digits: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
