"""Embeddings, stored with the name of the model that made them, so that two models never mix."""

import json
from collections.abc import Sequence

import numpy as np

from veduta.store.database import Store


def save_embeddings(store: Store, model: str, photo_ids: Sequence[str], vectors: np.ndarray) -> None:
    rows = [(model, row.astype("<f2").tobytes(), each) for each, row in zip(photo_ids, vectors, strict=True)]
    with store.transaction() as db:
        db.executemany(
            "INSERT OR REPLACE INTO embeddings (photo_number, model, vector) "
            "SELECT number, ?, ? FROM photos WHERE id = ?",
            rows,
        )


def load_embeddings(
    store: Store, model: str, photo_ids: Sequence[str] | None = None
) -> tuple[list[str], np.ndarray]:
    """The ids that have a vector from this model, in the order asked (else as added), and those vectors."""
    if photo_ids is None:
        source, order, values = "photos", "number", [model]
    else:
        source, order = "json_each(?) AS asked CROSS JOIN photos ON photos.id = asked.value", "asked.key"
        values = [json.dumps(list(photo_ids)), model]
    rows = store.db.execute(
        f"SELECT photos.id, vector FROM {source} CROSS JOIN embeddings ON photo_number = number "
        f"WHERE model = ? ORDER BY {order}",
        values,
    ).fetchall()
    return [row["id"] for row in rows], unpack([row["vector"] for row in rows])


def ids_without_embedding(store: Store, model: str) -> list[str]:
    query = "SELECT id FROM photos WHERE number NOT IN (SELECT photo_number FROM embeddings WHERE model = ?)"
    return [row["id"] for row in store.db.execute(query, (model,))]


def embedding_size(store: Store, model: str) -> int | None:
    """None while no photo has a vector from this model."""
    row = store.db.execute("SELECT vector FROM embeddings WHERE model = ? LIMIT 1", (model,)).fetchone()
    return unpack([row["vector"]]).shape[1] if row else None


def switch_model(store: Store, model: str) -> None:
    """Make it the library's model, and forget the vectors of the one before."""
    with store.transaction() as db:
        db.execute("DELETE FROM embeddings WHERE model = ? AND model != ?", (store.model, model))
        store.set_setting("model", model)


def unpack(blobs: Sequence[bytes]) -> np.ndarray:
    """Stored vectors as float32 rows."""
    if not blobs:
        return np.empty((0, 0), np.float32)
    return np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1).astype(np.float32)
