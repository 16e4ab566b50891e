"""The list of changes, and recording one. `undoing` takes them back."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from veduta.store.database import Store
from veduta.store.journal import packed, watching


@dataclass(frozen=True)
class Change:
    number: int
    time: str  # ISO, in UTC
    summary: str
    undone: bool


@dataclass
class Recording:
    number: int  # that the change will have
    newest_photo: int  # the number of the last photo that was in the library before it
    summaries: list[str] = field(default_factory=list)


@contextmanager
def recording(store: Store, summary: str | None = None) -> Iterator[Recording]:
    """A transaction that is one change in the history, unless it changes nothing. An inner one joins it."""
    current: Recording | None = getattr(store.thread, "recording", None)
    if current:
        current.summaries += [summary] if summary else []
        yield current
        return
    store.thread.last_change = None
    with store.transaction() as db, watching(db) as effect:
        newest = db.execute("SELECT coalesce(max(number), 0) FROM photos").fetchone()[0]
        current = Recording(latest_number(store) + 1, newest, [summary] if summary else [])
        store.thread.recording = current
        try:
            yield current
        finally:
            store.thread.recording = None
        if not (entries := effect()):
            return
        time = datetime.now(UTC).isoformat(timespec="seconds")
        change = Change(current.number, time, "; ".join(current.summaries), False)
        db.execute("INSERT INTO changes VALUES (:number, :time, :summary, :undone)", vars(change))
        db.execute(
            "INSERT INTO journals VALUES (?, ?, ?)", (change.number, current.newest_photo, packed(entries))
        )
    store.thread.last_change = change


def last_change(store: Store) -> Change | None:
    """What this thread's latest `recording` added to the history."""
    return getattr(store.thread, "last_change", None)


def latest_number(store: Store) -> int:
    row = store.db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'changes'").fetchone()
    return row[0] if row else 0


def list_changes(store: Store, limit: int | None = None, offset: int = 0) -> list[Change]:
    """Newest first."""
    query = "SELECT * FROM changes ORDER BY number DESC LIMIT ? OFFSET ?"
    return [as_change(row) for row in store.db.execute(query, (-1 if limit is None else limit, offset))]


def delete_changes(store: Store) -> int:
    """What they did stands. Gives how many there were."""
    with store.transaction() as db:
        db.execute("UPDATE removed_photos SET name = 'a removed photo'")
        return db.execute("DELETE FROM changes").rowcount


def as_change(row: sqlite3.Row) -> Change:
    return Change(row["number"], row["time"], row["summary"], bool(row["undone"]))
