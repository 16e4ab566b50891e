"""Where each photo's bytes are on disk."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from veduta.store.database import Store
from veduta.store.descriptions import refresh


@dataclass(frozen=True)
class Sighting:
    """A file as it was when its checksum was taken."""

    path: Path
    size: int
    modified_ns: int  # plus its sidecar's, so that a change to either shows
    checksum: str


def record_file(store: Store, photo_id: str, file: Sighting) -> None:
    """Note that a file holds this photo, and no longer the one it held before."""
    with store.transaction() as db:
        before = photo_at(store, file.path)
        db.execute(
            "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)",
            (str(file.path), photo_id, file.size, file.modified_ns),
        )
        if before and before != photo_id:
            locate(store, [before])


def photo_at(store: Store, path: Path) -> str | None:
    row = store.db.execute("SELECT photo_id FROM files WHERE path = ?", (str(path),)).fetchone()
    return row["photo_id"] if row else None


def locate(store: Store, photo_ids: Iterable[str]) -> set[str]:
    """Point each photo at a copy that exists, or mark it offline. Returns those that moved or came back."""
    found = set()
    for photo_id in photo_ids:
        photo = store.db.execute("SELECT path, offline FROM photos WHERE id = ?", (photo_id,)).fetchone()
        if photo is None:
            continue
        rows = store.db.execute(
            "SELECT path FROM files WHERE photo_id = ? ORDER BY path != ?, rowid", (photo_id, photo["path"])
        ).fetchall()
        present = next((row["path"] for row in rows if os.path.isfile(row["path"])), None)  # noqa: PTH113
        now = (present or photo["path"], present is None)
        if now != tuple(photo):
            with store.transaction() as db:
                db.execute("UPDATE photos SET path = ?, offline = ? WHERE id = ?", (*now, photo_id))
                refresh(store, [photo_id])
            if present:
                found.add(photo_id)
    return found
