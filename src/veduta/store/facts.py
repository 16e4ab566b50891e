"""The facts as the edges of a graph."""

import json
from collections.abc import Iterable

from veduta.store.database import Store
from veduta.store.entities.records import AMONG


def entity_edges(store: Store) -> list[tuple[int, str, int]]:
    """Subject, relation in lower case, and object of each fact that joins two entities."""
    query = "SELECT DISTINCT subject_id, lower(relation), object_id FROM facts WHERE object_id != subject_id"
    return [tuple(row) for row in store.db.execute(query)]


def text_edges(store: Store, shorter_than: int) -> list[tuple[int, str, str]]:
    """The same for the facts whose object is only a text."""
    query = (
        "SELECT subject_id, lower(relation), object FROM facts WHERE object_id IS NULL AND length(object) < ?"
    )
    return [tuple(row) for row in store.db.execute(query, (shorter_than,))]


def neighbours(store: Store, entity_id: int) -> dict[int, tuple[str, str, str]]:
    """Each entity that a fact joins to this one, with the first such fact: subject, relation and object."""
    rows = store.db.execute(
        "SELECT subject_id, object_id, name, relation, object "
        "FROM facts JOIN entities ON entities.id = subject_id "
        "WHERE ?1 IN (subject_id, object_id) AND subject_id != object_id ORDER BY facts.id DESC",
        (entity_id,),
    )
    return {tail if head == entity_id else head: tuple(fact) for head, tail, *fact in rows}


def entity_names(store: Store, entity_ids: Iterable[int]) -> dict[int, str]:
    rows = store.db.execute(
        f"SELECT id, name FROM entities WHERE id {AMONG}", (json.dumps(list(entity_ids)),)
    )
    return dict(rows.fetchall())
