"""Search by an example picture."""

from pathlib import Path

import numpy as np

from veduta.errors import NotFoundError, VedutaError
from veduta.heritage.search.hits import Hit, best_hits, check_limit
from veduta.heritage.search.nearest import nearest
from veduta.pretrained.names import DINO_MODEL
from veduta.store.conditions import condition_of
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings
from veduta.store.filters import Filters
from veduta.store.photos import find_photo

CANDIDATES = 200
RESEMBLES = 0.45


def search_like(store: Store, picture: str, *, limit: int = 20, filters: Filters | None = None) -> list[Hit]:
    """SigLIP finds the same kind of scene, DINOv2 the very same building: the score is their mean."""
    check_limit(limit)
    where = condition_of(store, filters)
    embedding, descriptor = _vectors(store, picture)
    near = nearest(store, embedding, max(CANDIDATES, limit), where)
    scores = dict(zip(near.ids, near.cosines.tolist(), strict=True))
    for photo_id, other in zip(*load_embeddings(store, DINO_MODEL, near.ids), strict=True):
        alike = descriptor @ other / (np.linalg.norm(descriptor) * np.linalg.norm(other))
        scores[photo_id] = min(1.0, (scores[photo_id] + alike) / 2)
    return best_hits(store, {each: score for each, score in scores.items() if score >= RESEMBLES}, limit)


def _vectors(store: Store, picture: str) -> tuple[np.ndarray, np.ndarray]:
    """A file is read as it is now; an id, or the path of an offline photo, gives the stored vectors."""
    path = Path(picture)
    if path.is_dir():
        raise VedutaError(f"{path} is a folder. Give one picture to resemble.")
    if path.is_file():
        from veduta.heritage.model.encoding import EncodedPhoto, read_batch

        (reading,) = read_batch([path], store.model)
        if not isinstance(reading, EncodedPhoto):
            raise VedutaError(f"{path}: {reading.reason}")
        return reading.embedding, reading.descriptor
    try:
        photo = find_photo(store, picture)
    except NotFoundError:
        raise NotFoundError(f"{picture!r} is neither a file nor a photo in the library.") from None
    embedding, descriptor = (
        load_embeddings(store, model, [photo.id])[1] for model in (store.model, DINO_MODEL)
    )
    if not (len(embedding) and len(descriptor)):
        raise VedutaError("That photo has no embedding. Rebuild it with: veduta doctor")
    return embedding[0], descriptor[0]
