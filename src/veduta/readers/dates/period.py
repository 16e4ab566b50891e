"""A date as archives know it: a range of days."""

from dataclasses import dataclass

DIGITAL_CAMERAS = "1995"  # In a scan of an old print, a date from this year on is the scanner's.


@dataclass(frozen=True)
class DateRange:
    """The words as typed, and ISO days for the two ends. An open end is None."""

    text: str
    earliest: str | None
    latest: str | None
    approximate: bool = False
