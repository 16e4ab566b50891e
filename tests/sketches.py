"""Small random pictures, and stand-ins for the networks, for tests of what `add` stores."""

import numpy as np
import pytest
from PIL import Image

from veduta.heritage.model import encoding
from veduta.pretrained.encoders import DinoFeatures


def sketch(seed):
    coarse = np.random.default_rng(seed).integers(0, 256, (12, 16, 3), np.uint8)
    return Image.fromarray(coarse).resize((128, 96), Image.Resampling.BICUBIC)


def draw(path, seed, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    sketch(seed).save(path, **options)
    return path


def outlines(images):
    """Unit vectors, which are alike for two files of one sketch and unrelated for two sketches."""
    vectors = np.stack([np.asarray(each.convert("L").resize((12, 9)), np.float32).ravel() for each in images])
    vectors -= vectors.mean(axis=1, keepdims=True)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)


@pytest.fixture
def no_networks(monkeypatch):
    def features(images):
        tokens = np.zeros((len(images), 2, 2), np.float32)
        return DinoFeatures(outlines(images), tokens, tokens, tokens)

    monkeypatch.setattr(encoding, "embed_pictures", lambda images, model: outlines(images))
    monkeypatch.setattr(encoding, "extract_features", features)
