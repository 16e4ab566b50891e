"""Entities and facts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from veduta.library.base import Base

if TYPE_CHECKING:
    from veduta.store.entities import Entity


class EntityMethods(Base):
    def entities(self, name: str | None = None, *, category: str | None = None) -> list[Entity]:
        """The buildings, places, people and other things that the library knows, with their facts.

        `name` keeps those with these words in any of their names, and `category` those of that category.
        """
        from veduta.store.entities import list_entities

        return list_entities(self.store, name, category)

    def entity(self, name: str, *, guess: bool = True) -> Entity:
        """The one entity with this name, or this number (`#12`).

        Raises NotFoundError with the nearest names, or VedutaError if several bear the name. With
        `guess`, the only one of those that has photos is taken.
        """
        from veduta.store.entities import find_entity

        return find_entity(self.store, name, guess=guess)
