"""Which delivery a sheet is about, where several have files of the same names.

A corrected sheet repeats most of what its first version said about each file. The next delivery's does not.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from veduta.readers.catalogues import Catalogue
from veduta.results import plain
from veduta.store.importing.matching import Kinship
from veduta.store.importing.rows import folded_header, key_of

Values = dict[str, str]


class _Sheet(NamedTuple):
    rows: dict[str, Values]  # by key
    counts: Counter[tuple[str, str]]  # a value that many rows have, such as a licence, tells nothing


def kinships(db: sqlite3.Connection, catalogue: Catalogue) -> dict[str, Kinship]:
    """For each photo that has a row, how its row's catalogue stands to this one."""
    new = _sheet((key_of(record), plain(record.fields)) for record in catalogue.records)
    header, found = set(folded_header(catalogue)), defaultdict(list)
    for earlier in db.execute("SELECT * FROM catalogues").fetchall():
        rows = db.execute(
            "SELECT key, fields, photo_id FROM catalogue_rows JOIN row_photos ON row_id = id "
            "WHERE catalogue_id = ? AND NOT only_closes",
            (earlier["id"],),
        ).fetchall()
        agreement, columns = _compared(_sheet((row[0], json.loads(row[1])) for row in rows), new)
        is_full = columns > 1 and set(json.loads(earlier["header"])) <= header
        kinship = Kinship(
            repeated=agreement if agreement > 0.5 else 0,
            contradicted=is_full and agreement <= 0.5,
            same_path=earlier["path"] == str(catalogue.path),
        )
        for row in rows:
            found[row["photo_id"]].append(kinship)
    return {photo_id: max(each) for photo_id, each in found.items()}


def _compared(old: _Sheet, new: _Sheet) -> tuple[float, int]:
    """The share of telling values on which they agree, and how many columns hold those."""
    pairs = [
        (name, value == was[name])
        for key, values in new.rows.items()
        if (was := old.rows.get(key))
        for name, value in values.items()
        if name in was and new.counts[name, value] == old.counts[name, was[name]] == 1
    ]
    return sum(same for _, same in pairs) / max(len(pairs), 1), len(dict(pairs))


def _sheet(rows: Iterable[tuple[str, dict[str, Any]]]) -> _Sheet:
    def values(fields: dict[str, Any]) -> Values:
        own = {
            name: str(value) for name, value in fields.items() if name != "extra" and "private" not in name
        }
        return own | {f"extra:{header}": cell for header, cell in fields.get("extra", {}).items()}

    by_key = {key: values(fields) for key, fields in rows}
    return _Sheet(by_key, Counter(pair for each in by_key.values() for pair in each.items()))
