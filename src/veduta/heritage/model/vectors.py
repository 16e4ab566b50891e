"""What restoration and generation take from the shared space; before `learn`, from the frozen one."""

import numpy as np

from veduta.heritage.model.cached_embeddings import text_vectors
from veduta.heritage.model.saved import trained
from veduta.heritage.model.shared_space import unit, with_residual
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings
from veduta.store.entities import get_entity
from veduta.store.learned import load_part
from veduta.store.links import sample_showing

MOST_PHOTOS = 256


def entity_vector(store: Store, entity_id: int) -> np.ndarray:
    """H15's e, a unit vector in SigLIP's space: the mean of photos and name, plus what was learned."""
    name = text_vectors(store, [get_entity(store, entity_id).name])
    photos = load_embeddings(store, store.model, sample_showing(store, entity_id, MOST_PHOTOS))[1]
    vector = np.mean([*photos, *name], axis=0)
    if model := trained(load_part(store, "recognition")):
        own = model["entity_ids"] == entity_id  # nowhere true for an entity that is newer than the model
        vector = with_residual(model, vector, model["entity_codes"][own].sum(axis=0))
        vector = vector + model["entity_residuals"][own].sum(axis=0)
    return unit(vector).astype(np.float32)
