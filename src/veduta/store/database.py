"""A library's folder and its database."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from veduta.errors import NotFoundError, VedutaError
from veduta.pretrained.names import SIGLIP_MODEL
from veduta.store.schema import migrate, pending_migrations
from veduta.text import well_formed

DATABASE = "library.db"
BUSY_SECONDS = 120

UnavailableError = sqlite3.OperationalError
"""The database is locked, read-only or on a full disk. Its message is fit for the user."""


class _Connection(sqlite3.Connection):
    """Every name and value passes through here, so this is where one that is not text is refused."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        try:
            return super().execute(sql, parameters)
        except UnicodeEncodeError as error:
            start = max(error.start - 20, 0)
            shown = well_formed(error.object[start : error.end + 20])
            raise VedutaError(
                f"The text at {shown!r} is not valid UTF-8. Set the terminal or the script to that encoding."
            ) from None


class Store:
    """Opens nothing until it is used, and creates nothing until `create`. Each thread has its own connection.

    The folder holds the database, `thumbnails/`, `models/` (what was trained here) and `cache/`, which
    can be deleted at any time. What is cached of one photo is `cache/KIND/NAME`, where the name's stem is
    the photo's id or checksum: that is how `remove` finds it. `downloads` holds zips of many photos.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.models = self.folder / "models"
        self.cache = self.folder / "cache"
        self.downloads = self.cache / "downloads"
        self._local = threading.local()

    @property
    def exists(self) -> bool:
        return (self.folder / DATABASE).is_file()

    @property
    def db(self) -> sqlite3.Connection:
        """For reading. Write inside `transaction`."""
        if not hasattr(self._local, "db"):
            if not self.exists:
                raise NotFoundError(
                    f"There is no library at {self.folder}. Start one with: veduta add PHOTOS"
                )
            self._local.db = self._connect()
        connection: sqlite3.Connection = self._local.db
        return connection

    def open(self) -> None:
        """Raise now if there is no library, or if it cannot be opened."""
        _ = self.db

    def create(self) -> None:
        """Make the library, unless it is there already."""
        if not hasattr(self._local, "db"):
            self.folder.mkdir(parents=True, exist_ok=True)
            self._local.db = self._connect()

    def close(self) -> None:
        if hasattr(self._local, "db"):
            self._local.db.close()
            del self._local.db

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. An inner transaction joins the outer one. Other writers wait, so keep it short."""
        db = self.db
        if db.in_transaction:
            yield db
            return
        with db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def setting(self, name: str) -> str | None:
        row = self.db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return row["value"] if row else None

    def set_setting(self, name: str, value: str) -> None:
        with self.transaction() as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    @property
    def model(self) -> str:
        """The model that puts this library's pictures and text in one space."""
        return (self.setting("model") if self.exists else None) or SIGLIP_MODEL

    def thumbnail(self, photo_id: str) -> Path:
        return self.folder / "thumbnails" / photo_id[:2] / f"{photo_id}.jpg"

    def check_integrity(self) -> None:
        (verdict,) = self.db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict == "ok" and (orphan := self.db.execute("PRAGMA foreign_key_check").fetchone()):
            verdict = f"a row of {orphan[0]} refers to nothing"
        if verdict != "ok":
            raise VedutaError(f"The library's database is damaged ({verdict}). Go back to a backup.")

    def copy_database(self, folder: Path) -> int:
        """Write a consistent copy into another folder, and return how many photos it holds."""
        with closing(sqlite3.connect(folder / DATABASE)) as snapshot:
            self.db.backup(snapshot)
            return int(snapshot.execute("SELECT count(*) FROM photos").fetchone()[0])

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self.folder / DATABASE, timeout=BUSY_SECONDS, isolation_level=None, factory=_Connection
        )
        db.row_factory = sqlite3.Row
        try:
            if pending_migrations(db):
                from filelock import FileLock

                # Switching to WAL fails at once, without waiting, if another process is doing the same.
                with FileLock(self.folder / "migrate.lock"):
                    db.execute("PRAGMA journal_mode = WAL")
                    migrate(db)
            db.execute("PRAGMA foreign_keys = ON")
        except sqlite3.DatabaseError as error:
            db.close()
            raise VedutaError(f"The library at {self.folder} cannot be opened: {error}.") from error
        except VedutaError:
            db.close()
            raise
        return db
