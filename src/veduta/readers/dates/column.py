"""A column of dates, whose clear cells settle its ambiguous ones."""

import re
from collections.abc import Iterable
from statistics import median_low

from veduta.readers.dates.period import DateRange
from veduta.readers.dates.points import LAST_YEAR, Habits
from veduta.readers.dates.ranges import parse_date

_NUMBERS = re.compile(r"(?<![\d./-])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)(?!\d)")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_DAY_FIRST = re.compile(r"\b(dd|tt|jj|gg)\W?mm", re.IGNORECASE)
_MONTH_FIRST = re.compile(r"(?<![-/.])\bmm\W?dd", re.IGNORECASE)


class DateColumn:
    def __init__(self, header: str, cells: Iterable[str], day_first: bool | None = None) -> None:
        """`day_first` is the user's word, which beats the cells' evidence and the header's `DD/MM`."""
        texts = [cell for cell in cells if cell]
        if day_first is None:
            day_first = _order(header, texts)
        years = [int(found[0]) for text in texts if (found := _YEAR.search(text))]
        self._habits = Habits(day_first, median_low(years) if years else None)
        self._read: dict[str, DateRange | None] = {}
        # Day 1950 of a spreadsheet's count is in 1905, and must not pass for a year.
        numbers = {text for text in texts if text.isdecimal() and len(text) < 6}
        self.holds_day_numbers = sum(int(each) > LAST_YEAR for each in numbers) > len(set(texts)) / 2
        if self.holds_day_numbers:
            self._read = dict.fromkeys(numbers)

    def read(self, text: str) -> DateRange | None:
        if text not in self._read:
            self._read[text] = parse_date(text, self._habits, lenient=True)
        return self._read[text]

    def order_is_unsettled(self, text: str) -> bool:
        """Whether day and month could be either way round. The date's range then holds both readings."""
        found = _NUMBERS.search(text) if self._habits.day_first is None else None
        if not found or found[2] == ".":
            return False
        first, second = int(found[1]), int(found[3])
        return first != second and all(1 <= number <= 12 for number in (first, second))

    def century_is_unsettled(self, text: str) -> bool:
        """Whether a two-digit year fits two centuries, and no other cell says which."""
        if self._habits.typical_year is not None:
            return False
        return self.read(text) != parse_date(text, Habits(self._habits.day_first, 1900), lenient=True)


def _order(header: str, texts: list[str]) -> bool | None:
    pairs = {(int(found[1]), int(found[3])) for text in texts if (found := _NUMBERS.search(text))}
    evidence = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31}
    if evidence:
        return evidence.pop() if len(evidence) == 1 else None
    return True if _DAY_FIRST.search(header) else False if _MONTH_FIRST.search(header) else None
