"""Deriving photos' descriptions, entities and links from the stored rows."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count
from typing import Any

from veduta.progress import Progress, silent, track
from veduta.store.database import Store
from veduta.store.descriptions import describe, refresh
from veduta.store.entities import EntityDraft, FactDraft, drop_unused_entities, save_entities

# All catalogues speak with one voice, so that renaming a spreadsheet changes no description and no link.
SOURCE = "catalogue"


def apply_rows(
    store: Store, photo_ids: Collection[str], earlier_paths: Iterable[str] = (), progress: Progress = silent
) -> list[str]:
    """Bring these photos, and all links, into line with the rows. Gives the photos that changed."""
    changed = set()
    with store.transaction() as db:
        for photo_id in track(sorted(photo_ids), "Describing", progress):
            rows = db.execute(
                "SELECT fields FROM row_photos JOIN catalogue_rows ON id = row_id WHERE photo_id = ? "
                "ORDER BY since DESC, key, fields",
                (photo_id,),
            )
            if describe(store, photo_id, "catalogue", SOURCE, _merged([json.loads(row[0]) for row in rows])):
                changed.add(photo_id)
        changed |= _link_entities(store, earlier_paths)
        refresh(store, changed)
    return sorted(changed)


def _merged(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """The first row to give a field wins. What the others say is kept beside the unknown columns."""
    if len(rows) == 1:
        return rows[0]
    merged: dict[str, Any] = {}
    extra: dict[str, str] = {}

    def keep(name: str, text: str) -> None:
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        extra[next(each for each in names if extra.get(each, text) == text)] = text

    for fields in rows:
        for header, cell in fields.pop("extra", {}).items():
            keep(header, cell)
        for name, value in fields.items():
            if name == "keywords":
                merged[name] = list(dict.fromkeys(merged.get(name, []) + value))
            elif merged.get(name) is None:
                merged[name] = value
            elif value and value != merged[name]:
                keep(f"other {name}", value["text"] if name == "date" else str(value))
    return merged | {"extra": extra} if extra else merged


def _link_entities(store: Store, earlier_paths: Iterable[str]) -> set[str]:
    db = store.db
    paths = [row[0] for row in db.execute("SELECT path FROM catalogues GROUP BY path ORDER BY MAX(id) DESC")]
    for path in set(earlier_paths) - set(paths):
        # The newest file takes over the old one's entities, with the user's merges and names.
        db.execute("UPDATE OR IGNORE mentions SET source = ? WHERE source = ?", (paths[0], path))
        save_entities(store, path, [])
    wanted = {link for path in paths for link in _save_entities(store, path)}
    present = {
        tuple(row) for row in db.execute("SELECT photo_id, entity_id FROM links WHERE source = ?", (SOURCE,))
    }
    db.executemany(
        "DELETE FROM links WHERE (photo_id, entity_id, source) = (?, ?, ?)",
        [(*link, SOURCE) for link in present - wanted],
    )
    db.executemany("INSERT INTO links VALUES (?, ?, ?, 1)", [(*link, SOURCE) for link in wanted - present])
    drop_unused_entities(store)
    return {photo_id for photo_id, _ in wanted ^ present}


def _save_entities(store: Store, path: str) -> set[tuple[str, int]]:
    """Save what one file says about entities, and give its links."""
    rows = "catalogues JOIN catalogue_rows AS r ON catalogue_id = catalogues.id"
    drafts = [
        _draft(json.loads(row[0]))
        for row in store.db.execute(
            f"SELECT entity FROM {rows} WHERE path = ? AND entity NOT NULL ORDER BY r.id", (path,)
        )
    ]
    places = {draft.key or draft.name: index for index, draft in enumerate(drafts)}
    named: dict[str, int] = {}
    photos = defaultdict(set)
    for photo_id, text in store.db.execute(
        f"SELECT photo_id, shows FROM {rows} JOIN row_photos ON row_id = r.id "
        "WHERE path = ? AND shows NOT NULL ORDER BY r.id",
        (path,),
    ):
        shows = json.loads(text)
        if shows["place"] in places:
            photos[places[shows["place"]]].add(photo_id)
        for name in shows["names"]:
            photos[named.setdefault(name, len(drafts) + len(named))].add(photo_id)
    ids = save_entities(store, path, drafts + [EntityDraft(name) for name in named]).ids
    return {(photo_id, ids[index]) for index, photo_ids in photos.items() for photo_id in photo_ids}


def _draft(stored: dict[str, Any]) -> EntityDraft:
    stored["position"] = stored["position"] and tuple(stored["position"])
    stored["facts"] = [FactDraft(**fact) for fact in stored["facts"]]
    return EntityDraft(**stored)
