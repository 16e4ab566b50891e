"""Dates as cataloguers type them, read as ranges of days."""

from veduta.readers.dates.column import DateColumn
from veduta.readers.dates.ranges import parse_date
from veduta.readers.dates.words import says_no_date

__all__ = ["DateColumn", "parse_date", "says_no_date"]
