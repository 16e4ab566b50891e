"""`related`: the entities that facts join to one, and those that the graph's embedding puts near it."""

from dataclasses import dataclass

from veduta.heritage.model.graph import nearest_entities
from veduta.store.database import Store
from veduta.store.entities import Entity, get_entities, get_entity
from veduta.store.facts import neighbours
from veduta.store.learned import load_part


@dataclass(frozen=True)
class Related:
    entity: str
    entity_id: int
    fact: str | None  # the stated fact that joins the two, if there is one
    predicted: bool  # no source joins them: the model only finds them alike
    in_common: list[str]  # what sources say of both, such as "architect: Proudfoot & Bird"


def related_entities(store: Store, entity_id: int, limit: int = 10) -> list[Related]:
    """Those that a fact joins it to, then those that RotatE puts near it; at most `limit` of each."""
    entity = get_entity(store, entity_id)
    stated = {other: "{}, {}: {}".format(*fact) for other, fact in neighbours(store, entity.id).items()}
    predicted = [
        each for each in nearest_entities(load_part(store, "graph"), entity.id) if each not in stated
    ]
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


def _statements(entity: Entity) -> set[str]:
    return {f"{fact.relation}: {fact.object}" for fact in entity.facts}
