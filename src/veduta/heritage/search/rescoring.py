"""Scoring photos for a text query with what `learn` added."""

from collections.abc import Sequence

import numpy as np

from veduta.heritage.model.shared_space import search_scores
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings
from veduta.store.learned import load_codes, load_part


def rescore(store: Store, query_vector: np.ndarray, photo_ids: Sequence[str]) -> np.ndarray:
    """A text query's score for each photo, on the scale of the frozen cosine; -1 where there is no embedding.

    It is that very cosine unless `learn` found the shared space better on held-out captions.
    """
    found, embeddings = load_embeddings(store, store.model, photo_ids)
    if not found:
        return np.full(len(photo_ids), -1, np.float32)
    scores = embeddings @ query_vector
    if model := load_part(store, "search"):
        codes = load_codes(store, found, model["typical_code"])
        scores = search_scores(model, query_vector, embeddings, codes)
    by_id = dict(zip(found, scores.tolist(), strict=True))
    return np.array([by_id.get(each, -1) for each in photo_ids], np.float32)
