"""Choosing the real photos that pictures of an entity or a description are made from."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from PIL import Image

from veduta.errors import NotFoundError, VedutaError
from veduta.heritage.model.features import photo_features
from veduta.heritage.search.by_text import search_text
from veduta.heritage.search.full_text import with_words
from veduta.pictures import checksum
from veduta.pretrained.encoders import embed_texts
from veduta.promotion.rewards.equations import preference_reward
from veduta.promotion.rewards.preference import taste_descriptor, taste_of
from veduta.promotion.taste.style import Style
from veduta.promotion.taste.texture import crispness
from veduta.store.conditions import Condition, showing, suggested_for
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings
from veduta.store.entities import Entity, entities_named_in, find_entity
from veduta.store.gate import REFUSALS, RIGHTS_ADVICE, refusal
from veduta.store.listing import photos_where
from veduta.store.photos import Photo, get_photos, photo_with
from veduta.vision.colour import luma, to_tensor
from veduta.vision.prints import PRINT_COLOUR, read_toning

log = logging.getLogger(__name__)

SHORTLIST = 60  # photos whose pixels are looked at
FOUND = 200  # search results considered, so that enough are left after the private and the refused
VIEW = "a beautiful postcard view of a place"
NO_VIEW = (
    "a portrait of people",
    "a close-up of a small detail",
    "a page, a map or a drawing",
    "a blurry photo",
)
# What each quality counts, in standard deviations among the candidates; a flaw is from 0 to 1.
TYPICAL, POSTCARD, PROMPT, STYLE, RELEVANT, FLAW, REPEAT = 1.3, 0.7, 0.35, 0.2, 1.5, 2.5, 5.0


@dataclass(frozen=True)
class Anchors:
    entity_id: int | None  # None for a description that names no entity
    photos: list[Photo]  # best first; fewer than asked when there are no more


def choose_anchors(
    store: Store,
    subject: str,
    count: int,
    style: Style | None = None,
    prompt: str | None = None,
    accept: Callable[[Photo], bool] | None = None,
) -> Anchors:
    """Sharp, well exposed, typical and varied photos of a subject, suited to the style and the prompt.

    Private, offline, replaced and generated photos are never chosen, nor any whose rights forbid it.
    `accept` replaces that check of the rights.
    """
    entity, ids, ranked = _candidates(store, subject)
    photos = _usable(get_photos(store, ids), subject, accept)
    ids, vectors = load_embeddings(store, store.model, [photo.id for photo in photos])
    if not ids:
        raise VedutaError(f"The photos of {subject!r} are not embedded yet. Run: veduta add")
    view, *others = embed_texts([VIEW, *NO_VIEW, *([prompt] if prompt else [])], store.model)
    merit = POSTCARD * _standard(vectors @ view - (vectors @ np.stack(others[: len(NO_VIEW)]).T).max(1))
    if prompt:
        merit += PROMPT * _standard(vectors @ others[-1])
    if ranked:
        merit += RELEVANT * _standard(-np.log(np.arange(len(ids)) + 3))

    short = np.argsort(-merit - _standard(vectors @ vectors.mean(0)), kind="stable")[: max(SHORTLIST, count)]
    photos = get_photos(store, [ids[index] for index in short])
    summaries = photo_features(store, [photo.id for photo in photos]).class_token
    summaries /= np.linalg.norm(summaries, axis=1, keepdims=True)
    alike = summaries @ summaries.T
    # Nearest views, not the mean of all: a building has several typical sides.
    typical = np.sort(alike, 1)[:, -max(len(photos) // 3, 3) :].mean(1)
    merit = merit[short] + TYPICAL * _standard(typical) + _by_pixels(photos, style)
    in_order = (photos[index] for index in varied(merit, alike, len(photos)))
    if not (chosen := list(islice((each for each in in_order if _unchanged(store, each)), count))):
        raise VedutaError(f"The files of {subject!r} have changed since they were added. Run: veduta add")
    return Anchors(entity.id if entity else None, chosen)


def varied(merit: np.ndarray, alike: np.ndarray, count: int) -> list[int]:
    """The best, then each time the best after a charge for resembling one already taken."""
    chosen: list[int] = []
    for _ in range(min(count, len(merit))):
        repeat = ((alike[:, chosen].max(1, initial=0) - 0.6) / 0.4).clip(0) ** 2
        worth = merit - REPEAT * repeat
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
    return chosen


def _candidates(store: Store, subject: str) -> tuple[Entity | None, list[str], bool]:
    """The entity meant, photo ids, and whether their order says how well they fit."""
    try:
        entity = find_entity(store, subject)
    except NotFoundError as unknown:
        ids = [hit.id for hit in search_text(store, subject, limit=FOUND)]
        named = [each.entities[0] for each in entities_named_in(store, subject) if each.entities[0].photos]
        if named:  # "Old Main in the snow" must still show Old Main
            linked = _ids(store, showing([named[0].id]))
            return named[0], list(dict.fromkeys([each for each in ids if each in set(linked)] + linked)), True
        if not ids:
            raise NotFoundError(f"No photo resembles {subject!r}. {unknown}") from None
        log.info("No entity is called %r, so it is taken as a description.", subject)
        return None, ids, True
    if ids := _ids(store, showing([entity.id])):
        return entity, ids, False
    ids = with_words(store, entity.name, FOUND, Condition()) or _ids(store, suggested_for([entity.id]))
    if not ids:
        raise NotFoundError(
            f"The library has no photo of {entity.name}. Link one to it, or give one with --from."
        )
    log.warning("No photo is linked to %s; these only seem to show it, so check them.", entity.name)
    return entity, ids, False


def _ids(store: Store, condition: Condition) -> list[str]:
    return sorted(photo.id for photo in photos_where(store, condition))


def _usable(photos: list[Photo], subject: str, accept: Callable[[Photo], bool] | None) -> list[Photo]:
    reasons = [refusal(photo, accept) for photo in photos]
    if None not in reasons:
        counts = ", ".join(f"{reasons.count(name)} {name}" for name in REFUSALS if name in reasons)
        advice = f" {RIGHTS_ADVICE}" if REFUSALS[-1] in reasons and not accept else ""
        raise VedutaError(f"No photo of {subject!r} can be used: {counts}.{advice}")
    return [photo for photo, reason in zip(photos, reasons, strict=True) if reason is None]


def _unchanged(store: Store, photo: Photo) -> bool:
    """Scanners reuse file names, and the picture that has this one now may show anything."""
    try:
        return photo_with(store, checksum(photo.path)) == photo.id
    except OSError:
        return False


@torch.no_grad()
def _by_pixels(photos: Sequence[Photo], style: Style | None) -> np.ndarray:
    images = [Image.open(photo.thumbnail).convert("RGB") for photo in photos]
    pixels = to_tensor(images, 64)
    tones = luma(pixels).flatten(1).numpy()
    median, bright = np.quantile(tones, (0.5, 0.9), axis=1)
    sides = np.array([(photo.width * photo.height) ** 0.5 for photo in photos])
    shapes = np.array([abs(np.log(photo.width / photo.height)) for photo in photos])
    flaws = (
        (0.15 - np.array([crispness(image) for image in images])) / 0.3,  # blurred
        np.maximum(0.3 - median, 0.6 - bright) / 0.2,  # night, or underexposed
        ((tones > 0.97).mean(1) - 0.15) / 0.7 + (median - 0.7).clip(0) / 0.2,  # burnt out
        1.5 - 1.5 * read_toning(pixels)[1].numpy() / PRINT_COLOUR,  # no colour to work with
        np.log(min(np.median(sides), 1500) / sides),  # small for this collection
        (shapes - 0.6) / 0.6,  # a strip
    )
    merit = -FLAW * np.clip(flaws, 0, 1).sum(0)
    if (taste := taste_of(style)) is not None:
        merit += STYLE * _standard(preference_reward(taste_descriptor(pixels), taste).numpy())
    return merit


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-3)
