"""Renaming and merging. Each returns a JSON-ready record that `undo_entity_change` takes back."""

import sqlite3
from typing import Any

from veduta.errors import VedutaError
from veduta.readers.names import name_key
from veduta.store.database import Store
from veduta.store.descriptions import refresh
from veduta.store.entities.records import AMONG, get_entity
from veduta.store.entities.saving import derive, drop_unused_entities

Change = dict[str, Any]


def rename_entity(store: Store, entity_id: int, name: str) -> Change:
    """The names that its sources use stay as other names, and importing them again changes nothing."""
    name = " ".join(name.split())
    if not name:
        raise VedutaError("An entity needs a name.")
    with store.transaction() as db:
        change = {"entities": [_row(store, entity_id)]}
        db.execute("UPDATE entities SET chosen_name = ? WHERE id = ?", (name, entity_id))
        derive(store, [entity_id])
    return change


def merge_entities(store: Store, merged_id: int, kept_id: int) -> Change:
    """Give one entity's photos, names and facts to another, which keeps its own name and position."""
    if merged_id == kept_id:
        raise VedutaError("These are one entity already.")
    both = (merged_id, kept_id)
    with store.transaction() as db:
        merged, kept = _row(store, merged_id), _row(store, kept_id)
        before = _links(db, *both)
        moved = db.execute("UPDATE mentions SET entity_id = ?2 WHERE entity_id = ?1 RETURNING id", both)
        change = {"entities": [merged, kept], "mentions": [row[0] for row in moved], "alias": None}
        if name := merged["chosen_name"]:
            change["alias"] = db.execute(
                "INSERT INTO mentions (entity_id, source, key, name, other_names, same_as) "
                "VALUES (?, 'edit', ?, ?, '[]', '[]') RETURNING id",
                (kept_id, f"{name_key(name)}#{merged_id}", name),
            ).fetchone()[0]
        # "This is not A, it is B" must not hide the photo once A and B are one.
        db.execute(
            "DELETE FROM links WHERE entity_id IN (?1, ?2) AND NOT shows "
            "AND photo_id IN (SELECT photo_id FROM photo_entities WHERE entity_id IN (?1, ?2))",
            both,
        )
        db.execute("UPDATE OR IGNORE links SET entity_id = ?2 WHERE entity_id = ?1", both)
        db.execute("DELETE FROM entities WHERE id = ?", (merged_id,))
        after = _links(db, *both)
        derive(store, [kept_id])
        refresh(store, {link[0] for link in before})
    return change | {"unlinked": sorted(before - after), "linked": sorted(after - before)}


def undo_entity_change(store: Store, change: Change) -> None:
    """Take back a rename or a merge. Undo later changes to the same entities first."""
    ids = [entity["id"] for entity in change["entities"]]
    with store.transaction() as db:
        db.executemany(
            "INSERT INTO entities (id, name, category, latitude, longitude, chosen_name) "
            "VALUES (:id, :name, :category, :latitude, :longitude, :chosen_name) "
            "ON CONFLICT DO UPDATE SET name = :name, chosen_name = :chosen_name",
            change["entities"],
        )
        if "mentions" in change:
            db.execute("DELETE FROM mentions WHERE id = ?", (change["alias"],))
            db.execute(
                f"UPDATE mentions SET entity_id = ? WHERE id {AMONG}", (ids[0], str(change["mentions"]))
            )
            db.executemany(
                "DELETE FROM links WHERE (photo_id, entity_id, source, shows) = (?, ?, ?, ?)",
                change["linked"],
            )
            db.executemany(
                "INSERT OR REPLACE INTO links SELECT id, ?2, ?3, ?4 FROM photos WHERE id = ?1",
                change["unlinked"],
            )
        derive(store, ids)
        drop_unused_entities(store)


def _row(store: Store, entity_id: int) -> dict[str, Any]:
    get_entity(store, entity_id)  # raises if there is none
    return dict(store.db.execute("SELECT * FROM entities WHERE id = ?", (entity_id,)).fetchone())


def _links(db: sqlite3.Connection, *entity_ids: int) -> set[tuple[str, int, str, int]]:
    rows = db.execute(f"SELECT * FROM links WHERE entity_id {AMONG}", (str(list(entity_ids)),))
    return {tuple(row) for row in rows}
