"""The photos that people have said something about: what recognition compares with, and `learn` trains on."""

from dataclasses import dataclass

from veduta.store.database import Store

MOST_EXAMPLES = 4000
ALWAYS_PER_ENTITY = 2


@dataclass(frozen=True)
class Example:
    photo_id: str
    shown: tuple[int, ...] = ()  # entity ids
    refused: tuple[int, ...] = ()
    year: float | None = None


# Entities take turns, so that a large one crowds out no other; within one, people's edits come first.
_LINKS = """
SELECT photo_id, entity_id, shows, earliest, latest,
    ROW_NUMBER() OVER (PARTITION BY entity_id, shows ORDER BY edited DESC, photo_id) AS turn
FROM (
    SELECT photo_id, entity_id, MIN(shows) AS shows, MAX(source = 'edit') AS edited
    FROM links GROUP BY photo_id, entity_id
) CROSS JOIN photos ON photos.id = photo_id
WHERE NOT generated AND EXISTS (SELECT 1 FROM embeddings WHERE photo_number = photos.number AND model = ?)
ORDER BY turn, photo_id, entity_id
"""


def read_examples(store: Store) -> list[Example]:
    """As the links stand now. Any leading part of the list covers the entities as evenly as can be."""
    said: dict[str, tuple[list[int], list[int], float | None]] = {}
    for row in store.db.execute(_LINKS, (store.model,)):
        if row["photo_id"] not in said:
            if len(said) >= MOST_EXAMPLES and row["turn"] > ALWAYS_PER_ENTITY:
                continue
            said[row["photo_id"]] = ([], [], middle_year(row["earliest"], row["latest"]))
        shown, refused, _ = said[row["photo_id"]]
        (shown if row["shows"] else refused).append(row["entity_id"])
    return [
        Example(each, tuple(shown), tuple(refused), year) for each, (shown, refused, year) in said.items()
    ]


def middle_year(earliest: str | None, latest: str | None) -> float | None:
    """Of two ISO dates; None for a range with an open end."""
    return (int(earliest[:4]) + int(latest[:4])) / 2 if earliest and latest else None
