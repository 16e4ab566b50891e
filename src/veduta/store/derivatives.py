"""Which restored and generated files were made from which photo."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from veduta.results import plain
from veduta.store.database import Store

Kind = Literal["restored", "generated"]


@dataclass(frozen=True)
class Derivative:
    photo_id: str
    path: Path  # the user may since have moved or deleted it
    kind: Kind
    details: dict[str, Any]


def record_derivative(
    store: Store, photo_id: str, path: Path, kind: Kind, details: Mapping[str, Any]
) -> None:
    """Replaces any earlier record of the same path. A photo that was removed meanwhile gets none."""
    with store.transaction() as db:
        db.execute(
            "INSERT OR REPLACE INTO derivatives SELECT id, ?, ?, ? FROM photos WHERE id = ?",
            (str(path.resolve()), kind, json.dumps(plain(dict(details))), photo_id),
        )


def list_derivatives(store: Store, photo_id: str | None = None, kind: Kind | None = None) -> list[Derivative]:
    """Oldest first: those of one photo or of all, of one kind or of both."""
    filters = {name: value for name, value in (("photo_id", photo_id), ("kind", kind)) if value is not None}
    where = " AND ".join(f"{name} = :{name}" for name in filters) or "1"
    rows = store.db.execute(f"SELECT * FROM derivatives WHERE {where} ORDER BY rowid", filters)
    return [
        Derivative(row["photo_id"], Path(row["path"]), row["kind"], json.loads(row["details"]))
        for row in rows
    ]


def record_vote(store: Store, path: Path, liked: bool) -> None:
    with store.transaction() as db:
        db.execute(
            "UPDATE derivatives SET details = json_set(details, '$.liked', json(?)) WHERE path = ?",
            (json.dumps(liked), str(path)),
        )


def restored_photo_ids(store: Store) -> set[str]:
    """Restorations that were then added to the library as photos."""
    query = "SELECT files.photo_id FROM derivatives JOIN files USING (path) WHERE kind = 'restored'"
    return {row[0] for row in store.db.execute(query)}
