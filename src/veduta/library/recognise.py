"""Learning a place's landmarks, and naming them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from veduta.library.base import AnyPath, Base, Paths, as_path, as_paths
from veduta.progress import Progress, silent

if TYPE_CHECKING:
    from veduta.heritage.recognise.identifying import Identification
    from veduta.heritage.recognise.learning import Learned
    from veduta.heritage.recognise.related import Related
    from veduta.results import Batch
    from veduta.store.suggestions import Suggestion


class RecogniseMethods(Base):
    def learn(self, *, seed: int = 0, progress: Progress = silent) -> Learned:
        """Train on the library's entities, captions and facts, and suggest entities for unlabelled photos.

        The new model is kept only if it is no worse on held-out photos. An interrupted run changes nothing.
        """
        from veduta.heritage.recognise.learning import learn

        return learn(self.store, progress, seed)

    def identify(
        self, pictures: Paths, *, explain: AnyPath | None = None, progress: Progress = silent
    ) -> Batch[Identification]:
        """Name the entity in each picture, or none. Works before `learn` too.

        `explain` is a folder for each picture's heat map, beside its most similar known photo.
        """
        from veduta.heritage.recognise.identifying import identify

        folder = as_path(explain).resolve() if explain else None
        return identify(self.store, as_paths(pictures), folder, progress)

    def suggestions(self, entity: str | None = None, *, limit: int | None = None) -> list[Suggestion]:
        """What unlabelled photos probably show, the surest first. `edit` confirms or rejects each."""
        from veduta.store.entities import find_entity
        from veduta.store.suggestions import list_suggestions

        return list_suggestions(self.store, find_entity(self.store, entity).id if entity else None, limit)

    def related(self, entity: str, *, limit: int = 10) -> list[Related]:
        """The entities that a fact joins to this one, then those that `learn` only predicts to be related."""
        from veduta.heritage.recognise.related import related_entities
        from veduta.store.entities import find_entity

        return related_entities(self.store, find_entity(self.store, entity).id, limit)
