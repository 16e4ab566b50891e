"""Catalogues, edits and undo."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from veduta.library.base import AnyPath, Base, Paths, as_path, as_text, as_texts

if TYPE_CHECKING:
    from veduta.readers.catalogues import Inspection
    from veduta.results import Batch
    from veduta.store.edits.request import Edit
    from veduta.store.entities import Entity
    from veduta.store.history import Change
    from veduta.store.photos import Photo


class EditMethods(Base):
    def inspect(
        self, file: AnyPath, *, entity_column: str | None = None, columns: Mapping[str, str] | None = None
    ) -> Inspection:
        """How `add` would read a spreadsheet. Needs no library, loads no model and writes nothing.

        `columns` maps roles to headers, and corrects the reading, as do the corrections that the library
        remembers.
        """
        from veduta.collect.inspecting import inspect

        return inspect(self.store, as_path(file), entity_column, columns)

    def edit(self, photos: Paths, edit: Edit) -> Batch[Photo]:
        """Change photos, given by id, path, identifier, file name or folder, and return them as they now are.

        No later import overrides an edit. A value that cannot be read raises, and changes nothing.
        """
        from veduta.store.edits.photos import edit_photos

        return edit_photos(self.store, as_texts(photos), edit)

    def overridden(self, photo: AnyPath) -> dict[str, Any]:
        """A photo's edited fields, as `Edit.reset` names them, each with the value it would go back to."""
        from veduta.store.edits.fields import overridden_fields
        from veduta.store.photos import find_photo

        return overridden_fields(self.store, find_photo(self.store, as_text(photo)).id)

    def rename_entity(self, entity: str, name: str) -> Entity:
        """Give an entity (a name, or `#12`) a new name. It stays findable by all its earlier names."""
        from veduta.store.edits.entities import rename

        return rename(self.store, entity, name)

    def merge_entities(self, entity: str, into: str) -> Entity:
        """Give one entity's photos, names and facts to `into`, which stays. A name that two bear raises."""
        from veduta.store.edits.entities import merge

        return merge(self.store, entity, into)

    def set_entity_private(self, entity: str, private: bool = True) -> Entity:
        """Keep an entity out of all that is published, or let it in. Its photos stay as they are."""
        from veduta.store.edits.entities import set_private

        return set_private(self.store, entity, private)

    def remove_entities(self, entities: str | Iterable[str]) -> list[Entity]:
        """Forget entities, all or none, with their facts and links. The same files do not bring them back."""
        from veduta.store.edits.entities import remove

        return remove(self.store, [entities] if isinstance(entities, str) else list(entities))

    def history(self, limit: int | None = None, *, offset: int = 0) -> list[Change]:
        """Edits, imports, removals and changes to entities and styles, newest first."""
        from veduta.store.history import list_changes

        return list_changes(self.store, limit, offset)

    @property
    def last_change(self) -> Change | None:
        """What this thread's latest changing call added to the history. None if it changed nothing."""
        from veduta.store.history import last_change

        return last_change(self.store)

    def undo(self, number: int | None = None) -> Change:
        """Take back the latest change, or the one with this number if no later change builds on it."""
        from veduta.collect.removing import undo

        return undo(self.store, number)

    def clear_history(self) -> int:
        """Forget every change, and with them the records of what was removed. Gives how many there were."""
        from veduta.collect.removing import clear_history

        return clear_history(self.store)
