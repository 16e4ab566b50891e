"""Search in the shared space, with numpy alone."""

import json
from collections.abc import Sequence

import numpy as np

from veduta.heritage.model.saved import Arrays, load_part
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings, unpack

# A larger share finds captions better still, but from a half on it costs queries that resemble no caption.
SEARCH_SHARE = 0.25


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


def into_shared(model: Arrays, modality: str, vectors: np.ndarray) -> np.ndarray:
    """`network.Bridge`, scaled to unit length."""
    shift, down, up = (model[f"bridges.{modality}.{name}"] for name in ("shift", "down", "up"))
    bridged = vectors - shift + (vectors - shift) @ down @ up
    return unit(bridged - bridged.mean(axis=-1, keepdims=True))


def with_residual(model: Arrays, meaning: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The fused features (H7) as a residual on the frozen embedding."""
    return meaning + codes @ model["residual"]


def search_scores(model: Arrays, query: np.ndarray, meaning: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """(N,): the frozen cosine, with SEARCH_SHARE of its spread taken from the shared space."""
    pictures = into_shared(model, "picture", with_residual(model, meaning, codes))
    spread = np.linalg.norm(query - model["bridges.text.shift"]) * model["picture_spread"]
    learned = pictures @ into_shared(model, "text", query) * spread
    return meaning @ query + SEARCH_SHARE * (learned - (meaning - model["bridges.picture.shift"]) @ query)


def rescore(store: Store, query_vector: np.ndarray, photo_ids: Sequence[str]) -> np.ndarray:
    """A text query's score for each photo, on the scale of the frozen cosine; -1 where there is no embedding.

    It is that very cosine unless `learn` found the shared space better on held-out captions.
    """
    found, meaning = load_embeddings(store, store.model, photo_ids)
    if not found:
        return np.full(len(photo_ids), -1, np.float32)
    scores = meaning @ query_vector
    if model := load_part(store, "search"):
        query = "SELECT photo_id, code FROM photo_codes WHERE photo_id IN (SELECT value FROM json_each(?))"
        stored = dict(store.db.execute(query, (json.dumps(found),)).fetchall())
        typical = model["typical_code"].astype("<f2").tobytes()
        codes = unpack([stored.get(each, typical) for each in found])
        scores = search_scores(model, query_vector, meaning, codes)
    by_id = dict(zip(found, scores.tolist(), strict=True))
    return np.array([by_id.get(each, -1) for each in photo_ids], np.float32)
