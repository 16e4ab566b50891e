"""Embeddings of texts and of derived pictures, computed once per library and model."""

import logging
from collections.abc import Sequence

import numpy as np

from veduta.pretrained.encoders import BATCH, SIDE, embed_pictures, embed_texts
from veduta.progress import Progress, silent
from veduta.store.database import Store
from veduta.store.derivatives import Derivative
from veduta.store.learned import cache_embedding, cached_embedding

log = logging.getLogger(__name__)


def text_vectors(store: Store, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
    missing = [text for text in dict.fromkeys(texts) if cached_embedding(store, f"text {text}") is None]
    for start in range(0, len(missing), BATCH):
        progress("Reading names and captions", start, len(missing))
        batch = missing[start : start + BATCH]
        for text, vector in zip(batch, embed_texts(batch, store.model), strict=True):
            cache_embedding(store, f"text {text}", vector)
    return np.array([cached_embedding(store, f"text {text}") for text in texts], np.float32)


def derivative_vector(store: Store, derivative: Derivative) -> np.ndarray | None:
    """None if the file is gone or unreadable: it is the user's, to move or delete."""
    from veduta.pictures import PictureError, read_picture

    try:
        subject = f"file {derivative.path.stat().st_mtime_ns} {derivative.path}"
        if cached_embedding(store, subject) is None:
            image = read_picture(derivative.path, max_side=2 * SIDE).image
            cache_embedding(store, subject, embed_pictures([image], store.model)[0])
    except (OSError, PictureError) as error:
        log.debug("Left out %s: %s", derivative.path, error)
        return None
    return cached_embedding(store, subject)
