"""What a single cell looks like. The patterns suit both Python's `re` and Arrow's RE2."""

import re

PADDING = " \t\r\n\0\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"

# These mean a gap wherever they stand.
SURE_MARKS = frozenset({"?", ".", "<NA>", "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"})
# These could be levels, so in a text column they are gaps only if the file uses them among numbers too.
WORD_MARKS = frozenset(
    {"NA", "N/A", "n/a", "na", "N.A.", "n.a.", "NaN", "nan", "NaT", "NULL", "null", "missing", "Missing"}
    | {"-", "--", "---", "–", "—", "..", "...", "*"}
)
MARKS = SURE_MARKS | WORD_MARKS | {"None", "none"}

PLAIN = re.compile(r"-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
UNIT = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪%‰]|USD|EUR|GBP|CHF|kr\.?|zł|Kč)"
# A mark cannot be grouping thousands unless it follows one to three digits and precedes exactly three.
PROVES = {
    mark: re.compile(
        rf"[{mark}](?:\d{{1,2}}|\d{{4,}})(?:\D|$)|(?:^|[^\d.,])0?[{mark}]\d|\d{{4}}[{mark}]|[{mark}]\d+[eE]"
    )
    for mark in ".,"
}

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_PART = rf"(?:\d{{4}}|\d\d?|{_MONTH})"
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt|(?P<zone_hour>[-+]\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>{_PART})(?:st|nd|rd|th)?(?P<mark>[-/. ]|\. )(?P<b>{_PART})(?:st|nd|rd|th)?"
    rf"(?:(?:[-/. ]|[.,] )(?P<c>\d{{4}}|\d\d?))?{_TIME}"
)

# Stata and SAS write 31jan2024.
RUN_TOGETHER = (rf"^(\d\d?)({_MONTH})(\d\d)", r"\1 \2 \3")

_DIGITS = r"(?:\d+(?:[.,'’ \xa0\u202f]\d{3})*(?:[.,]\d+)?|[.,]\d+|\d+\.)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(rf"[-+−(]?(?:{UNIT}\s?)?[-−(]?{_DIGITS}(?:\s?{UNIT})?[-)]?")
_DATE = re.compile(DATE)


def is_value(cell: str) -> bool:
    """Whether it looks like a number or a date, in any spelling."""
    if len(cell) > 60:
        return False
    if _NUMBER.fullmatch(cell):
        return True
    date = _DATE.fullmatch(re.sub(*RUN_TOGETHER, cell.lower()))
    return bool(date and (date["c"] or len(cell) > 6))


def is_word(cell: str) -> bool:
    return bool(cell) and cell not in MARKS and not is_value(cell)


def is_date(cell: str) -> bool:
    return is_value(cell) and not _NUMBER.fullmatch(cell)
