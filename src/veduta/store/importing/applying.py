"""Deriving photos' descriptions, entities and links from the stored rows."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count
from typing import Any

from veduta.progress import Progress, silent, track
from veduta.readers.drafts import BY_NAME
from veduta.readers.names import name_key
from veduta.store.database import Store
from veduta.store.descriptions import ACCESS, describe, refresh
from veduta.store.entities import EntityDraft, FactDraft, drop_unused_entities, rename_source, save_entities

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
                "SELECT fields, private, decided, only_closes "
                "FROM row_photos JOIN catalogue_rows ON id = row_id "
                "WHERE photo_id = ? ORDER BY since DESC, key, fields",
                (photo_id,),
            ).fetchall()
            if describe(store, photo_id, "catalogue", SOURCE, _said_by(rows)):
                changed.add(photo_id)
        changed |= _link_entities(store, earlier_paths)
        refresh(store, changed)
    return sorted(changed)


def _said_by(rows: list[sqlite3.Row]) -> dict[str, Any]:
    """On access the latest word counts, and of two at once the one that closes."""
    fields = [json.loads(row["fields"]) for row in rows]
    access = [{name: each.pop(name) for name in ACCESS if name in each} for each in fields]
    words = [index for index, row in enumerate(rows) if row["private"] is not None]
    latest = max(words, key=lambda index: (rows[index]["decided"], rows[index]["private"]), default=None)
    merged = _merged([each for each, row in zip(fields, rows, strict=True) if not row["only_closes"]])
    return merged if latest is None else merged | access[latest]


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
    standing = "EXISTS (SELECT 1 FROM catalogue_rows WHERE catalogue_id = catalogues.id AND NOT withdrawn)"
    query = f"SELECT path FROM catalogues WHERE {standing} GROUP BY path ORDER BY MAX(id) DESC"
    paths = [row[0] for row in db.execute(query)]
    for path in set(earlier_paths) - set(paths):
        if paths:  # the newest file takes over the old one's entities, with the user's merges and names
            rename_source(store, path, paths[0])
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
            f"SELECT entity FROM {rows} WHERE path = ? AND entity NOT NULL ORDER BY catalogue_id DESC, r.id",
            (path,),
        )
    ]
    places = {draft.key or draft.name: index for index, draft in enumerate(drafts)}
    known = {row[0] for row in store.db.execute("SELECT key FROM mentions WHERE source = ?", (path,))}
    photos: dict[str, list[str]] = defaultdict(list)  # by what their rows show
    for text, photo_id in store.db.execute(
        f"SELECT shows, photo_id FROM {rows} LEFT JOIN row_photos ON row_id = r.id AND NOT only_closes "
        "WHERE path = ? AND shows NOT NULL ORDER BY r.id",
        (path,),
    ):
        photos[text] += [photo_id] if photo_id else []
    named: dict[str, int] = {}
    links = []
    for text, photo_ids in photos.items():
        shows = json.loads(text)
        if shows["place"] in places:
            links.append((places[shows["place"]], photo_ids))
        for name in shows["names"]:
            # A row without a photo makes no entity, but keeps one whose photo was removed.
            if photo_ids or BY_NAME + name_key(name) in known:
                links.append((named.setdefault(name, len(drafts) + len(named)), photo_ids))
    ids = save_entities(store, path, drafts + [EntityDraft(name) for name in named]).ids
    return {(each, entity) for index, photo_ids in links if (entity := ids[index]) for each in photo_ids}


def _draft(stored: dict[str, Any]) -> EntityDraft:
    stored["position"] = stored["position"] and tuple(stored["position"])
    stored["facts"] = [FactDraft(**fact) for fact in stored["facts"]]
    return EntityDraft(**stored)
