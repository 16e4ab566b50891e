"""What the library knows about a picture file: its record, if it has one, and the entities it shows."""

from dataclasses import dataclass
from pathlib import Path

from veduta.store.checksums import photo_by_checksum
from veduta.store.database import Store
from veduta.store.entities import Entity, get_entities
from veduta.store.links import refused_for, shown_in
from veduta.store.photos import Photo


@dataclass(frozen=True)
class Subject:
    photo: Photo | None
    entities: list[Entity]
    confidence: float | None = None  # of the recognition; None where people said what it shows


def subject_of(store: Store, path: Path, checksum: str) -> Subject:
    """What people said comes first. Recognition is used only where they said nothing against it."""
    if not store.exists:
        return Subject(None, [])
    photo = photo_by_checksum(store, checksum)
    if photo and (shown := shown_in(store, photo.id)):
        return Subject(photo, get_entities(store, shown))
    from veduta.heritage.recognise.identifying import identify_file

    naming = identify_file(store, path)
    if naming.entity_id is None or (photo and naming.entity_id in refused_for(store, photo.id)):
        return Subject(photo, [])
    return Subject(photo, get_entities(store, [naming.entity_id]), naming.confidence)
