"""Importing a catalogue, and describing photos that arrive after it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from veduta.progress import Progress, silent
from veduta.readers.catalogues import Catalogue, read_catalogue
from veduta.readers.catalogues.columns import DATE_ORDERS
from veduta.readers.catalogues.places import describes_places, has_place_columns
from veduta.readers.catalogues.reading import interpret
from veduta.store.database import Store
from veduta.store.importing.applying import apply_rows
from veduta.store.importing.matching import Matcher, Names, shared_folders
from veduta.store.importing.report import CatalogueReport, UnmatchedRow
from veduta.store.importing.rows import (
    StoredRow,
    earlier_choices,
    load_matches,
    names_of,
    replace_rows,
    save_matches,
    stored_row,
)
from veduta.store.photos import get_photos


def import_catalogue(
    store: Store,
    file: Path | Catalogue,
    *,
    entity_column: str | None = None,
    columns: Mapping[str, str] | None = None,
    added: Sequence[Path] = (),
    progress: Progress = silent,
) -> CatalogueReport:
    """Describe the library's photos and entities from a catalogue, all or nothing.

    `added` are the files and folders that came with it: they win over namesakes elsewhere in the library,
    and only they are reported for having no row.
    """
    catalogue = (
        file
        if isinstance(file, Catalogue)
        else read_catalogue(file, entity_column=entity_column, columns=columns)
    )
    added = [path.resolve() for path in added]
    store.create()
    catalogue = _with_earlier_choices(store, catalogue)
    with store.transaction() as db:
        files = db.execute("SELECT path, photo_id FROM files").fetchall()
        if _lists_pictures_after_all(catalogue, files):
            catalogue = replace(catalogue, records=[replace(each, entity=None) for each in catalogue.records])
        matches = Matcher(files, str(catalogue.path), added).match(
            [names_of(each) for each in catalogue.records]
        )
        rows = [stored_row(record, match) for record, match in zip(catalogue.records, matches, strict=True)]
        had_rows, earlier_paths = replace_rows(db, catalogue, rows)
        described = {photo for row in rows for photo in row.match.photos}
        changed = apply_rows(store, had_rows | described, earlier_paths, progress)
        report = _report(store, catalogue, rows, changed, set(added))
        for photo in get_photos(store, sorted(had_rows - described)):
            report.problems.append(f"{photo.path.name} no longer has a row, and loses what that row said.")
        return report


def link_waiting_rows(store: Store) -> list[str]:
    """Give new files the rows that were imported before them. Gives the photos that changed."""
    waiting = store.db.execute(
        "SELECT id, path FROM catalogues WHERE EXISTS (SELECT 1 FROM catalogue_rows AS r "
        "WHERE catalogue_id = catalogues.id AND names NOT NULL "
        "AND NOT EXISTS (SELECT 1 FROM row_photos WHERE row_id = r.id AND settled))"
    ).fetchall()
    if not waiting:
        return []
    with store.transaction():
        photos = {
            photo for catalogue_id, path in waiting for photo in _match_again(store, catalogue_id, path)
        }
        return apply_rows(store, photos) if photos else []


def _match_again(store: Store, catalogue_id: int, path: str) -> set[str]:
    db = store.db
    before = load_matches(db, catalogue_id)
    # An IMG_0001.jpg that came with its own catalogue is not the one that an older catalogue waits for.
    elsewhere = {
        file
        for file, other in db.execute(
            "SELECT files.path, catalogues.path FROM catalogues "
            "JOIN catalogue_rows AS r ON catalogue_id = catalogues.id "
            "JOIN row_photos ON row_id = r.id JOIN files USING (photo_id) WHERE catalogues.path != ?",
            (path,),
        )
        if shared_folders(file, other) > shared_folders(file, path)
    }
    files = [row for row in db.execute("SELECT path, photo_id FROM files") if row[0] not in elsewhere]
    rows = db.execute(
        "SELECT id, names FROM catalogue_rows WHERE catalogue_id = ? AND names NOT NULL", (catalogue_id,)
    ).fetchall()
    matches = Matcher(files, path).match([Names(*json.loads(row["names"])) for row in rows])
    settled = {photo for match in before.values() if match.settled for photo in match.photos}
    claimed = {photo for match in matches for photo in match.photos}
    touched = set()
    for (row_id, _), match in zip(rows, matches, strict=True):
        old = before[row_id]
        if old.settled or match.rivals:
            continue
        if not match.settled:  # a file that was renamed meanwhile keeps its row
            match.photos = (match.photos - settled) | (old.photos - claimed)
        if match != old:
            db.execute("DELETE FROM row_photos WHERE row_id = ?", (row_id,))
            save_matches(db, [(row_id, match)])
            touched |= match.photos | old.photos
    return touched


def _with_earlier_choices(store: Store, catalogue: Catalogue) -> Catalogue:
    """Importing again without --entity-column must not unlink every photo."""
    given, dates = catalogue.choices, {"date", *DATE_ORDERS}
    kept = {
        role: header
        for role, header in earlier_choices(store.db, catalogue).items()
        if role not in given
        and not (header and header in given.values())
        and not (role in dates and dates & given.keys())
    }
    return interpret(catalogue.path, catalogue.table, kept | given) if kept else catalogue


def _lists_pictures_after_all(catalogue: Catalogue, files: list[tuple[str, str]]) -> bool:
    """A table of ids, titles and positions could list either. Files named by those ids settle it."""
    header, roles, records = catalogue.table.header, catalogue.roles, catalogue.records
    if not describes_places(header, roles):
        return False
    matches = Matcher(files, str(catalogue.path)).match([Names([], [], each.ids, None) for each in records])
    # One picture called bookstore.jpg does not make a list of buildings a list of pictures.
    needed = len(records) / 2 if has_place_columns(header, roles) else min(len(records), len(files)) / 2
    return sum(bool(match.photos) for match in matches) > needed


def _report(
    store: Store, catalogue: Catalogue, rows: list[StoredRow], changed: list[str], added: set[Path]
) -> CatalogueReport:
    parents = {record.parent.casefold() for record in catalogue.records if record.parent}
    problems, unmatched_rows = list(catalogue.problems), []
    first_row: dict[str, int] = {}
    for record, row in zip(catalogue.records, rows, strict=True):
        name = record.files[0].rpartition("/")[2] if record.files else next(iter(record.ids), "")
        if row.match.rivals:
            problems.append(
                f"Row {record.row}: {name!r} fits several pictures: {', '.join(row.match.rivals[:3])}. "
                "Put the folder before the name."
            )
        is_parent = not record.files and any(each.casefold() in parents for each in record.ids)
        if not (row.match.photos or record.entity or is_parent):
            unmatched_rows.append(UnmatchedRow(record.row, name))
        firsts = {first_row.setdefault(photo, record.row) for photo in row.match.photos}
        for other in sorted(firsts - {record.row}):
            problems.append(
                f"Rows {other} and {record.row} describe the same picture, which keeps what both say."
            )
    entities = sum(record.entity is not None for record in catalogue.records)
    undescribed = [
        Path(row[0])
        for row in store.db.execute(
            "SELECT path FROM files WHERE photo_id NOT IN (SELECT photo_id FROM row_photos) ORDER BY path"
        )
        if entities < len(rows)
    ]
    files = [path for path in undescribed if not added or not added.isdisjoint((path, *path.parents))]
    return CatalogueReport(
        catalogue.columns, len(rows), len(first_row), entities, changed, unmatched_rows, files, problems
    )
