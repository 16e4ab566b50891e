"""The knowledge graph of a library: entities, their names and their facts."""

from veduta.readers.drafts import EntityDraft, FactDraft
from veduta.store.entities.changes import merge_entities, rename_entity
from veduta.store.entities.importing import GraphReport, import_graph
from veduta.store.entities.lookup import (
    Naming,
    entities_called,
    entities_named_in,
    entities_near,
    entity_ids_by_key,
    find_entity,
)
from veduta.store.entities.records import Entity, Fact, get_entities, get_entity, list_entities
from veduta.store.entities.related import entities_related_in
from veduta.store.entities.saving import Saved, drop_unused_entities, rename_source, save_entities

__all__ = [
    "Entity",
    "EntityDraft",
    "Fact",
    "FactDraft",
    "GraphReport",
    "Naming",
    "Saved",
    "drop_unused_entities",
    "entities_called",
    "entities_named_in",
    "entities_near",
    "entities_related_in",
    "entity_ids_by_key",
    "find_entity",
    "get_entities",
    "get_entity",
    "import_graph",
    "list_entities",
    "merge_entities",
    "rename_entity",
    "rename_source",
    "save_entities",
]
