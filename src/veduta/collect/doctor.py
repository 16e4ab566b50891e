"""`doctor`: check a library and its files, and rebuild what is derived."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from veduta.collect.derived import embed_missing, mend_thumbnail, rebuild_text, update_index
from veduta.errors import VedutaError
from veduta.pictures import PictureError, cause_of, checksum
from veduta.pretrained.names import DINO_MODEL
from veduta.progress import Progress, track
from veduta.results import Failure
from veduta.store.database import Store
from veduta.store.files import locate

CHANGED = "its checksum has changed: bring back a good copy or, if the change was meant, add it again"


@dataclass(frozen=True)
class Checkup:
    photos: int
    offline: list[Path]
    failed: list[Failure]  # files that are there, but changed or unreadable
    thumbnails_rebuilt: int
    embeddings_rebuilt: int


def check(store: Store, progress: Progress) -> Checkup:
    _check_database(store)
    ids = [row["id"] for row in store.db.execute("SELECT id FROM photos ORDER BY number")]
    locate(store, ids)
    rows = store.db.execute(
        "SELECT id, checksum, files.path FROM photos JOIN files ON photo_id = id ORDER BY number"
    ).fetchall()
    failed, thumbnails = [], 0
    for photo_id, expected, name in track(rows, "Checking files", progress):
        path = Path(name)
        try:
            if checksum(path) == expected:
                thumbnails += mend_thumbnail(store, photo_id, path)
            else:
                failed.append(Failure(path, CHANGED))
                # The size and time may be as they were, and then `add` would skip the file.
                with store.transaction() as db:
                    db.execute("UPDATE files SET size = -1 WHERE path = ?", (name,))
        except (FileNotFoundError, NotADirectoryError):
            continue  # reported as offline, if it was the last copy
        except OSError as error:
            failed.append(Failure(path, cause_of(error)))
        except PictureError as error:
            failed.append(Failure(path, str(error)))
    embeddings = sum(embed_missing(store, model, progress) for model in (store.model, DINO_MODEL))
    rebuild_text(store, ids, progress)
    shutil.rmtree(store.cache / "index", ignore_errors=True)
    update_index(store)
    offline = [Path(row["path"]) for row in store.db.execute("SELECT path FROM photos WHERE offline")]
    return Checkup(len(ids), offline, failed, thumbnails, embeddings)


def _check_database(store: Store) -> None:
    """Nothing is written to a damaged database, which could only make it worse."""
    (verdict,) = store.db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict == "ok" and (orphan := store.db.execute("PRAGMA foreign_key_check").fetchone()):
        verdict = f"a row of {orphan[0]} refers to nothing"
    if verdict != "ok":
        raise VedutaError(f"The library's database is damaged ({verdict}). Go back to a backup.")
