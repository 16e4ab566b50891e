"""Photos by the checksum of their file. A retouched file keeps its photo's id, but not its checksum."""

from veduta.store.database import Store
from veduta.store.photos import Photo, get_photos, photo_with


def checksum_of(store: Store, photo_id: str) -> str | None:
    row = store.db.execute("SELECT checksum FROM photos WHERE id = ?", (photo_id,)).fetchone()
    return row["checksum"] if row else None


def photo_by_checksum(store: Store, checksum: str) -> Photo | None:
    """None where there is no library, too."""
    photo_id = photo_with(store, checksum) if store.exists else None
    return next(iter(get_photos(store, [photo_id])), None) if photo_id else None
