"""`generate`: from anchors, or an entity, to marked files with their scores."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from veduta.errors import VedutaError
from veduta.pictures import (
    Metadata,
    PictureError,
    Provenance,
    SourceType,
    checksum,
    find_pictures,
    read_picture,
    write_public,
)
from veduta.progress import Progress, silent
from veduta.promotion.adapter.place import place_conditions
from veduta.promotion.generate.anchors import choose_anchors
from veduta.promotion.generate.painter import Painter, Painting
from veduta.promotion.generate.painters import library_painter, tuned_adapter
from veduta.promotion.request import Request
from veduta.promotion.rewards import Scores, score_pictures
from veduta.promotion.taste.period import period_style
from veduta.promotion.taste.style import Style
from veduta.promotion.taste.styles import load_style
from veduta.results import Batch, Failure
from veduta.store.database import Store
from veduta.store.derivatives import record_derivative
from veduta.store.entities import entities_called
from veduta.store.photos import Photo, get_photos, photo_with
from veduta.store.public import public_metadata

if TYPE_CHECKING:
    from veduta.promotion.generate.stable_diffusion import StablePainter

log = logging.getLogger(__name__)

PERIOD_SAMPLE = 12  # anchors that a period's look is fitted on


@dataclass(frozen=True)
class Generated:
    output: Path
    anchor: Path | None  # None for a picture made from noise
    scores: Scores
    seed: int
    light: str | None  # None where the anchor kept its own
    notes: list[str]  # what was asked for and could not be done


def generate_pictures(
    store: Store,
    subject: str | None,
    pictures: Sequence[Path],
    out: Path,
    request: Request,
    progress: Progress = silent,
) -> Batch[Generated]:
    style = load_style(store, request.style) if request.style else None
    batch: Batch[Generated] = Batch()
    entity_id, plan = _plan(store, subject, pictures, request, style, batch)
    if not plan:
        return batch
    if request.period:
        style = period_style(store, request.period, list(_samples(list(plan))), style)
    place = place_conditions(store, entity_id, request.radius)
    painter: Painter | StablePainter
    if request.backbone:
        from veduta.promotion.generate import stable_diffusion

        words = ", ".join(filter(None, [subject, request.prompt]))
        tuned = tuned_adapter(store, style, request.backbone)
        painter = stable_diffusion.StablePainter(request.backbone, words, style, place, tuned, not pictures)
    else:
        painter = library_painter(store, request.prompt, style, place)
        if not (request.prompt or style):
            log.info("With no --style and no --prompt there is little to change.")

    total, told = sum(map(len, plan.values())), set()
    # A picture made from noise owes nothing to the anchor's photographer; the anchor only serves to score it.
    invented = bool(request.backbone and not pictures)
    for path, seeds in plan.items():
        progress("Generating", len(batch.results), total)
        try:
            anchor = read_picture(path)
        except PictureError as error:
            batch.failed.append(Failure(path, str(error)))
            continue
        scene, photo = painter.read(anchor.image), None if invented else _in_library(store, path)
        metadata = Metadata(title=subject) if invented else public_metadata(photo, anchor.metadata)
        grey = anchor.monochrome and not invented
        for seed in seeds:
            painting = painter.paint(scene, seed, request.strength, grey)
            for note in painting.notes:
                if note not in told:
                    log.warning("%s%s", "" if request.backbone else f"{path.name}: ", note)
                    told.add(note)
            parts = [subject if invented else path.stem, request.style, painting.light, request.period]
            stem = "-".join(filter(None, parts)).replace(" ", "-")
            image = painting.image.convert("L") if grey else painting.image
            output = write_public(
                image, out, stem, metadata, _provenance(painting, request, invented)
            ).resolve()
            scores = score_pictures([painting.image], [anchor.image], style, scene.is_print and not invented)[
                0
            ]
            if photo:
                asked = {name: getattr(request, name) for name in ("style", "prompt", "period")}
                record_derivative(
                    store, photo.id, output, "generated", asked | {"seed": seed, "scores": scores}
                )
            source = None if invented else path.resolve()
            batch.results.append(Generated(output, source, scores, seed, painting.light, painting.notes))
            progress("Generating", len(batch.results), total)
    return batch


def _plan(
    store: Store,
    subject: str | None,
    pictures: Sequence[Path],
    request: Request,
    style: Style | None,
    batch: Batch[Generated],
) -> tuple[int | None, dict[Path, list[int]]]:
    """The entity, and the seeds to render each anchor with."""
    seeds = list(range(request.seed, request.seed + request.count))
    if pictures:
        found = find_pictures(pictures)
        batch.failed.extend(found.failed)
        named = entities_called(store, subject) if subject and store.exists else []
        return named[0].id if named else None, dict.fromkeys(found.results, seeds)
    if not subject:
        raise VedutaError('Say what to make a picture of: an entity ("Old Main"), or a photo with --from.')
    anchors = choose_anchors(store, subject, request.count, style, request.prompt)
    if len(anchors.photos) < request.count and not request.backbone:
        log.info("Only %d photos of %s can be used, so some are used again.", len(anchors.photos), subject)
    step = len(anchors.photos)
    return anchors.entity_id, {photo.path: seeds[index::step] for index, photo in enumerate(anchors.photos)}


def _samples(paths: list[Path]) -> Iterator[Image.Image]:
    readable = False
    for path in paths[:: -(-len(paths) // PERIOD_SAMPLE)]:
        try:
            yield read_picture(path, 1024).image
            readable = True
        except PictureError as error:
            reason = f"{path}: {error}"
    if not readable:
        raise VedutaError(reason)


def _in_library(store: Store, path: Path) -> Photo | None:
    photo_id = photo_with(store, checksum(path)) if store.exists else None
    return next(iter(get_photos(store, [photo_id])), None) if photo_id else None


def _provenance(painting: Painting, request: Request, invented: bool) -> Provenance:
    if invented:
        return Provenance(SourceType.GENERATED, "Generated from noise", request.certificate)
    done = f"Sky, light ({painting.light}) and colour generated" if painting.light else "Colour generated"
    return Provenance(SourceType.ALTERED, "Repainted" if request.backbone else done, request.certificate)
