"""The culture encoder of H14, by which a restoration is compared with its original."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from veduta.heritage.model.saved import Arrays
from veduta.heritage.model.shared_space import unit, with_residual
from veduta.heritage.model.tokens import encode, patch_tokens
from veduta.pretrained.encoders import embed_pictures, extract_features


def culture_features(images: Sequence[Image.Image], encoder: str, model: Arrays | None) -> np.ndarray:
    """Unit rows: `encoder`'s embedding with the culture branch's residual, beside DINOv2's descriptor."""
    embeddings, dino = embed_pictures(images, encoder), extract_features(images)
    if model:
        embeddings = with_residual(model, embeddings, encode(model, [patch_tokens(dino)], culture_only=True))
    return unit(np.concatenate([unit(embeddings), unit(dino.class_token)], axis=1))
