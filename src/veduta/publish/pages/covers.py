"""Choosing pictures by their embeddings: the one that stands for an entity, and a then-and-now pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from veduta.publish.pages.timeline import spread
from veduta.publish.view import View
from veduta.store.embeddings import load_embeddings
from veduta.store.photos import Photo

CANDIDATES = 60
COVER_CANDIDATES = 30  # a page may need the covers of hundreds of entities
YEARS_APART = 10  # at least, from the end of one range to the start of the other
_WORTH_OF_A_YEAR = 0.002  # in cosine: 25 more years make up for a somewhat different view


@dataclass(frozen=True)
class Pair:
    then: Photo
    now: Photo


def typical_first(view: View, photo_ids: Sequence[str]) -> list[str]:
    """Nearest to their mean first, which puts the usual view before interiors, plans and crowds."""
    candidates = spread(photo_ids, CANDIDATES)
    ids, vectors = load_embeddings(view.store, view.store.model, candidates)
    return [ids[each] for each in np.argsort(-vectors @ vectors.sum(axis=0), kind="stable")] or candidates


def cover_of(view: View, photo_ids: Sequence[str]) -> Photo | None:
    """A typical photo; if there is the choice, an unaltered one, and one that is wider than tall."""
    photos = view.photos(typical_first(view, photo_ids)[:5])
    return min(photos, key=lambda photo: (photo.generated, photo.height > photo.width), default=None)


def entity_cover(view: View, entity_id: int) -> Photo | None:
    return cover_of(view, view.visible.sample_showing(entity_id, COVER_CANDIDATES))


def then_and_now(view: View, photo_ids: Sequence[str]) -> Pair | None:
    """The two photos that look most alike, of those that are certainly years apart."""
    dated = sorted(
        (int(photo.date.earliest[:4]), int(photo.date.latest[:4]), photo.id)
        for photo in view.photos(spread(photo_ids, 10 * CANDIDATES))
        if photo.date and photo.date.earliest and photo.date.latest and not photo.generated
    )
    years = {photo_id: (first, last) for first, last, photo_id in spread(dated, CANDIDATES)}
    ids, vectors = load_embeddings(view.store, view.store.model, list(years))
    if len(ids) < 2:
        return None
    first, last = np.array([years[each] for each in ids]).T
    gaps = first[None, :] - last[:, None]
    merit = np.where(gaps >= YEARS_APART, vectors @ vectors.T + _WORTH_OF_A_YEAR * gaps.clip(max=80), -np.inf)
    then, now = np.unravel_index(merit.argmax(), merit.shape)
    return Pair(*view.photos([ids[then], ids[now]])) if gaps[then, now] >= YEARS_APART else None
