"""The user's changes, and taking them back."""

import json
import sqlite3
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from veduta.errors import NotFoundError, VedutaError
from veduta.store.database import Store
from veduta.store.descriptions import describe, refresh
from veduta.store.entities import drop_unused_entities, undo_entity_change
from veduta.store.importing import apply_rows

EDIT = "edit"


@dataclass(frozen=True)
class Change:
    number: int
    time: str  # ISO, in UTC
    summary: str
    undone: bool


@dataclass
class Reversal:
    """How things stood before a change."""

    # Photo, field, and a list of the earlier edit's value: empty if there was none.
    fields: list[tuple[str, str, list[Any]]] = field(default_factory=list)
    # Photo, entity, and the user's earlier word: shows, does not, or None.
    links: list[tuple[str, int, int | None]] = field(default_factory=list)
    # A rename or a merge, as `undo_entity_change` takes it.
    entities: dict[str, Any] | None = None

    def entity_ids(self) -> set[int]:
        return {entity["id"] for entity in self.entities["entities"]} if self.entities else set()

    def merges_linked_by(self, other: "Reversal") -> bool:
        return len(ids := self.entity_ids()) > 1 and any(link[1] in ids for link in other.links)

    def overlaps(self, other: "Reversal") -> bool:
        mine, theirs = ({tuple(each[:2]) for each in (*one.fields, *one.links)} for one in (self, other))
        shared = bool(mine & theirs or self.entity_ids() & other.entity_ids())
        return shared or self.merges_linked_by(other) or other.merges_linked_by(self)


def record_change(store: Store, summary: str, reversal: Reversal) -> Change:
    time = datetime.now(UTC).isoformat(timespec="seconds")
    with store.transaction() as db:
        row = db.execute(
            "INSERT INTO changes (time, summary, reversal) VALUES (?, ?, ?) RETURNING *",
            (time, summary, json.dumps(asdict(reversal))),
        ).fetchone()
    return _change(row)


def list_changes(store: Store, limit: int | None = None) -> list[Change]:
    """Newest first."""
    query = "SELECT number, time, summary, undone FROM changes ORDER BY number DESC LIMIT ?"
    return [_change(row) for row in store.db.execute(query, (-1 if limit is None else limit,))]


def undo_change(store: Store, number: int | None = None) -> Change:
    """Take back one change: the latest that stands, or an earlier one that no later change builds on."""
    with store.transaction() as db:
        standing = [
            row[0] for row in db.execute("SELECT number FROM changes WHERE NOT undone ORDER BY number")
        ]
        if not standing:
            raise NotFoundError("There is nothing to undo.")
        number = standing[-1] if number is None else number
        if number not in standing:
            raise NotFoundError(f"There is no change {number} to undo. See the list with: veduta history")
        rows = db.execute("SELECT * FROM changes WHERE number >= ? AND NOT undone ORDER BY number", (number,))
        (_, reversal), *later = [(row, Reversal(**json.loads(row["reversal"]))) for row in rows]
        for row, other in reversed(later):
            if reversal.overlaps(other):
                raise VedutaError(
                    f"Change {row['number']} ({row['summary']}) builds on this one. Undo it first."
                )
        _reverse(store, reversal)
        return _change(
            db.execute("UPDATE changes SET undone = 1 WHERE number = ? RETURNING *", (number,)).fetchone()
        )


def edited_fields(store: Store, photo_id: str) -> dict[str, Any]:
    """What the user has said about a photo, with each extra column as a field `extra:HEADER`."""
    query = "SELECT fields FROM descriptions WHERE (photo_id, kind, source) = (?, 'edit', ?)"
    row = store.db.execute(query, (photo_id, EDIT)).fetchone()
    fields: dict[str, Any] = json.loads(row["fields"]) if row else {}
    extra = fields.pop("extra", {})
    return fields | {f"extra:{header}": cell for header, cell in extra.items()}


def save_edited_fields(store: Store, photo_id: str, fields: dict[str, Any]) -> None:
    own = {name: value for name, value in fields.items() if not name.startswith("extra:")}
    extra = {name.removeprefix("extra:"): value for name, value in fields.items() if name not in own}
    describe(store, photo_id, "edit", EDIT, own | {"extra": extra} if extra else own)


def set_link(db: sqlite3.Connection, photo_id: str, entity_id: int, shows: int | None) -> None:
    db.execute(
        "DELETE FROM links WHERE (photo_id, entity_id, source) = (?, ?, ?)", (photo_id, entity_id, EDIT)
    )
    if shows is not None:
        db.execute(
            "INSERT INTO links SELECT ?, id, ?, ? FROM entities WHERE id = ?",
            (photo_id, EDIT, shows, entity_id),
        )


def _reverse(store: Store, reversal: Reversal) -> None:
    db = store.db
    if reversal.entities:
        undo_entity_change(store, reversal.entities)
        apply_rows(store, ())  # photos imported since a merge go to the entity that their row names
    named = {each[0] for each in (*reversal.fields, *reversal.links)}
    present = {each for each in named if db.execute("SELECT 1 FROM photos WHERE id = ?", (each,)).fetchone()}
    for photo_id, name, earlier in reversal.fields:
        if photo_id in present:
            fields = {key: value for key, value in edited_fields(store, photo_id).items() if key != name}
            save_edited_fields(store, photo_id, fields | {name: earlier[0]} if earlier else fields)
    for photo_id, entity_id, shows in reversal.links:
        if photo_id in present:
            set_link(db, photo_id, entity_id, shows)
            _forget_if_unlinked(store, entity_id)
    refresh(store, present)


def _forget_if_unlinked(store: Store, entity_id: int) -> None:
    """An entity that an edit brought in goes with its last link."""
    if store.db.execute(
        "DELETE FROM mentions WHERE entity_id = ?1 AND source = ?2 "
        "AND NOT EXISTS (SELECT 1 FROM links WHERE entity_id = ?1) "
        "AND NOT EXISTS (SELECT 1 FROM mentions WHERE entity_id = ?1 AND source != ?2) "
        "AND NOT EXISTS (SELECT 1 FROM entities WHERE id = ?1 AND chosen_name NOT NULL)",
        (entity_id, EDIT),
    ).rowcount:
        drop_unused_entities(store)


def _change(row: sqlite3.Row) -> Change:
    return Change(row["number"], row["time"], row["summary"], bool(row["undone"]))
