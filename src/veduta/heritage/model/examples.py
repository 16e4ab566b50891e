"""The photos that people have said something about: what recognition compares with, and `learn` trains on."""

from collections.abc import Iterable
from dataclasses import dataclass

from veduta.store.links import Label

MOST_EXAMPLES = 4000
ALWAYS_PER_ENTITY = 2


@dataclass(frozen=True)
class Example:
    photo_id: str
    shown: tuple[int, ...] = ()  # entity ids
    refused: tuple[int, ...] = ()
    year: float | None = None


def choose_examples(labels: Iterable[Label]) -> list[Example]:
    """The labels come by turns, so any leading part of the list covers the entities as evenly as can be."""
    said: dict[str, tuple[list[int], list[int], float | None]] = {}
    for label in labels:
        if label.photo_id not in said:
            if len(said) >= MOST_EXAMPLES and label.turn > ALWAYS_PER_ENTITY:
                continue
            said[label.photo_id] = ([], [], middle_year(label.earliest, label.latest))
        shown, refused, _ = said[label.photo_id]
        (shown if label.shows else refused).append(label.entity_id)
    return [
        Example(each, tuple(shown), tuple(refused), year) for each, (shown, refused, year) in said.items()
    ]


def middle_year(earliest: str | None, latest: str | None) -> float | None:
    """Of two ISO dates; None for a range with an open end."""
    return (int(earliest[:4]) + int(latest[:4])) / 2 if earliest and latest else None
