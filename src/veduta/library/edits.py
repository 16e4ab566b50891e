"""Catalogues, edits and undo."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from veduta.library.base import AnyPath, Base, Paths, as_path, as_texts

if TYPE_CHECKING:
    from veduta.readers.catalogues import Inspection
    from veduta.results import Batch
    from veduta.store.edits.history import Change
    from veduta.store.edits.request import Edit
    from veduta.store.entities import Entity
    from veduta.store.photos import Photo


class EditMethods(Base):
    def inspect(
        self, file: AnyPath, *, entity_column: str | None = None, columns: Mapping[str, str] | None = None
    ) -> Inspection:
        """How a spreadsheet would be read. Needs no library, loads no model and writes nothing.

        `columns` maps roles to headers, and corrects the reading.
        """
        from veduta.readers.catalogues import inspect_catalogue

        return inspect_catalogue(as_path(file), entity_column=entity_column, columns=columns)

    def edit(self, photos: Paths, edit: Edit) -> Batch[Photo]:
        """Change photos, given by id, path, identifier, file name or folder, and return them as they now are.

        No later import overrides an edit. A value that cannot be read raises, and changes nothing.
        """
        from veduta.store.edits.photos import edit_photos

        return edit_photos(self.store, as_texts(photos), edit)

    def rename_entity(self, entity: str, name: str) -> Entity:
        """Give an entity (a name, or `#12`) a new name. It stays findable by the names its sources use."""
        from veduta.store.edits.entities import rename

        return rename(self.store, entity, name)

    def merge_entities(self, entity: str, into: str) -> Entity:
        """Give one entity's photos, names and facts to another, and return that one."""
        from veduta.store.edits.entities import merge

        return merge(self.store, entity, into)

    def history(self, limit: int | None = None) -> list[Change]:
        """Edits, renames and merges, newest first."""
        from veduta.store.edits.history import list_changes

        return list_changes(self.store, limit)

    def undo(self, number: int | None = None) -> Change:
        """Take back the latest change, or the one with this number if no later change builds on it."""
        from veduta.store.edits.history import undo_change

        return undo_change(self.store, number)
