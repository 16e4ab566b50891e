"""A picture reduced to what recognition compares: two embeddings, and its most salient patches.

DINOv2 looks twice, the second time only where it looked hardest the first. In archives a building is
often a tenth of the frame, and this second look is worth more than anything that is trained.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from veduta.heritage.model.shared_space import unit
from veduta.heritage.model.tokens import SIDE
from veduta.pretrained.encoders import DinoFeatures, extract_features

PATCHES = 64


@dataclass(frozen=True)
class Descriptors:
    """Of one picture."""

    embedding: np.ndarray  # (D,): SigLIP's, unit
    class_token: np.ndarray  # (W,): DINOv2's, averaged over both views, unit
    levels: np.ndarray  # (PATCHES, W), int8
    scale: np.ndarray  # (W,)
    attention: np.ndarray  # (PATCHES,)

    @property
    def tokens(self) -> np.ndarray:
        return self.levels * self.scale


def salient_box(attention: np.ndarray, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """(left, top, right, bottom) around the middle three quarters of the sharpened attention."""
    mass = attention.reshape(SIDE, SIDE) ** 2 / np.square(attention).sum()
    ends = []
    for profile, length in zip((mass.sum(axis=0), mass.sum(axis=1)), size, strict=True):
        low, high = np.interp([0.12, 0.88], np.r_[0, profile.cumsum()], np.linspace(0, 1, SIDE + 1))
        ends.append((int(max(0, low - 0.03) * length), int(np.ceil(min(1, high + 0.03) * length))))
    (left, right), (top, bottom) = ends
    return left, top, right, bottom


def extract_descriptors(
    images: Sequence[Image.Image], embeddings: np.ndarray, whole: DinoFeatures
) -> list[Descriptors]:
    boxes = [salient_box(each, image.size) for image, each in zip(images, whole.attention, strict=True)]
    close = extract_features([image.crop(box) for image, box in zip(images, boxes, strict=True)])
    return pool_views(embeddings, [whole, close])


def pool_views(embeddings: np.ndarray, views: Sequence[DinoFeatures]) -> list[Descriptors]:
    """For each picture, the mean class token of its views and the most salient patches among them."""
    pooled = []
    for row, class_token in enumerate(unit(np.sum([unit(view.class_token) for view in views], axis=0))):
        attention = np.concatenate([view.attention[row] for view in views])
        chosen = np.argsort(-attention, kind="stable")[:PATCHES]
        tokens = np.concatenate([view.patches[row] for view in views], dtype=np.float32)[chosen]
        scale = np.abs(tokens).max(axis=0).clip(1e-6) / 127
        levels = np.rint(tokens / scale).astype(np.int8)
        pooled.append(Descriptors(embeddings[row], class_token, levels, scale, attention[chosen]))
    return pooled
