"""Search in the shared space, with numpy alone."""

import numpy as np

from veduta.heritage.model.saved import Arrays

# A larger share finds captions better still, but from a half on it costs queries that resemble no caption.
SEARCH_SHARE = 0.25


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


def into_shared(model: Arrays, modality: str, vectors: np.ndarray) -> np.ndarray:
    """`network.Bridge`, scaled to unit length."""
    shift, down, up = (model[f"bridges.{modality}.{name}"] for name in ("shift", "down", "up"))
    bridged = vectors - shift + (vectors - shift) @ down @ up
    return unit(bridged - bridged.mean(axis=-1, keepdims=True))


def with_residual(model: Arrays, embeddings: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The fused features (H7) as a residual on the frozen embedding."""
    return embeddings + codes @ model["residual"]


def search_scores(model: Arrays, query: np.ndarray, embeddings: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """(N,): the frozen cosine, with SEARCH_SHARE of its spread taken from the shared space."""
    pictures = into_shared(model, "picture", with_residual(model, embeddings, codes))
    spread = np.linalg.norm(query - model["bridges.text.shift"]) * model["picture_spread"]
    learned = pictures @ into_shared(model, "text", query) * spread
    return embeddings @ query + SEARCH_SHARE * (
        learned - (embeddings - model["bridges.picture.shift"]) @ query
    )
