"""The library's facts as triples for RotatE, and the entities that it finds related."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from veduta.heritage.model.saved import load_part
from veduta.readers.names import name_key
from veduta.store.database import Store
from veduta.store.entities import Entity, get_entities, get_entity

MOST_TRIPLES = 10_000
HOPS = 2


@dataclass(frozen=True)
class Graph:
    entity_ids: np.ndarray  # (E,), ascending; negative for a value that is no entity
    triples: np.ndarray  # (T, 3): head and tail index `entity_ids`


@dataclass(frozen=True)
class Related:
    entity: str
    entity_id: int
    fact: str | None  # the stated fact that joins the two, if there is one
    predicted: bool  # no source joins them: the model only finds them alike
    in_common: list[str]  # what sources say of both, such as "architect: Proudfoot & Bird"


def read_graph(store: Store, pictured: Collection[int]) -> Graph:
    """The facts that join things. Of too many, as from a map, those nearest to an entity with photos."""
    query = "SELECT DISTINCT subject_id, lower(relation), object_id FROM facts WHERE object_id != subject_id"
    facts = sorted([*map(tuple, store.db.execute(query)), *_shared_values(store)])
    ends = np.array([(head, tail) for head, _, tail in facts], np.int64).reshape(-1, 2)
    nearness, reached = np.zeros(len(facts)), np.array(list(pictured), np.int64)
    for _ in range(HOPS):
        touching = np.isin(ends, reached).any(axis=1)
        nearness, reached = nearness + touching, ends[touching]
    chosen = np.argsort(-nearness, kind="stable")[:MOST_TRIPLES]
    entity_ids = np.unique(ends[chosen])
    heads, tails = np.searchsorted(entity_ids, ends[chosen]).T
    relations = np.unique([facts[each][1] for each in chosen], return_inverse=True)[1]
    return Graph(entity_ids, np.stack([heads, relations, tails], axis=1))


def related_entities(store: Store, entity_id: int, limit: int = 10) -> list[Related]:
    """Those that a fact joins it to, then those that RotatE puts near it; at most `limit` of each."""
    entity = get_entity(store, entity_id)
    stated = {}
    for subject_id, name, relation, object_id, value in store.db.execute(
        "SELECT subject_id, name, relation, object_id, object "
        "FROM facts JOIN entities ON entities.id = subject_id "
        "WHERE ?1 IN (subject_id, object_id) AND subject_id != object_id ORDER BY facts.id DESC",
        (entity.id,),
    ):
        stated[object_id if subject_id == entity.id else subject_id] = f"{name}, {relation}: {value}"
    predicted = [each for each in _nearest(store, entity.id) if each not in stated]
    return [
        Related(
            other.name,
            other.id,
            fact=stated.get(other.id),
            predicted=other.id not in stated,
            in_common=sorted(_statements(entity) & _statements(other)),
        )
        for other in get_entities(store, sorted(stated)[:limit] + predicted[:limit])
    ]


def _shared_values(store: Store) -> list[tuple[int, str, int]]:
    """A spreadsheet names an architect in text alone. Words that several entities share become nodes too.

    Numbers do not, nor does what most entities of a large collection share, such as its town.
    """
    rows = store.db.execute(
        "SELECT subject_id, lower(relation), object FROM facts "
        "WHERE object_id IS NULL AND length(object) < 80"
    )
    facts = {(head, relation, name_key(text)) for head, relation, text in rows if any(map(str.isalpha, text))}
    sharing = Counter((relation, value) for _, relation, value in facts)
    subjects = Counter(relation for _, relation in {fact[:2] for fact in facts})
    telling = sorted(key for key, count in sharing.items() if 2 <= count <= max(10, subjects[key[0]] / 2))
    nodes = {key: -number for number, key in enumerate(telling, 1)}
    return [
        (head, relation, nodes[relation, value])
        for head, relation, value in facts
        if (relation, value) in nodes
    ]


def _statements(entity: Entity) -> set[str]:
    return {f"{fact.relation}: {fact.object}" for fact in entity.facts}


def _nearest(store: Store, entity_id: int) -> list[int]:
    """Entities that share a relation's other end lie together, since one rotation takes them all there."""
    saved = load_part(store, "graph")
    if saved is None or entity_id not in saved["entity_ids"]:
        return []
    real, imaginary = np.split(saved["entities"] - saved["entities"][saved["entity_ids"] == entity_id], 2, 1)
    distances = np.hypot(real, imaginary).sum(axis=1)
    order = np.argsort(distances, kind="stable")
    near = saved["entity_ids"][order[distances[order] < saved["margin"]]]
    return [each for each in near.tolist() if each > 0 and each != entity_id]
