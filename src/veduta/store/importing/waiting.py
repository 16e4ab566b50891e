"""Giving rows to photos that arrive after them, and keeping those photos closed until that is done."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from veduta.readers.catalogues import Catalogue
from veduta.store.database import Store
from veduta.store.files import namesakes_beside
from veduta.store.history import latest_number
from veduta.store.importing.applying import apply_rows
from veduta.store.importing.matching import Match, Matcher, Names, shared_folders
from veduta.store.importing.rows import insert_rows, load_rows, save_matches, stored_row, withdraw


def announce_closed_rows(store: Store, catalogues: Sequence[Catalogue]) -> list[int]:
    """Store what the catalogues close before their pictures are read, in case the import never happens."""
    announced = []
    with store.transaction() as db:
        for catalogue in catalogues:
            closed = [each for each in catalogue.records if each.fields.get("private")]
            if rows := [row for each in closed if (row := stored_row(each, Match())).names]:
                for row in rows:
                    row.decided = latest_number(store)
                announced.append(insert_rows(db, catalogue, rows))
                withdraw(db, rows)
    return announced


def drop_announced(store: Store, announced: list[int]) -> None:
    """In the transaction that imports those catalogues."""
    with store.transaction() as db:
        query = "SELECT photo_id FROM catalogue_rows JOIN row_photos ON row_id = id WHERE catalogue_id = ?"
        closed_meanwhile = {row[0] for each in announced for row in db.execute(query, (each,))}
        db.executemany("DELETE FROM catalogues WHERE id = ?", [(each,) for each in announced])
        if closed_meanwhile:
            apply_rows(store, closed_meanwhile)


def link_waiting_rows(store: Store, new: Collection[str] = ()) -> list[str]:
    """Give photos the rows that were imported before them. Gives the photos that changed.

    A photo that another catalogue describes is left to that one, unless it is among `new`.
    """
    waiting = store.db.execute(
        "SELECT id, path FROM catalogues WHERE EXISTS (SELECT 1 FROM catalogue_rows AS r "
        "WHERE catalogue_id = catalogues.id AND names NOT NULL "
        "AND NOT EXISTS (SELECT 1 FROM row_photos WHERE row_id = r.id AND settled))"
    ).fetchall()
    if not (waiting or new):
        return []
    with store.transaction() as db:
        described = defaultdict(list)
        for photo_id, *row in db.execute(
            "SELECT photo_id, path, json_extract(fields, '$.title') FROM catalogues "
            "JOIN catalogue_rows AS r ON catalogue_id = catalogues.id JOIN row_photos ON row_id = r.id "
            "WHERE ? AND NOT only_closes",
            (bool(waiting),),
        ):
            described[photo_id].append(row)
        photos = set[str]().union(
            *(_match_again(store, id, path, described, set(new)) for id, path in waiting)
        )
        photos |= share_rows_with_copies(store, {*new, *photos})
        return apply_rows(store, photos) if photos else []


def share_rows_with_copies(store: Store, photo_ids: Iterable[str]) -> set[str]:
    """Those of these photos that have no row take the row of a namesake in their folder, as the JPEG beside
    a TIFF does. One that shows something else is only closed by it. Gives the photos that took one."""
    db, took = store.db, set()
    for path, photo_id in db.execute(
        "SELECT path, photo_id FROM files WHERE photo_id IN (SELECT value FROM json_each(?)) AND NOT EXISTS "
        "(SELECT 1 FROM row_photos WHERE photo_id = files.photo_id AND NOT only_closes)",
        (json.dumps(list(photo_ids)),),
    ).fetchall():
        for other in namesakes_beside(db, path) - {photo_id}:
            from veduta.store.lookalikes import are_unlike

            if db.execute(
                "INSERT OR IGNORE INTO row_photos SELECT row_id, ?1, settled, only_closes OR ?3 "
                "FROM row_photos JOIN catalogue_rows ON id = row_id "
                "WHERE photo_id = ?2 AND (private OR NOT ?3)",
                (photo_id, other, are_unlike(store, photo_id, other)),
            ).rowcount:
                took.add(photo_id)
    return took


def _match_again(
    store: Store, catalogue_id: int, path: str, described: dict[str, list[list[str]]], new: set[str]
) -> set[str]:
    db = store.db
    rows = sorted((row for row in load_rows(db, catalogue_id) if row.names), key=lambda row: row.withdrawn)
    own = {photo for row in rows for photo in row.match.photos}

    def is_free(file: str, photo_id: str) -> bool:
        others = [] if photo_id in own else described.get(photo_id, [])
        # An IMG_0001.jpg that came with its own catalogue is not the one that an older catalogue waits for.
        is_elsewhere = any(shared_folders(file, other) > shared_folders(file, path) for other, _ in others)
        return not others or (photo_id in new and not is_elsewhere)

    files = [row for row in db.execute("SELECT path, photo_id FROM files") if is_free(*row)]
    # Apart, so that a withdrawn row takes no file from a standing one.
    matches = [
        match
        for _, kind in groupby(rows, key=lambda row: row.withdrawn)
        for match in Matcher(files, path).match([Names(*json.loads(row.names or "")) for row in kind])
    ]
    settled = {photo for row in rows if row.match.settled for photo in row.match.photos}
    claimed = {
        photo for row, match in zip(rows, matches, strict=True) if not row.withdrawn for photo in match.photos
    }
    touched = set()
    for row, match in zip(rows, matches, strict=True):
        old, reached = row.match, row.reached
        if old.settled:
            continue
        title = row.title
        others = {
            photo
            for photo in match.photos - old.photos
            if row.withdrawn
            or any(title and theirs and title != theirs for _, theirs in described.get(photo, []))
        }
        photos, is_settled = match.photos - others, match.settled and not others
        if not is_settled:  # a file that was renamed meanwhile keeps its row
            photos = old.photos if match.rivals else (photos - settled) | (old.photos - claimed)
        row.match = Match(photos, is_settled, doubtful=(reached | others | match.doubtful) - photos)
        if (photos, is_settled, row.reached) != (old.photos, old.settled, reached):
            db.execute("DELETE FROM row_photos WHERE row_id = ?", (row.id,))
            save_matches(db, [row])
            touched |= reached | row.reached
    return touched
