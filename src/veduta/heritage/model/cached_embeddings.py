"""Embeddings of texts and of derived pictures, computed once per library and model."""

import hashlib
import logging
from collections.abc import Sequence

import numpy as np

from veduta.pretrained.encoders import BATCH, SIDE, embed_pictures, embed_texts
from veduta.progress import Progress, silent
from veduta.store.database import Store
from veduta.store.derivatives import Derivative
from veduta.store.embeddings import unpack

log = logging.getLogger(__name__)


def text_vectors(store: Store, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
    missing = [text for text in dict.fromkeys(texts) if _recall(store, f"text {text}") is None]
    for start in range(0, len(missing), BATCH):
        progress("Reading names and captions", start, len(missing))
        batch = missing[start : start + BATCH]
        for text, vector in zip(batch, embed_texts(batch, store.model), strict=True):
            _remember(store, f"text {text}", vector)
    return unpack([vector for text in texts if (vector := _recall(store, f"text {text}"))])


def derivative_vector(store: Store, derivative: Derivative) -> np.ndarray | None:
    """None if the file is gone or unreadable: it is the user's, to move or delete."""
    from veduta.pictures import PictureError, read_picture

    try:
        subject = f"file {derivative.path.stat().st_mtime_ns} {derivative.path}"
        if _recall(store, subject) is None:
            image = read_picture(derivative.path, max_side=2 * SIDE).image
            _remember(store, subject, embed_pictures([image], store.model)[0])
    except (OSError, PictureError) as error:
        log.debug("Left out %s: %s", derivative.path, error)
        return None
    return unpack([_recall(store, subject) or b""])[0]


def _key(store: Store, subject: str) -> str:
    return hashlib.sha256(f"{store.model} {subject}".encode()).hexdigest()


def _recall(store: Store, subject: str) -> bytes | None:
    row = store.db.execute("SELECT vector FROM remembered_vectors WHERE key = ?", (_key(store, subject),))
    return next((each[0] for each in row), None)


def _remember(store: Store, subject: str, vector: np.ndarray) -> None:
    with store.transaction() as db:
        row = (_key(store, subject), vector.astype("<f2").tobytes())
        db.execute("INSERT OR REPLACE INTO remembered_vectors VALUES (?, ?)", row)
