"""Whole dates: doubt, open ends, ranges and lists, including EDTF's ways of writing them."""

import re
from datetime import date

from veduta.readers.dates.period import DateRange
from veduta.readers.dates.points import Habits, Span, parse_point
from veduta.readers.dates.words import ABOUT, AFTER, BEFORE, CENTURY, DECADE, simplify

MAX_LENGTH = 120

_NO_HABITS = Habits()
_DOUBT = re.compile(rf"[{ABOUT}?%±]")
_OPEN_START = re.compile(rf"^(\.\.|[-/{BEFORE} ])+|{BEFORE}$")
_OPEN_END = re.compile(rf"^{AFTER}[- ]*|(\.\.|[-/{AFTER} ])+$")
_SEPARATOR = re.compile(r"\.\.|[-/,;&|]")


def parse_date(text: str, habits: Habits = _NO_HABITS, *, lenient: bool = False) -> DateRange | None:
    """The days that a text such as `ca. 1900`, `1920s` or `vor 1897` stands for; None if it is no date.

    "Approximate" is a flag, and never widens the range. `lenient` passes over unknown words, as in
    `postmarked 1912`: right for a cell known to hold a date, wrong for finding dates in a sentence.
    """
    text = text.strip()
    if len(text) > MAX_LENGTH or not re.search(r"\d|\b[XVxv][IVXivx]*", text):
        return None
    is_plain = text.isascii() and text.replace("-", "").isdigit() and text[-1] != "-"
    simple = text if is_plain else simplify(text, lenient)
    if simple is None:
        return None
    approximate = _DOUBT.search(simple) is not None
    simple = " ".join(re.sub(r"[\[\](){}]", " ", _DOUBT.sub(" ", simple)).split())
    ends = _ends(simple, habits)
    if ends is None:
        return None
    earliest, latest = (end.isoformat() if end else None for end in ends)
    return DateRange(text, earliest, latest, approximate)


def _ends(text: str, habits: Habits) -> tuple[date | None, date | None] | None:
    if span := _closed(text, habits):
        return span
    if span := _closed(_OPEN_END.sub("", text), habits):
        return span[0], None
    if span := _closed(_OPEN_START.sub("", text), habits):
        return None, span[1]
    # "after 1900, before 1910"
    return _closed(re.sub(rf"[-, ]*{BEFORE}", "-", text.lstrip(AFTER)), habits) if BEFORE in text else None


def _closed(text: str, habits: Habits) -> Span | None:
    if span := parse_point(text, habits):
        return span
    for cut in _SEPARATOR.finditer(text):
        left, right = text[: cut.start()].strip(), text[cut.end() :].strip()
        if left and right and (span := _pair(left, right, habits)):
            return span
    spans = [parse_point(part, habits) for part in re.split(r"[,;&|]| - |(?<=\d{4})[-/ ](?=\d{4})", text)]
    known = [span for span in spans if span]
    if len(known) < len(spans) or (len(known) == 2 and known[0] > known[1] and "-" in text):
        return None
    return min(span[0] for span in known), max(span[1] for span in known)


def _pair(left: str, right: str, habits: Habits) -> Span | None:
    """Either side may leave out what the other says: `1914-18`, `3-5 May 1923`, `May 3-5, 1923`."""
    if re.fullmatch(rf"\d{{4}} ?{DECADE}?", left) and re.fullmatch(rf"\d\d ?{DECADE}?", right):
        right = left[:2] + right
    elif (month := re.match(r"M\d+(?= \d\d?$)", left)) and re.fullmatch(r"\d\d?[, ]+\d{4}", right):
        right = f"{month[0]} {right}"
    elif CENTURY in left and right.isdigit():
        right += CENTURY
    end = parse_point(right, habits)
    if end is None:
        return None
    start = parse_point(left, habits)
    ends_on_a_day = end[0] == end[1] and ("M" in right or "." in right)
    if start is None and CENTURY in right:
        start = parse_point(left + CENTURY, habits)
    elif start is None and "M" in left:
        start = parse_point(f"{left} {end[1].year}", habits)
    elif start is None and ends_on_a_day and re.fullmatch(r"\d\d?\.?", left):
        start = parse_point(f"{end[0].year}-{end[0].month}-{left}", habits)
    return (start[0], end[1]) if start and start[0] <= end[1] else None
