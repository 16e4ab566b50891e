"""Storing what a source says, and deriving each entity from all its sources."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from veduta.errors import VedutaError
from veduta.readers.drafts import BY_NAME, EntityDraft
from veduta.readers.names import name_key, short_forms
from veduta.store.database import Store
from veduta.store.descriptions import refresh
from veduta.store.entities.records import AMONG
from veduta.store.entities.resolution import Known, Resolver

T = TypeVar("T")


@dataclass(frozen=True)
class Saved:
    ids: list[int]  # the entity of each draft, in order
    added: int  # new to the library
    updated: int  # known already, and this source now says something else about them
    unchanged: int
    removed: int  # that the source no longer describes


def save_entities(
    store: Store, source: str, drafts: Sequence[EntityDraft], *, keep_others: bool = False
) -> Saved:
    """Replace all that a source says about entities, or with `keep_others` only add to it.

    A draft joins the entity that another source describes, if there is one, and stays with its entity
    from then on, through renames and merges. Drafts with the same key (or, lacking one, name) are one.
    """
    if any(not draft.name.strip() for draft in drafts):
        raise VedutaError("An entity needs a name.")
    keys = [draft.reference for draft in drafts]
    unique = _combined(keys, drafts)
    with store.transaction() as db:
        rows = db.execute("SELECT * FROM mentions ORDER BY id").fetchall()
        before = {row["key"]: row for row in rows if row["source"] == source}
        gone = [] if keep_others else [row for key, row in before.items() if key not in unique]
        entity_ids, added = _resolve(db, source, unique, rows, gone)
        changed, mention_ids = set(), {key: row["id"] for key, row in before.items()}
        for key, draft in unique.items():
            if key not in before or _draft(before[key]) != replace(draft, facts=[]):
                mention_ids[key] = _write_mention(db, entity_ids[key], source, key, draft)
                changed.add(entity_ids[key])
        for key, draft in unique.items():
            if _write_statements(db, mention_ids[key], draft, mention_ids):
                changed.add(entity_ids[key])
        db.executemany("DELETE FROM mentions WHERE id = ?", [(row["id"],) for row in gone])
        derive(store, changed | {row["entity_id"] for row in gone})
        if gone:
            drop_unused_entities(store)
    described = set(entity_ids.values())
    removed = {row["entity_id"] for row in gone} - described
    counts = len(added), len(changed - added), len(described - changed), len(removed)
    return Saved([entity_ids[key] for key in keys], *counts)


def drop_unused_entities(store: Store) -> None:
    """Forget the entities that no source describes and no photo shows. Call it after removing links."""
    with store.transaction() as db:
        db.execute(
            "DELETE FROM entities WHERE id NOT IN (SELECT entity_id FROM mentions) "
            "AND id NOT IN (SELECT entity_id FROM links)"
        )


def derive(store: Store, entity_ids: Iterable[int]) -> None:
    """Work out name, category and position again, and the searchable text of photos whose names changed."""
    renamed = []
    with store.transaction() as db:
        for entity_id in entity_ids:
            entity = db.execute("SELECT * FROM entities WHERE id = ?", (entity_id,)).fetchone()
            rows = db.execute("SELECT * FROM mentions WHERE entity_id = ? ORDER BY id", (entity_id,))
            said = [_draft(row) for row in rows]
            ids = {draft.key.casefold() for draft in said if draft.key}
            # A cell that holds "admin_01" points at a building; it does not name it.
            named = [each for each in said if each.key or each.name.casefold() not in ids]
            name = entity["chosen_name"] or _kept(entity["name"], [each.name for each in named])
            category = _kept(entity["category"], [each.category for each in said])
            position = _kept((entity["latitude"], entity["longitude"]), [each.position for each in said])
            name = name or entity["name"]
            db.execute(
                "UPDATE entities SET name = ?, category = ?, latitude = ?, longitude = ? WHERE id = ?",
                (name, category, *(position or (None, None)), entity_id),
            )
            others = [other for each in named for other in (each.name, *each.other_names)]
            if _write_names(db, entity_id, name, others):
                renamed.append(entity_id)
        photos = db.execute(f"SELECT DISTINCT photo_id FROM links WHERE entity_id {AMONG}", (str(renamed),))
        refresh(store, [row[0] for row in photos])


def _kept(current: T, said: Sequence[T | None]) -> T | None:
    """A later source fills gaps, and does not displace what an earlier one still says."""
    values = [each for each in said if each]
    return current if current in values else next(iter(values), None)


def _combined(keys: list[str], drafts: Sequence[EntityDraft]) -> dict[str, EntityDraft]:
    groups = defaultdict(list)
    for key, draft in zip(keys, drafts, strict=True):
        groups[key].append(draft)
    return {
        key: EntityDraft(
            " ".join(group[0].name.split()),
            group[0].key or None,
            list(dict.fromkeys(name.strip() for each in group for name in each.other_names if name.strip())),
            next((each.category for each in group if each.category), None),
            next((each.position for each in group if each.position), None),
            list(dict.fromkeys(fact for each in group for fact in each.facts)),
            list(dict.fromkeys(identity for each in group for identity in each.same_as)),
        )
        for key, group in groups.items()
    }


def _resolve(
    db: sqlite3.Connection,
    source: str,
    drafts: dict[str, EntityDraft],
    rows: list[sqlite3.Row],
    gone: list[sqlite3.Row],
) -> tuple[dict[str, int], set[int]]:
    """The entity of each draft, and which of those had to be made."""
    ids = {row["key"]: row["entity_id"] for row in rows if row["source"] == source and row["key"] in drafts}
    new = [key for key in drafts if key not in ids]
    if not new:
        return ids, set()
    # A row that comes back under a new id finds its entity as another source would.
    gone_ids = {row["id"] for row in gone}
    known = [Known(r["entity_id"], "" if r["id"] in gone_ids else r["source"], _draft(r)) for r in rows]
    for row in db.execute(
        "SELECT id, name FROM entities "
        "WHERE chosen_name NOT NULL OR id NOT IN (SELECT entity_id FROM mentions)"
    ):
        known.append(Known(row["id"], "", EntityDraft(row["name"])))
    resolver, added = Resolver(known, source, list(drafts.values())), set()
    # Described things first, so that a bare name can refer to one of them.
    for key in sorted(new, key=lambda key: drafts[key].key is None):
        entity_id = resolver.match(drafts[key])
        if entity_id is None:
            entity_id = db.execute("INSERT INTO entities (name) VALUES ('') RETURNING id").fetchone()[0]
            added.add(entity_id)
        resolver.remember(Known(entity_id, source, drafts[key]))
        ids[key] = entity_id
    return ids, added


def _draft(row: sqlite3.Row) -> EntityDraft:
    return EntityDraft(
        row["name"],
        None if row["key"].startswith(BY_NAME) else row["key"],
        json.loads(row["other_names"]),
        row["category"],
        None if row["latitude"] is None else (row["latitude"], row["longitude"]),
        same_as=json.loads(row["same_as"]),
    )


def _write_mention(db: sqlite3.Connection, entity_id: int, source: str, key: str, draft: EntityDraft) -> int:
    said = (draft.name, json.dumps(draft.other_names), json.dumps(draft.same_as), draft.category)
    columns = "name, other_names, same_as, category, latitude, longitude"
    mention_id: int = db.execute(
        f"INSERT INTO mentions (entity_id, source, key, {columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) "
        f"ON CONFLICT DO UPDATE SET ({columns}) = (?4, ?5, ?6, ?7, ?8, ?9) RETURNING id",
        (entity_id, source, key, *said, *(draft.position or (None, None))),
    ).fetchone()[0]
    return mention_id


def _write_statements(
    db: sqlite3.Connection, mention_id: int, draft: EntityDraft, mention_ids: dict[str, int]
) -> bool:
    rows = [(mention_id, f.relation, f.object, mention_ids.get(f.object_key or "")) for f in draft.facts]
    return _replace_rows(
        db, "statements", ("mention_id", "relation", "object", "object_mention_id"), mention_id, rows
    )


def _write_names(db: sqlite3.Connection, entity_id: int, name: str, others: list[str]) -> bool:
    by_key: dict[str, tuple[str, int]] = {}
    for rank, names in enumerate(([name], short_forms(name), others)):
        for each in names:
            by_key.setdefault(name_key(each), (each, rank))
    rows = [(entity_id, each, key, rank) for key, (each, rank) in by_key.items()]
    return _replace_rows(db, "entity_names", ("entity_id", "name", "key", "rank"), entity_id, rows)


def _replace_rows(
    db: sqlite3.Connection,
    table: str,
    columns: tuple[str, ...],
    owner: int,
    rows: Sequence[tuple[object, ...]],
) -> bool:
    """Make these the rows whose first column is `owner`, and tell whether that changed anything."""
    listed, owned = ", ".join(columns), f"{table} WHERE {columns[0]} = ?"
    if [tuple(row) for row in db.execute(f"SELECT {listed} FROM {owned} ORDER BY rowid", (owner,))] == rows:
        return False
    db.execute(f"DELETE FROM {owned}", (owner,))
    db.executemany(f"INSERT INTO {table} ({listed}) VALUES ({', '.join('?' * len(columns))})", rows)
    return True
