"""The library's facts as triples for RotatE, and the entities that it finds related."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from veduta.heritage.model.saved import Arrays
from veduta.readers.names import name_key

MOST_TRIPLES = 10_000
HOPS = 2


@dataclass(frozen=True)
class Graph:
    entity_ids: np.ndarray  # (E,), ascending; negative for a value that is no entity
    triples: np.ndarray  # (T, 3): head and tail index `entity_ids`


def build_graph(
    edges: Iterable[tuple[int, str, int]], texts: Iterable[tuple[int, str, str]], pictured: Collection[int]
) -> Graph:
    """The facts that join things. Of too many, as from a map, those nearest to an entity with photos."""
    facts = sorted([*edges, *_shared_values(texts)])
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


def _shared_values(rows: Iterable[tuple[int, str, str]]) -> list[tuple[int, str, int]]:
    """A spreadsheet names an architect in text alone. Words that several entities share become nodes too.

    Numbers do not, nor does what most entities of a large collection share, such as its town.
    """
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


def nearest_entities(saved: Arrays | None, entity_id: int) -> list[int]:
    """Entities that share a relation's other end lie together, since one rotation takes them all there."""
    if saved is None or entity_id not in saved["entity_ids"]:
        return []
    real, imaginary = np.split(saved["entities"] - saved["entities"][saved["entity_ids"] == entity_id], 2, 1)
    distances = np.hypot(real, imaginary).sum(axis=1)
    order = np.argsort(distances, kind="stable")
    near = saved["entity_ids"][order[distances[order] < saved["margin"]]]
    return [each for each in near.tolist() if each > 0 and each != entity_id]
