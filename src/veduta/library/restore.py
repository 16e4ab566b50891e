"""Restoration."""

from typing import TYPE_CHECKING

from veduta.library.base import AnyPath, Base, Paths, as_path, as_paths, as_text
from veduta.progress import Progress, silent
from veduta.store.derivatives import Derivative, list_derivatives
from veduta.store.photos import find_photo

if TYPE_CHECKING:
    from veduta.heritage.restore.records import RestoredBatch


class RestoreMethods(Base):
    def restore(
        self,
        pictures: Paths,
        out: AnyPath,
        *,
        entity: str | None = None,
        scale: int = 1,
        strength: float = 1.0,
        tone: str = "keep",
        certificate: AnyPath | None = None,
        ray: str | None = None,
        progress: Progress = silent,
    ) -> "RestoredBatch":
        """Restore files, folders and the photos of `entity` into the folder `out`. Needs no library.

        `scale` is 1, 2 or 4; `strength`, from 0 to 1, blends with the original; `tone` is "keep" or
        "neutral" (grey); `certificate` is a PEM file to sign with. Nothing is overwritten, and what an
        earlier call finished is not done again. Pictures that cannot be read are listed in `failed`.
        With `ray`, a cluster does the work; its machines must see the pictures and `out` at the same paths.
        """
        from veduta.heritage.restore.batch import restore_pictures
        from veduta.heritage.restore.records import Settings

        settings = Settings(scale, strength, tone, as_path(certificate) if certificate else None)
        return restore_pictures(self.store, as_paths(pictures), as_path(out), settings, entity, ray, progress)

    def derivatives(self, photo: AnyPath) -> list[Derivative]:
        """The restored and generated files that were made from a photo, oldest first."""
        return list_derivatives(self.store, find_photo(self.store, as_text(photo)).id)
