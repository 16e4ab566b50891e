"""Making, replacing and deleting photos' rows."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from veduta.store.database import Store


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
    """Returns its id: the checksum's start, or a later part where an edited file has kept that id."""
    with store.transaction() as db:
        parts = (picture.checksum[start : start + 16] for start in range(48))
        free = next(p for p in parts if not db.execute("SELECT 1 FROM photos WHERE id = ?", (p,)).fetchone())
        values = asdict(picture) | {"id": free}
        db.execute(f"INSERT INTO photos ({', '.join(values)}) VALUES (:{', :'.join(values)})", values)
    return free


def replace_picture(store: Store, photo_id: str, picture: PictureColumns) -> None:
    """The photo keeps its id and its record, and forgets the files of the picture that it was."""
    values = asdict(picture)
    assignments = ", ".join(f"{name} = :{name}" for name in values)
    with store.transaction() as db:
        db.execute(f"UPDATE photos SET {assignments} WHERE id = :id", values | {"id": photo_id})
        db.execute("DELETE FROM files WHERE photo_id = ?", (photo_id,))


def delete_photos(store: Store, photo_ids: Iterable[str]) -> list[str]:
    """With all that is stored about them. Returns their checksums."""
    delete = "DELETE FROM photos WHERE id = ? RETURNING checksum"
    with store.transaction() as db:
        return [row["checksum"] for each in photo_ids for row in db.execute(delete, (each,)).fetchall()]
