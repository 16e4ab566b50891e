"""What restoration and generation take from the shared space; before `learn`, from the frozen one."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from veduta.heritage.model.cached_embeddings import text_vectors
from veduta.heritage.model.saved import load_part, trained
from veduta.heritage.model.shared_space import unit, with_residual
from veduta.heritage.model.tokens import encode, grid_of
from veduta.pretrained.encoders import embed_pictures, extract_features
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings
from veduta.store.entities import get_entity

MOST_PHOTOS = 256


def entity_vector(store: Store, entity_id: int) -> np.ndarray:
    """H15's e, a unit vector in SigLIP's space: the mean of photos and name, plus what was learned."""
    name = text_vectors(store, [get_entity(store, entity_id).name])
    rows = store.db.execute(
        "SELECT photo_id FROM links JOIN photos ON photos.id = photo_id "
        "WHERE entity_id = ? AND NOT generated "
        "GROUP BY photo_id HAVING MIN(shows) = 1 ORDER BY photo_id LIMIT ?",
        (entity_id, MOST_PHOTOS),
    )
    vector = np.mean([*load_embeddings(store, store.model, [row[0] for row in rows])[1], *name], axis=0)
    if model := trained(load_part(store, "recognition")):
        own = model["entity_ids"] == entity_id  # nowhere true for an entity that is newer than the model
        vector = with_residual(model, vector, model["entity_codes"][own].sum(axis=0))
        vector = vector + model["entity_residuals"][own].sum(axis=0)
    return unit(vector).astype(np.float32)


def culture_features(store: Store, images: Sequence[Image.Image]) -> np.ndarray:
    """H14's encoder, as unit rows: SigLIP's embedding with the culture branch's residual, beside DINOv2's."""
    meaning, structure = embed_pictures(images, store.model), extract_features(images)
    if model := trained(load_part(store, "recognition")):
        meaning = with_residual(model, meaning, encode(model, [grid_of(structure)], culture_only=True))
    return unit(np.concatenate([unit(meaning), unit(structure.class_token)], axis=1))
