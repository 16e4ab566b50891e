"""Making, replacing and deleting photos' rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from veduta.pretrained.names import DINO_MODEL
from veduta.store.checksums import checksum_of
from veduta.store.database import Store
from veduta.store.history import recording
from veduta.store.photos import Photo, named
from veduta.store.privacy import closed_in_own_right, keep_closed, note_origin, settle_privacy


@dataclass(frozen=True)
class PictureColumns:
    """The columns of a photo that come from its file, and from no description."""

    checksum: str
    path: str
    width: int
    height: int
    pages: int
    monochrome: bool
    generated: bool


def insert_photo(store: Store, picture: PictureColumns) -> str:
    """Returns its id: the one it had before it was removed, the checksum's start, or a later part of that."""
    with store.transaction() as db:
        parts = [
            row[0]
            for row in db.execute("SELECT id FROM removed_photos WHERE checksum = ?", (picture.checksum,))
        ]
        parts += [picture.checksum[start : start + 16] for start in range(48)]
        free = next(p for p in parts if not db.execute("SELECT 1 FROM photos WHERE id = ?", (p,)).fetchone())
        values = asdict(picture) | {"id": free}
        db.execute(f"INSERT INTO photos ({', '.join(values)}) VALUES (:{', :'.join(values)})", values)
    return free


def replace_picture(store: Store, photo_id: str, picture: PictureColumns) -> None:
    """The photo keeps its id and its record, and forgets the files of the picture that it was."""
    values = asdict(picture)
    assignments = ", ".join(f"{name} = :{name}" for name in values)
    with store.transaction() as db:
        both = (checksum_of(store, photo_id) or "", picture.checksum)
        db.execute("UPDATE OR IGNORE closures SET checksum = ?2 WHERE checksum = ?1", both)
        db.execute(f"UPDATE photos SET {assignments} WHERE id = :id", values | {"id": photo_id})
        db.execute("DELETE FROM files WHERE photo_id = ?", (photo_id,))
        note_origin(store, *both)
        note_origin(store, *both[::-1])


def delete_photos(store: Store, photos: Sequence[Photo]) -> list[str]:
    """With all that is stored about them, but for what keeps them private. Returns their checksums."""
    ids = [photo.id for photo in photos]
    with recording(store, f"Remove {named(list(photos))}") as change:
        db = store.db
        closed = closed_in_own_right(db, ids)
        db.executemany(
            "DELETE FROM closures WHERE checksum = (SELECT checksum FROM photos WHERE id = ?)",
            [(each,) for each in ids if each not in closed],
        )
        keep_closed(store, closed, change.number)
        db.executemany(
            "INSERT OR REPLACE INTO removed_photos SELECT checksum, id, ?, (SELECT vector FROM embeddings "
            "WHERE (photo_number, model) = (number, ?) AND private) FROM photos WHERE id = ?",
            [(photo.path.name, DINO_MODEL, photo.id) for photo in photos],
        )
        delete = "DELETE FROM photos WHERE id = ? RETURNING checksum"
        checksums = [row["checksum"] for each in ids for row in db.execute(delete, (each,)).fetchall()]
        settle_privacy(store, checksums=checksums)
    return checksums
