"""The photos that people have said something about: what recognition compares with, and `learn` trains on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    photo_id: str
    shown: tuple[int, ...] = ()  # entity ids
    refused: tuple[int, ...] = ()
    year: float | None = None


def middle_year(earliest: str | None, latest: str | None) -> float | None:
    """Of two ISO dates; None for a range with an open end."""
    return (int(earliest[:4]) + int(latest[:4])) / 2 if earliest and latest else None
