"""Captions and questions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from veduta.library.base import AnyPath, Base, Paths, as_paths, as_text
from veduta.progress import Progress, silent
from veduta.results import Batch

if TYPE_CHECKING:
    from veduta.heritage.describe.answers import Answer
    from veduta.heritage.describe.captions import Caption


class DescribeMethods(Base):
    def caption(
        self,
        pictures: Paths,
        *,
        model: str | None = None,
        ray: str | None = None,
        progress: Progress = silent,
    ) -> Batch[Caption]:
        """A machine caption and alt text for each picture, in the library or not. No record is changed.

        Names, dates and facts come from the library alone. `model` is any chat vision-language model, by hub
        name or folder; `ray` is the address of a cluster to run it on.
        """
        from veduta.heritage.describe.captions import caption_pictures

        return caption_pictures(self.store, as_paths(pictures), model=model, ray=ray, progress=progress)

    def ask(self, question: str, photo: AnyPath | None = None, *, model: str | None = None) -> Answer:
        """Answer a question in English from the library's records, with sources, or with None.

        With `photo` (a file, or a library photo's id), "this building" is what that picture shows, and a
        question about what is visible goes to `model`.
        """
        from veduta.heritage.describe.asking import ask

        return ask(self.store, question, None if photo is None else as_text(photo), model=model)
