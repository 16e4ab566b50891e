"""Stored rows, and which of them a new import replaces."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from veduta.readers import headings
from veduta.readers.catalogues import Catalogue
from veduta.readers.catalogues.records import Record
from veduta.store.importing.matching import Match, Names


@dataclass
class StoredRow:
    key: str
    names: str | None
    shows: str | None
    entity: str | None
    fields: str
    match: Match = field(default_factory=Match)
    id: int = 0
    since: int = 0

    @property
    def content(self) -> tuple[str | None, ...]:
        return self.key, self.names, self.shows, self.entity, self.fields


to_json = json.JSONEncoder(ensure_ascii=False, default=vars).encode


def names_of(record: Record) -> Names:
    return Names(record.files, record.other_files, [] if record.entity else record.ids, record.photo_id)


def stored_row(record: Record, match: Match) -> StoredRow:
    names = names_of(record)
    key = next(iter(record.files + record.ids), None) or record.fields.get("title", "")
    # A place's row may have a picture of its own.
    place = record.entity or record.place
    shows = {"names": record.shows, "place": place and (place.key or place.name)}
    return StoredRow(
        key.casefold(),
        to_json(names) if any(names) else None,
        to_json(shows) if any(shows.values()) else None,
        to_json(record.entity) if record.entity else None,
        to_json(record.fields),
        match,
    )


def folded_header(catalogue: Catalogue) -> list[str]:
    """Without unnamed columns, which come and go as a file is saved."""
    return sorted(headings.key(each) for each in catalogue.table.header if not each.startswith("column "))


def earlier_choices(db: sqlite3.Connection, catalogue: Catalogue) -> dict[str, str]:
    """The roles that the user gave when this file, or one with the same columns, was last imported."""
    row = db.execute(
        "SELECT choices FROM catalogues WHERE path = ?1 OR header = ?2 ORDER BY path = ?1 DESC, id DESC",
        (str(catalogue.path), to_json(folded_header(catalogue))),
    ).fetchone()
    choices = json.loads(row["choices"]) if row else {}
    spelt = {headings.key(header): header for header in catalogue.table.header} | {"": ""}
    return {
        role: spelt[headings.key(header)] for role, header in choices.items() if headings.key(header) in spelt
    }


def replace_rows(
    db: sqlite3.Connection, catalogue: Catalogue, rows: list[StoredRow]
) -> tuple[set[str], set[str]]:
    """Store the rows in place of their earlier versions. Gives the photos that had those, and their files."""
    path, header = str(catalogue.path), folded_header(catalogue)
    replaced, paths = [], set()
    for earlier in db.execute("SELECT * FROM catalogues").fetchall():
        if found := _replaced(db, earlier, path, set(header), rows):
            replaced += found
            paths.add(earlier["path"])
    _keep_renamed_files(replaced, rows)
    db.executemany("DELETE FROM catalogue_rows WHERE id = ?", [(row.id,) for row in replaced])
    catalogue_id = db.execute(
        "INSERT INTO catalogues (path, header, choices) VALUES (?, ?, ?)",
        (path, to_json(header), to_json(catalogue.choices)),
    ).lastrowid
    since = {row.content: row.since for row in replaced}
    for row in rows:
        row.id = db.execute(
            "INSERT INTO catalogue_rows (catalogue_id, since, key, names, shows, entity, fields) "
            "VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            (catalogue_id, since.get(row.content, catalogue_id), *row.content),
        ).fetchone()[0]
    save_matches(db, [(row.id, row.match) for row in rows])
    db.execute("DELETE FROM catalogues WHERE id NOT IN (SELECT catalogue_id FROM catalogue_rows)")
    return {photo for row in replaced for photo in row.match.photos}, paths


def save_matches(db: sqlite3.Connection, matches: Iterable[tuple[int, Match]]) -> None:
    db.executemany(
        "INSERT INTO row_photos VALUES (?, ?, ?)",
        [(row_id, photo, match.settled) for row_id, match in matches for photo in match.photos],
    )


def load_matches(db: sqlite3.Connection, catalogue_id: int) -> dict[int, Match]:
    matches: dict[int, Match] = defaultdict(Match)
    for row_id, photo_id, settled in db.execute(
        "SELECT row_id, photo_id, settled FROM catalogue_rows JOIN row_photos ON row_id = id "
        "WHERE catalogue_id = ?",
        (catalogue_id,),
    ):
        matches[row_id].photos.add(photo_id)
        matches[row_id].settled = bool(settled)
    return matches


def _replaced(
    db: sqlite3.Connection, earlier: sqlite3.Row, path: str, header: set[str], rows: Sequence[StoredRow]
) -> list[StoredRow]:
    """A row that is missing from the new file goes only if that file is plainly the old one, revised.

    A sheet of a few corrections, or the next delivery saved under the same name, takes nothing away.
    """
    old_header = set(json.loads(earlier["header"]))
    is_same_path = earlier["path"] == path
    is_renamed = not Path(earlier["path"]).exists() and len(old_header & header) > 0.7 * len(old_header)
    if not (is_same_path or is_renamed or old_header <= header):
        return []
    matches = load_matches(db, earlier["id"])
    old = [
        StoredRow(**row, match=matches[row["id"]])
        for row in db.execute(
            "SELECT key, names, shows, entity, fields, id, since FROM catalogue_rows WHERE catalogue_id = ?",
            (earlier["id"],),
        )
    ]
    photos = {photo for row in rows for photo in row.match.photos}
    by_key = {row.key: row for row in rows}

    def comes_back(row: StoredRow) -> bool:
        if row.match.photos & photos:
            return True
        new = by_key.get(row.key)
        if new is None or (new.match.photos and row.match.photos):
            return False
        return is_same_path or json.loads(new.fields).get("title") == json.loads(row.fields).get("title")

    same = [row for row in old if comes_back(row)]
    return old if (is_same_path or is_renamed) and len(same) >= len(old) / 2 else same


def _keep_renamed_files(replaced: list[StoredRow], rows: list[StoredRow]) -> None:
    """A photo whose file was renamed after the last import still belongs to its row."""
    claimed = {photo for row in rows for photo in row.match.photos}
    before = {row.key: row.match for row in replaced}
    for row in rows:
        if not row.match.photos and row.key in before and (photos := before[row.key].photos - claimed):
            row.match = Match(photos, before[row.key].settled)
