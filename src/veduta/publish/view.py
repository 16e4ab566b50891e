"""A library as one audience sees it: its keepers, who see everything, or the public."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

from veduta.errors import NotFoundError
from veduta.publish.options import Disclosure
from veduta.publish.privacy import is_public, public_photo
from veduta.store.audience import VisiblePhotos
from veduta.store.database import Store
from veduta.store.derivatives import restored_photo_ids
from veduta.store.entities import Entity, Fact, list_entities
from veduta.store.entities.records import catalogue_sources, entity_choices, entity_ids_shown
from veduta.store.photos import Photo
from veduta.store.public import without_paths


class View:
    """Remembers what it has read, so make a new one for each page served or export run."""

    def __init__(self, store: Store, disclosure: Disclosure | None) -> None:
        """With no `disclosure`, it is the keepers' view."""
        self.store, self.disclosure = store, disclosure
        self.visible = VisiblePhotos(
            store,
            private=not disclosure or disclosure.private,
            camera_positions=not disclosure or disclosure.camera_positions,
        )
        self.withheld: set[str] = set()  # relations of the facts that were held back

    def photos(self, ids: Iterable[str] | None = None) -> list[Photo]:
        """All, as added; or those of `ids` that this audience may see, in that order."""
        photos = self.visible.records(ids)
        return [public_photo(each, self.disclosure) for each in photos] if self.disclosure else photos

    def photo(self, photo_id: str) -> Photo:
        for photo in self.photos([photo_id]):
            return photo
        raise NotFoundError(f"The library has no photo with the id {photo_id!r}.")

    def entity(self, entity_id: int) -> Entity:
        if entity_id not in self.entities:
            raise NotFoundError(f"The library has no entity number {entity_id}.")
        return self.entities[entity_id]

    def entities_of(self, photo_id: str) -> list[Entity]:
        shown = entity_ids_shown(self.store, photo_id)
        return [self.entities[each] for each in shown if each in self.entities]

    def photo_ids_of(self, entity_id: int) -> list[str]:
        """As added. For one entity's page, which should not wait for `photo_ids` of a large library."""
        return self.visible.ids_showing(entity_id)

    def names(self, photographed: bool = True) -> list[tuple[int, str]]:
        """Entities' numbers and names for keepers to choose from."""
        return entity_choices(self.store, photographed)

    def mark(self, photo: Photo) -> str | None:
        """The label that must stand beside a picture that is not a plain record."""
        return "AI-altered" if photo.generated else "Restored" if photo.id in self.restored else None

    @cached_property
    def restored(self) -> set[str]:
        """Restorations that were then added to the library as photos."""
        return restored_photo_ids(self.store)

    @cached_property
    def photo_ids(self) -> dict[int, list[str]]:
        """Each photographed entity's photos, as added."""
        return self.visible.ids_by_entity()

    @cached_property
    def entities(self) -> dict[int, Entity]:
        """By number, in the order of their names. A fact's source is a file's name, without its folder."""
        entities = list_entities(self.store)
        if self.disclosure:
            entities = self._public(entities, self.disclosure)
        return {
            entity.id: replace(
                entity, facts=[replace(fact, source=PurePath(fact.source).name) for fact in entity.facts]
            )
            for entity in entities
        }

    def _public(self, entities: list[Entity], disclosure: Disclosure) -> list[Entity]:
        catalogues = catalogue_sources(self.store)
        # What only private photos show is private too.
        hidden = {each.id for each in entities if each.photos and each.id not in self.photo_ids}
        facts: dict[int, list[Fact]] = defaultdict(list)
        for entity in (each for each in entities if each.id not in hidden):
            for fact in entity.facts:
                if fact.object in entity.other_names:
                    continue
                if not is_public(fact, disclosure, fact.source in catalogues):
                    self.withheld.add(fact.relation)
                elif text := without_paths(fact.object):
                    target = None if fact.object_id in hidden else fact.object_id
                    facts[entity.id].append(replace(fact, object=text, object_id=target))
        # A bare name, such as a donor's, needs a public photo or fact to vouch for it.
        vouched = {*self.photo_ids, *facts, *(fact.object_id for each in facts.values() for fact in each)}
        return [
            replace(each, facts=facts[each.id], photos=len(self.photo_ids.get(each.id, ())))
            for each in entities
            if each.id in vouched or (each.position and each.id not in hidden)
        ]


def title_of(photo: Photo) -> str:
    """A public record has no path, so only keepers see a file's name."""
    return photo.title or ", ".join(photo.entities) or photo.path.stem or "Untitled photograph"
