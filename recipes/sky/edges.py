"""Training the network that settles edges, on close-ups under a blurred and faulty copy of their alpha."""

from pathlib import Path

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor

from recipes.sky.composites import Composer
from recipes.sky.cutouts import UNSURE, Cutout, to_bytes
from recipes.sky.drawing import noise
from veduta.pretrained.device import fast_precision
from veduta.vision.sky.layers import nearby_colours
from veduta.vision.sky.network import EdgeNetwork

SIZE, CROP, BATCH, KEPT = (160, 160), 80, 12, 4000


class Edges:
    steps, rate, decay = 20_000, 4e-3, 0.01

    def __init__(self, cutouts: list[Cutout], run: Path) -> None:
        self.network, self.composer = EdgeNetwork(), Composer(cutouts, int(torch.randint(2**31, ())))
        self.recent: list[np.ndarray] = []

    def loss(self, step: int) -> Tensor:
        random = self.composer.random
        self.recent = [
            *self.recent[-KEPT:],
            *(example(self.composer) for _ in range(1 if self.recent else 200)),
        ]
        crops = []
        for index in random.integers(len(self.recent), size=BATCH):
            y, x = random.integers(SIZE[0] - CROP + 1, size=2)
            crops.append(np.rot90(self.recent[index][y : y + CROP, x : x + CROP], random.integers(4)))
        batch = torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2) / 255
        rgb, prior, sky, ground, alpha, known = batch.split([3, 1, 3, 3, 1, 1], 1)
        with fast_precision():
            found = self.network(rgb, prior, sky, ground)
        # Beyond 0 or 1 is as right as at it, so that open sky and solid ground come out exact.
        error = torch.where(alpha > 0.99, (found - 1.02).clamp(max=0), found - alpha)
        error = torch.where(alpha < 0.01, (found + 0.02).clamp(min=0), error)
        return (
            known * (0.3 * F.smooth_l1_loss(error, 0 * error, reduction="none", beta=0.03) + error.square())
        ).mean()


def example(composer: Composer) -> np.ndarray:
    """Bytes (H, W, 12): what the network is given, then the alpha, and where that is known."""
    random, view = composer.random, composer.close_up(SIZE)
    rgb, alpha = (each.astype(np.float32) / 255 for each in (view.rgb, view.alpha))
    small = (round(SIZE[0] / random.uniform(1.3, 5)),) * 2
    prior = _faulty(random, cv2.resize(alpha, small, interpolation=cv2.INTER_AREA))
    colours = nearby_colours(cv2.resize(rgb, small, interpolation=cv2.INTER_AREA), prior)
    given = [to_bytes(cv2.resize(each, SIZE)) for each in (prior, *colours)]
    return np.dstack([view.rgb, *given, view.alpha, to_bytes(view.classes != UNSURE)])


def _faulty(random: Generator, alpha: np.ndarray) -> np.ndarray:
    """As a coarser reading gets it: thin things and small gaps fade, and outlines wander."""
    for operation, chance in ((cv2.MORPH_CLOSE, 0.45), (cv2.MORPH_OPEN, 0.25)):
        if random.random() < chance:
            alpha = alpha + random.uniform(0.4, 1) * (
                cv2.morphologyEx(alpha, operation, np.ones((3, 3))) - alpha
            )
    size = alpha.shape[::-1]
    down, across = np.indices(alpha.shape, np.float32)
    wander = random.uniform(0, 0.6)
    alpha = cv2.remap(
        alpha,
        across + wander * noise(random, size, 9),
        down + wander * noise(random, size, 9),
        cv2.INTER_LINEAR,
        None,
        cv2.BORDER_REPLICATE,
    )
    alpha = cv2.GaussianBlur(alpha, (0, 0), random.uniform(0.2, 1.1)).clip(0, 1)
    if random.random() < 0.35:  # a tree or a lattice is seen only as a haze
        busy = cv2.blur(4 * alpha * (1 - alpha), (9, 9)).clip(0, 0.5) * 2
        alpha = alpha + busy**2 * (cv2.GaussianBlur(alpha, (0, 0), random.uniform(1, 3)) - alpha)
    return alpha.clip(0, 1) ** np.float32(np.exp(random.normal(0.05, 0.25)))
