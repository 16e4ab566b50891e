"""Grain and sharpness: measuring them in photos. Vignetting is read by the preference model."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from veduta.promotion.taste.style import Texture

SIDE = 512
VIEWING_SIDE = 1024  # grain and sharpening are as coarse as one pixel of a picture this long
BANDS = 5
BLOCK = 12
# What unedited photos show, from cameras and from careful reductions alike.
USUAL_CRISPNESS, CRISPNESS_SPREAD = 0.27, 0.15
USUAL_NOISE = 0.005


def band_energies(image: Image.Image) -> np.ndarray:
    """(5,), each about -1 to 1: the log energy in each level of a Laplacian pyramid, fine to coarse."""
    level = _grey(image)
    energies = []
    for _ in range(BANDS):
        coarser = cv2.pyrDown(level)
        energies.append((level - cv2.pyrUp(coarser, dstsize=level.shape[::-1])).std())
        level = coarser
    return np.log((np.array(energies, np.float32) + 1e-3) / 0.04)


def measure_texture(images: Sequence[Image.Image], usual_crispness: float = USUAL_CRISPNESS) -> Texture:
    """What the photos share. Subjects differ more than cameras do, so only a clear departure counts."""
    doubt = 1 + 2 / len(images)
    noise = np.quantile([noise_floor(image) for image in images], 0.25)
    grain = np.sqrt(max(noise**2 - (USUAL_NOISE * doubt) ** 2, 0))
    departure = np.median([crispness(image) for image in images]) - usual_crispness
    sharpness = 3 * np.sign(departure) * max(abs(departure) - CRISPNESS_SPREAD * doubt, 0)
    return Texture(float(min(grain, 0.03)), float(np.clip(sharpness, -0.8, 0.6)))


def crispness(image: Image.Image) -> float:
    """The log ratio of the finest detail to the next."""
    finest, following, *_ = band_energies(image)
    return float(finest - following)


def noise_floor(image: Image.Image) -> float:
    """The deviation of the noise in the smoothest blocks, leaving out those clipped to black or white."""
    grey = _grey(image, VIEWING_SIDE)
    rows, columns = (side // BLOCK for side in grey.shape)
    kept = np.s_[: rows * BLOCK, : columns * BLOCK]
    fine = (grey - cv2.blur(grey, (3, 3)))[kept].reshape(rows, BLOCK, columns, BLOCK).std((1, 3))
    tones = grey[kept].reshape(rows, BLOCK, columns, BLOCK).mean((1, 3))
    midtones = fine[(tones > 0.12) & (tones < 0.9)]
    return float(np.quantile(midtones, 0.05)) * 1.25 if midtones.size else 0.0


def _grey(image: Image.Image, side: int = SIDE) -> np.ndarray:
    scale = min(side / max(image.size), 1)
    size = (max(32, round(image.width * scale)), max(32, round(image.height * scale)))
    return np.asarray(image.convert("L").resize(size, Image.Resampling.LANCZOS), np.float32) / 255
