"""Stored rows, and which of them a new import replaces."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from veduta.readers import headings
from veduta.readers.catalogues import Catalogue
from veduta.readers.catalogues.records import Record
from veduta.store.descriptions import ACCESS
from veduta.store.importing.matching import Match, Names


@dataclass
class StoredRow:
    key: str
    names: str | None
    shows: str | None
    entity: str | None
    fields: str
    private: bool | None
    match: Match = field(default_factory=Match)
    id: int = 0
    since: int = 0
    decided: int = 0
    withdrawn: bool = False

    @property
    def content(self) -> tuple[str | None, ...]:
        return self.key, self.names, self.shows, self.entity, self.fields

    @property
    def reached(self) -> set[str]:
        """The photos that it describes or closes."""
        return self.match.photos | self.match.doubtful if self.private else self.match.photos

    @property
    def title(self) -> str | None:
        title: str | None = json.loads(self.fields).get("title")
        return title


class Replaced(NamedTuple):
    rows: list[StoredRow]
    touched: set[str]  # the photos of the rows that went or came
    paths: set[str]  # of their files
    is_repeat: bool  # the import says what its last one said


to_json = json.JSONEncoder(ensure_ascii=False, default=vars).encode


def names_of(record: Record) -> Names:
    return Names(record.files, record.other_files, [] if record.entity else record.ids, record.photo_id)


def key_of(record: Record) -> str:
    key: str = next(iter(record.files + record.ids), None) or record.fields.get("title", "")
    return key.casefold()


def stored_row(record: Record, match: Match) -> StoredRow:
    names = names_of(record)
    # A place's row may have a picture of its own.
    place = record.entity or record.place
    shows = {"names": record.shows, "place": place and (place.key or place.name)}
    return StoredRow(
        key_of(record),
        to_json(names) if any(names) else None,
        to_json(shows) if any(shows.values()) else None,
        to_json(record.entity) if record.entity else None,
        to_json(record.fields),
        record.fields.get("private"),
        match,
    )


def folded_header(catalogue: Catalogue) -> list[str]:
    """Without unnamed columns, which come and go as a file is saved."""
    return sorted(headings.key(each) for each in catalogue.table.header if not each.startswith("column "))


def replace_rows(
    db: sqlite3.Connection, catalogue: Catalogue, rows: list[StoredRow], change: int
) -> Replaced:
    """Store the rows in place of their earlier versions. A closed row goes only if a new row takes its side
    or says yes: otherwise what is left of it goes on closing its photos."""
    path, header = str(catalogue.path), set(folded_header(catalogue))
    replaced, versions, home = [], set(), None
    same = (path, to_json(folded_header(catalogue)), to_json(catalogue.choices))
    for earlier in db.execute("SELECT * FROM catalogues ORDER BY id").fetchall():
        found, is_whole = _replaced(db, earlier, path, header, rows)
        if earlier["path"] == path:
            is_revised = is_whole and (path, earlier["header"], earlier["choices"]) == same
            home = (earlier["id"], found) if is_revised else None
        if found:
            replaced += found
            versions.add((earlier["path"], earlier["choices"]))
    _keep_renamed_files(replaced, rows)
    answered = [row for row in rows if row.private is not None]
    photos, keys = {each for row in answered for each in row.reached}, {row.key for row in answered}
    gone, left = list[StoredRow](), list[StoredRow]()
    for row in replaced:
        is_answered = row.reached <= photos if row.reached else row.key in keys
        (left if row.private and row.names and not is_answered else gone).append(row)
    staying = _staying(home[1], rows) if home else set()
    db.executemany(
        "DELETE FROM catalogue_rows WHERE id = ?", [(row.id,) for row in gone if row.id not in staying]
    )
    withdraw(db, [row for row in left if not row.withdrawn])

    since = {row.content: row.since for row in replaced}
    # A yes that is only repeated is no answer to what another sheet has closed since.
    yes_since = {row.key: row.decided for row in replaced if row.private == 0}
    new = [row for row in rows if row.id not in staying]
    for row in new:
        row.since = since.get(row.content, 0)
        row.decided = yes_since.get(row.key, change) if row.private is False else change
    insert_rows(db, catalogue, new, home[0] if home else None)
    db.execute("DELETE FROM catalogues WHERE id NOT IN (SELECT catalogue_id FROM catalogue_rows)")
    earlier_rows = gone + [row for row in left if not row.withdrawn]
    is_repeat = versions == {(path, to_json(catalogue.choices))} and _contents(earlier_rows) == _contents(
        rows
    )
    touched = {photo for row in (*replaced, *new) if row.id not in staying for photo in row.reached}
    return Replaced(replaced, touched, {each for each, _ in versions}, is_repeat)


def _staying(old: list[StoredRow], rows: list[StoredRow]) -> set[int]:
    """Give the rows that have not changed their stored ids. A closed row is always said anew."""
    stored = {row.content: row for row in old if not row.private}
    for row in rows:
        was = stored.pop(row.content, None)
        if was and (was.match.photos, was.match.settled) == (row.match.photos, row.match.settled):
            row.id = was.id
    return {row.id for row in rows} - {0}


def insert_rows(
    db: sqlite3.Connection, catalogue: Catalogue, rows: list[StoredRow], into: int | None = None
) -> int:
    """As a new import, whose id this gives. With `into`, they join the rows of an earlier one."""
    import_id: int = db.execute(
        "INSERT INTO catalogues (path, header, choices) VALUES (?, ?, ?) RETURNING id",
        (str(catalogue.path), to_json(folded_header(catalogue)), to_json(catalogue.choices)),
    ).fetchone()[0]
    db.executemany(
        "INSERT INTO catalogue_rows "
        "(catalogue_id, since, key, names, shows, entity, fields, private, decided, withdrawn) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        [(into or import_id, row.since or import_id, *row.content, row.private, row.decided) for row in rows],
    )
    ids = db.execute("SELECT id FROM catalogue_rows ORDER BY id DESC LIMIT ?", (len(rows),))
    for row, (row_id,) in zip(reversed(rows), ids.fetchall(), strict=True):
        row.id = row_id
    save_matches(db, rows)
    return import_id


def withdraw(db: sqlite3.Connection, rows: Sequence[StoredRow]) -> None:
    """Leave nothing of closed rows but the names of their files, and that those are closed."""
    for row in rows:
        access = {name: value for name, value in json.loads(row.fields).items() if name in ACCESS}
        db.execute(
            "UPDATE catalogue_rows SET shows = NULL, entity = NULL, fields = ?, withdrawn = 1 WHERE id = ?",
            (to_json(access), row.id),
        )
        db.execute("UPDATE row_photos SET only_closes = 1 WHERE row_id = ?", (row.id,))


def save_matches(db: sqlite3.Connection, rows: Iterable[StoredRow]) -> None:
    db.executemany(
        "INSERT INTO row_photos VALUES (?, ?, ?, ?)",
        [
            (row.id, photo, row.match.settled, row.withdrawn or photo not in row.match.photos)
            for row in rows
            for photo in row.reached
        ],
    )


def load_rows(db: sqlite3.Connection, catalogue_id: int) -> list[StoredRow]:
    matches: dict[int, Match] = defaultdict(Match)
    for row_id, photo_id, settled, only_closes in db.execute(
        "SELECT row_id, photo_id, settled, only_closes FROM catalogue_rows JOIN row_photos ON row_id = id "
        "WHERE catalogue_id = ?",
        (catalogue_id,),
    ):
        match = matches[row_id]
        (match.doubtful if only_closes else match.photos).add(photo_id)
        match.settled = match.settled or bool(settled)
    rows = db.execute(
        "SELECT key, names, shows, entity, fields, private, id, since, decided, withdrawn "
        "FROM catalogue_rows WHERE catalogue_id = ?",
        (catalogue_id,),
    )
    return [StoredRow(**row, match=matches[row["id"]]) for row in rows]


def _contents(rows: list[StoredRow]) -> Counter[tuple[str | None, ...]]:
    return Counter(row.content for row in rows)


def _replaced(
    db: sqlite3.Connection, earlier: sqlite3.Row, path: str, header: set[str], rows: Sequence[StoredRow]
) -> tuple[list[StoredRow], bool]:
    """The rows of an earlier import that the new ones replace, and whether that is all of them.

    A row that is missing from the new file goes only if that file is plainly the old one, revised. A sheet
    of a few corrections or a few columns, or the next delivery saved under the same name, takes
    nothing away.
    """
    old_header = set(json.loads(earlier["header"]))
    shared = len(old_header & header) / max(len(old_header), 1)
    is_same_path = earlier["path"] == path
    # With a column or two dropped or renamed.
    is_alike = shared > (0.5 if is_same_path and len(header) >= len(old_header) else 0.7)
    takes_its_place = is_same_path or not Path(earlier["path"]).exists()
    if not (old_header <= header or (takes_its_place and is_alike)):
        return [], False
    old = load_rows(db, earlier["id"])
    photos = {photo for row in rows for photo in row.match.photos}
    by_key = {row.key: row for row in rows}
    places = {row.title for row in rows if row.entity}

    def comes_back(row: StoredRow) -> bool:
        own = row.reached if row.withdrawn else row.match.photos
        if own & photos or (row.entity and row.key.isdecimal() and row.title in places):
            return True
        new = by_key.get(row.key)
        if new is None or (own and (new.match.photos or new.match.rivals or new.match.fits_elsewhere)):
            return False
        return is_same_path or new.title == row.title

    same = [row for row in old if comes_back(row)]
    standing = [row for row in old if not row.withdrawn]
    repeated = sum(not row.withdrawn for row in same)
    if takes_its_place and len(header) > 2 and repeated >= len(standing) / 2:
        return standing + [row for row in same if row.withdrawn], True
    return same, repeated == len(standing)


def _keep_renamed_files(replaced: list[StoredRow], rows: list[StoredRow]) -> None:
    """A photo whose file was renamed after the last import still belongs to its row."""
    claimed = {photo for row in rows for photo in row.match.photos}
    before = {row.key: row.match for row in replaced if not row.withdrawn}
    for row in rows:
        if not row.match.photos and row.key in before and (photos := before[row.key].photos - claimed):
            row.match = Match(photos, before[row.key].settled)
