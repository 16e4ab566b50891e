"""The photos nearest to a vector: exactly in a small library, through the index in a large one."""

import json
from dataclasses import dataclass

import numpy as np

from veduta.heritage.search.filters import Condition
from veduta.store.database import Store
from veduta.store.embeddings import unpack

EXACT_UP_TO = 2000  # photos; reading that many vectors from SQLite takes as long as opening the index


@dataclass(frozen=True)
class Neighbours:
    """Best first."""

    ids: list[str]
    cosines: np.ndarray


def nearest(store: Store, query: np.ndarray, count: int, where: Condition) -> Neighbours:
    """Cosines are always those of the stored vectors: the index only picks the candidates."""
    if not is_large(store):
        return ranked(store, query, count, where)
    from veduta.heritage.search.index import shortlist

    wanted = 2 * count + 100
    found = ranked(store, query, count, where & _among(shortlist(store, query, wanted)))
    if len(found.ids) == count:
        return found
    # The filter, or removals, took too many: look again among only the photos that pass.
    allowed = [
        row[0] for row in store.db.execute(f"SELECT number FROM photos WHERE {where.sql}", where.values)
    ]
    if len(allowed) > EXACT_UP_TO:
        allowed = shortlist(store, query, wanted, np.array(allowed))
    return ranked(store, query, count, _among(allowed))


def is_large(store: Store) -> bool:
    return bool(store.db.execute("SELECT 1 FROM photos LIMIT 1 OFFSET ?", (EXACT_UP_TO,)).fetchone())


def ranked(store: Store, query: np.ndarray, count: int, where: Condition) -> Neighbours:
    """Exact search among the photos that meet a condition."""
    rows = store.db.execute(
        f"SELECT id, vector FROM photos CROSS JOIN embeddings ON photo_number = number "
        f"WHERE model = ? AND ({where.sql})",
        (store.model, *where.values),
    ).fetchall()
    vectors = unpack([row["vector"] for row in rows]).reshape(-1, len(query))
    cosines = vectors @ query
    order = np.argsort(-cosines, kind="stable")[:count]
    return Neighbours([rows[index]["id"] for index in order], cosines[order])


def _among(numbers: list[int]) -> Condition:
    return Condition("number IN (SELECT value FROM json_each(?))", (json.dumps(numbers),))
