"""The photos nearest to a vector: exactly in a small library, through the index in a large one."""

from dataclasses import dataclass

import numpy as np

from veduta.store.conditions import Condition, numbered
from veduta.store.database import Store
from veduta.store.listing import count_up_to, numbers_where
from veduta.store.vector_search import embeddings_where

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
    found = ranked(store, query, count, where & numbered(shortlist(store, query, wanted)))
    if len(found.ids) == count:
        return found
    # The filter, or removals, took too many: look again among only the photos that pass.
    allowed = numbers_where(store, where)
    if len(allowed) > EXACT_UP_TO:
        allowed = shortlist(store, query, wanted, np.array(allowed))
    return ranked(store, query, count, numbered(allowed))


def is_large(store: Store) -> bool:
    return count_up_to(store, EXACT_UP_TO + 1) > EXACT_UP_TO


def ranked(store: Store, query: np.ndarray, count: int, where: Condition) -> Neighbours:
    """Exact search among the photos that meet a condition."""
    ids, vectors = embeddings_where(store, where)
    cosines = vectors.reshape(-1, len(query)) @ query
    order = np.argsort(-cosines, kind="stable")[:count]
    return Neighbours([ids[index] for index in order], cosines[order])
