"""What the library knows about a picture file: its record, if it has one, and the entities it shows."""

from dataclasses import dataclass
from pathlib import Path

from veduta.store.database import Store
from veduta.store.entities import Entity, get_entities
from veduta.store.photos import Photo, select_photos


@dataclass(frozen=True)
class Subject:
    photo: Photo | None
    entities: list[Entity]
    confidence: float | None = None  # of the recognition; None where people said what it shows


def subject_of(store: Store, path: Path, checksum: str) -> Subject:
    """What people said comes first. Recognition is used only where they said nothing against it."""
    if not store.exists:
        return Subject(None, [])
    photo = next(iter(select_photos(store, "WHERE checksum = ?", [checksum])), None)
    said = store.db.execute(
        "SELECT entity_id, MIN(shows) FROM links WHERE photo_id = ? GROUP BY entity_id", (photo and photo.id,)
    ).fetchall()
    if shown := [entity_id for entity_id, shows in said if shows]:
        return Subject(photo, get_entities(store, shown))
    from veduta.heritage.recognise.identifying import identify_file

    naming = identify_file(store, path)
    if naming.entity_id is None or naming.entity_id in dict(said):
        return Subject(photo, [])
    return Subject(photo, get_entities(store, [naming.entity_id]), naming.confidence)
