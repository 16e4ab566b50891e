"""The user's changes to entities, by name, as changes that can be undone."""

from veduta.store.database import Store
from veduta.store.entities import Entity, find_entity, get_entity
from veduta.store.entities.changes import choose_privacy, merge_entities, remove_entity, rename_entity
from veduta.store.history import recording


def rename(store: Store, reference: str, name: str) -> Entity:
    with recording(store) as change:
        entity = find_entity(store, reference)
        rename_entity(store, entity.id, name)
        renamed = get_entity(store, entity.id)
        change.summaries.append(f"Rename {entity.name} to {renamed.name}")
    return renamed


def merge(store: Store, reference: str, into: str) -> Entity:
    with recording(store) as change:
        merged, kept = (find_entity(store, each, guess=False) for each in (reference, into))
        merge_entities(store, merged.id, kept.id)
        change.summaries.append(f"Merge {merged.name} into {kept.name}")
        return get_entity(store, kept.id)


def set_private(store: Store, reference: str, private: bool) -> Entity:
    with recording(store) as change:
        entity = find_entity(store, reference, guess=False)
        choose_privacy(store, entity.id, private)
        change.summaries.append(f"Make {entity.name} {'private' if private else 'public'}")
        return get_entity(store, entity.id)


def remove(store: Store, references: list[str]) -> list[Entity]:
    with recording(store) as change:
        found = (find_entity(store, each, guess=False) for each in references)
        entities = list({entity.id: entity for entity in found}.values())
        for entity in entities:
            remove_entity(store, entity.id)
        what = f"the entity {entities[0].name}" if len(entities) == 1 else f"{len(entities)} entities"
        change.summaries.append(f"Remove {what}")
    return entities
