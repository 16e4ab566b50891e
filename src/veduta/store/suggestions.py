"""What the model thinks unlabelled photos show, kept apart from what people said."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from veduta.store.database import Store
from veduta.store.photos import get_photos


@dataclass(frozen=True)
class Suggestion:
    photo_id: str
    path: Path
    thumbnail: Path
    entity: str
    entity_id: int
    confidence: float


def list_suggestions(
    store: Store, entity_id: int | None = None, limit: int | None = None
) -> list[Suggestion]:
    """Those that nobody has confirmed or rejected yet, the surest first."""
    rows = store.db.execute(
        "SELECT photo_id, name, entity_id, confidence FROM open_suggestions "
        "JOIN entities ON entities.id = entity_id WHERE ?1 IS NULL OR entity_id = ?1 "
        "ORDER BY confidence DESC, photo_id LIMIT ?2",
        (entity_id, -1 if limit is None else limit),
    ).fetchall()
    photos = {photo.id: photo for photo in get_photos(store, [row[0] for row in rows])}
    return [
        Suggestion(each, photos[each].path, photos[each].thumbnail, *rest)
        for each, *rest in rows
        if each in photos
    ]


def is_suggested(store: Store, entity_id: int) -> bool:
    query = "SELECT 1 FROM open_suggestions WHERE entity_id = ? LIMIT 1"
    return bool(store.db.execute(query, (entity_id,)).fetchone())


def replace_suggestions(store: Store, guesses: Iterable[tuple[str, int | None, float]]) -> int:
    """From each photo's id, its entity or None, and the confidence. Returns how many were saved.

    Photos and entities that were removed meanwhile are passed over.
    """
    rows = list(guesses)
    with store.transaction() as db:
        db.executemany("DELETE FROM suggestions WHERE photo_id = ?", [row[:1] for row in rows])
        inserted = db.executemany(
            "INSERT INTO suggestions SELECT photos.id, entities.id, ?3 FROM photos, entities "
            "WHERE photos.id = ?1 AND entities.id = ?2",
            rows,
        )
    return max(inserted.rowcount, 0)


def clear_suggestions(store: Store) -> None:
    with store.transaction() as db:
        db.execute("DELETE FROM suggestions")
