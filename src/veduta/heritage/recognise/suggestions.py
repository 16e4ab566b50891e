"""Suggesting what unlabelled photos show."""

from collections.abc import Iterable, Sequence
from heapq import nlargest

import numpy as np

from veduta.heritage.model.features import photo_tokens
from veduta.heritage.model.shared_space import unit
from veduta.heritage.model.tokens import encode
from veduta.heritage.recognise.evidence import Gallery
from veduta.heritage.recognise.loading import current_recogniser, name_photos
from veduta.heritage.recognise.recogniser import Naming
from veduta.progress import Progress, silent
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings
from veduta.store.learned import load_part, part_digest, save_codes
from veduta.store.links import unnamed_photo_ids
from veduta.store.suggestions import replace_suggestions

MOST_EXAMINED = 5000  # a close look costs a pass through DINOv2
_SCAN = 4096


def suggest(store: Store, photo_ids: Sequence[str], progress: Progress = silent) -> int:
    """Apply the learned model, if there is one, to new photos; returns how many got a suggestion."""
    if not photo_ids or part_digest(store, "recognition") is None:
        return 0
    if model := load_part(store, "search"):
        coded = photo_ids[:MOST_EXAMINED]
        save_codes(store, coded, encode(model, photo_tokens(store, coded, progress)))
    recogniser = current_recogniser(store, progress)
    if recogniser is None:
        return 0
    ids = worth_examining(store, recogniser.gallery, photo_ids)
    return save_suggestions(store, ids, list(name_photos(store, recogniser, ids, progress)))


def worth_examining(store: Store, gallery: Gallery, among: Sequence[str] | None = None) -> list[str]:
    """The unlabelled photos; of very many, those whose stored embedding is nearest to an entity's."""
    probe = gallery.siglip
    centres = unit(np.stack([probe.vectors[rows].mean(axis=0) for rows in gallery.members.values()]))
    best: list[tuple[float, str]] = []
    for batch in unnamed_photo_ids(store, among, _SCAN):
        ids, vectors = load_embeddings(store, store.model, batch)
        if ids:
            nearness = (vectors @ centres.T).max(axis=1).tolist()
            best = nlargest(MOST_EXAMINED, [*best, *zip(nearness, ids, strict=True)])
    return sorted(each for _, each in best)


def save_suggestions(store: Store, photo_ids: Sequence[str], namings: Iterable[Naming]) -> int:
    pairs = zip(photo_ids, namings, strict=True)
    return replace_suggestions(store, [(each, naming.entity_id, naming.confidence) for each, naming in pairs])
