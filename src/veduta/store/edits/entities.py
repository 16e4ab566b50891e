"""Renaming and merging entities, as changes that can be undone."""

from veduta.store.database import Store
from veduta.store.edits.history import Reversal, record_change
from veduta.store.entities import Entity, find_entity, get_entity, merge_entities, rename_entity


def rename(store: Store, reference: str, name: str) -> Entity:
    with store.transaction():
        entity = find_entity(store, reference)
        reversal = Reversal(entities=rename_entity(store, entity.id, name))
        renamed = get_entity(store, entity.id)
        record_change(store, f"Rename {entity.name} to {renamed.name}", reversal)
    return renamed


def merge(store: Store, reference: str, into: str) -> Entity:
    with store.transaction():
        merged, kept = find_entity(store, reference), find_entity(store, into)
        reversal = Reversal(entities=merge_entities(store, merged.id, kept.id))
        record_change(store, f"Merge {merged.name} into {kept.name}", reversal)
        return get_entity(store, kept.id)
