"""Generating pictures, and tuning the generator."""

from typing import TYPE_CHECKING

from veduta.library.base import AnyPath, Base, Paths, as_path, as_paths
from veduta.progress import Progress, silent
from veduta.promotion.request import RADIUS, Request, check_range
from veduta.results import Batch

if TYPE_CHECKING:
    from veduta.promotion.generate.job import Generated
    from veduta.promotion.tuning.job import Tuned


class GenerateMethods(Base):
    def generate(
        self,
        entity: str | None = None,
        *,
        out: AnyPath,
        pictures: Paths = (),
        style: str | None = None,
        prompt: str | None = None,
        period: str | None = None,
        count: int = 1,
        seed: int = 0,
        strength: float = 1.0,
        radius: float = RADIUS,
        backbone: str | None = None,
        certificate: AnyPath | None = None,
        progress: Progress = silent,
    ) -> "Batch[Generated]":
        """Write promotional JPEGs into the folder `out`; nothing there is overwritten.

        Give `pictures` (files or folders; no library is needed) for `count` results from each, or an
        `entity`, by name or description, for `count` results from the library's best photos of it. `prompt`
        asks for a light, and `period` for the look of the library's photos of that time. `strength`, from 0
        to 2, scales the change. The results use the seeds from `seed` on. `radius` bounds the map round the
        entity, in metres. `backbone` is a Stable Diffusion checkpoint, by hub name or folder. Pictures that
        cannot be read are listed in `failed`.
        """
        signing = as_path(certificate) if certificate else None
        request = Request(style, prompt, period, count, seed, strength, radius, backbone, signing)
        from veduta.promotion.generate.job import generate_pictures

        return generate_pictures(self.store, entity, as_paths(pictures), as_path(out), request, progress)

    def tune(
        self,
        style: str | None = None,
        *,
        minutes: float = 5,
        backbone: str | None = None,
        seed: int = 0,
        radius: float = RADIUS,
        progress: Progress = silent,
    ) -> "Tuned":
        """Train the adapter on this library's photos and a style, for `generate` to use from then on.

        The result is kept only if the reward on held-out photos rose. An interrupted run is resumed.
        """
        Request(seed=seed, radius=radius)
        check_range("time, in minutes,", minutes, 0.001, 7 * 24 * 60)
        from veduta.promotion.tuning.job import tune

        return tune(self.store, style, minutes, backbone, seed, radius, progress)
