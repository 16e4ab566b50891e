"""Importing catalogues."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from veduta.progress import Progress, silent
from veduta.readers.catalogues import Catalogue
from veduta.store.database import Store
from veduta.store.descriptions import describe, refresh
from veduta.store.history import recording
from veduta.store.importing.applying import apply_rows
from veduta.store.importing.deliveries import kinships
from veduta.store.importing.garbage import collector_paused
from veduta.store.importing.matching import Matcher
from veduta.store.importing.reading import against_files, read_for_library
from veduta.store.importing.report import CatalogueReport, UnmatchedRow
from veduta.store.importing.rows import StoredRow, names_of, replace_rows, stored_row
from veduta.store.importing.waiting import share_rows_with_copies
from veduta.store.photos import get_photos
from veduta.text import counted


def import_catalogue(
    store: Store,
    file: Path,
    *,
    entity_column: str | None = None,
    columns: Mapping[str, str] | None = None,
    added: Sequence[Path] = (),
    progress: Progress = silent,
) -> CatalogueReport:
    """Read one file and import it."""
    catalogue = read_for_library(store, file, entity_column=entity_column, columns=columns)
    store.create()
    return import_catalogues(store, [catalogue], added, progress)[0]


@collector_paused()
def import_catalogues(
    store: Store, catalogues: Sequence[Catalogue], added: Sequence[Path] = (), progress: Progress = silent
) -> list[CatalogueReport]:
    """Describe the library's photos and entities from catalogues, as one change.

    `added` are the files and folders that came with them: they win over namesakes elsewhere in the library,
    and only they are reported for having no row.
    """
    added = [path.resolve() for path in added]
    with recording(store) as change:
        store.db.execute("SAVEPOINT catalogues")
        imports = [
            _import(store, against_files(store, each), added, change.number, progress) for each in catalogues
        ]
        if all(is_repeat and not report.changed for report, is_repeat in imports):
            store.db.execute("ROLLBACK TO catalogues")  # a nightly import does not fill the history
        else:
            change.summaries.append(f"Import {', '.join(each.path.name for each in catalogues)}")
        store.db.execute("RELEASE catalogues")
    return [report for report, _ in imports]


def _import(
    store: Store, catalogue: Catalogue, added: list[Path], change: int, progress: Progress
) -> tuple[CatalogueReport, bool]:
    db = store.db
    files = db.execute("SELECT path, photo_id FROM files").fetchall()
    matcher = Matcher(files, str(catalogue.path), added, cache(lambda: kinships(db, catalogue)))
    matches = matcher.match([names_of(each) for each in catalogue.records])
    rows = [stored_row(record, match) for record, match in zip(catalogue.records, matches, strict=True)]
    overruled = _opened_by_edit(store)
    replaced = replace_rows(db, catalogue, rows, change)
    described = {photo for row in rows for photo in row.match.photos}
    copies = share_rows_with_copies(store, {photo for _, photo in files} - described)
    described |= copies
    changed = apply_rows(store, replaced.touched | copies, replaced.paths, progress)
    # `edit --public` answered what had been said until then, not this.
    closed_now = [each for each, closed in _opened_by_edit(store).items() if closed and not overruled[each]]
    for each in closed_now:
        describe(store, each, "edit", "private", {})
    refresh(store, closed_now)

    report = _report(store, catalogue, rows, changed, set(added))
    orphans = {photo for row in replaced.rows for photo in row.match.photos} - described
    for photo in get_photos(store, sorted(orphans)):
        report.problems.append(f"{photo.path.name} no longer has a row, and loses what that row said.")
    answered = {photo for row in rows if row.private is not None for photo in row.reached}
    unanswered = {photo for row in replaced.rows if row.private for photo in row.reached} - answered
    if still := [photo for photo in get_photos(store, unanswered) if photo.private]:
        report.problems.append(
            f"Still private, though no longer marked so: {counted(len(still), 'photo')}, such as "
            f"{min(photo.path.name for photo in still)}. Only a clear yes or `edit --public` opens a photo."
        )
    return report, replaced.is_repeat


def _opened_by_edit(store: Store) -> dict[str, bool]:
    """The photos that the user made public, and whether a catalogue closes each."""
    rows = store.db.execute(
        "SELECT photo_id, (SELECT json_extract(fields, '$.private') FROM descriptions "
        "WHERE (photo_id, kind) = (edit.photo_id, 'catalogue')) FROM descriptions AS edit "
        "WHERE (kind, source) = ('edit', 'private') AND NOT json_extract(fields, '$.private')"
    )
    return {photo_id: bool(closed) for photo_id, closed in rows}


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
                "Put the folder before the name." + (" All of them are private." if row.private else "")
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
            "SELECT path FROM files WHERE NOT EXISTS "
            "(SELECT 1 FROM row_photos WHERE photo_id = files.photo_id AND NOT only_closes) ORDER BY path"
        )
        if entities < len(rows)
    ]
    files = [path for path in undescribed if not added or not added.isdisjoint((path, *path.parents))]
    if files and (lost := sum(bool(row.private and not (row.reached or row.entity)) for row in rows)):
        problems.append(
            f"No file was found for {counted(lost, 'closed row')}, and a file with no row is not private. "
            "Look for a misspelt name before you publish."
        )
    return CatalogueReport(
        catalogue.columns, len(rows), len(first_row), entities, changed, unmatched_rows, files, problems
    )
