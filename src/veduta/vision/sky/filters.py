"""The small image operations that the sky's cut is made of."""

import cv2
import numpy as np

Pixels = np.ndarray  # (H, W) or (H, W, 3), float32 in [0, 1]

# Blue tells sky from stone and leaves best, whether the sky is blue or white.
CHANNEL_WEIGHTS = np.array([0.7, 0.7, 1.6], np.float32)


def fill(pixels: Pixels, known: np.ndarray) -> Pixels:
    """Keep the known pixels, and continue them smoothly over the rest, through a pyramid."""
    weight = known.astype(np.float32)
    return _pulled(pixels * weight[..., None], weight)


def _pulled(weighted: Pixels, weight: Pixels) -> Pixels:
    height, width = weight.shape
    if max(height, width) <= 2:
        return np.full_like(weighted, weighted.sum((0, 1)) / (weight.sum() + 1e-20))
    coarse = _pulled(cv2.pyrDown(weighted), cv2.pyrDown(weight))
    trust = np.minimum(4 * weight, 1)
    own = weighted * (trust / (weight + 1e-20))[..., None]
    return own + cv2.pyrUp(coarse, dstsize=(width, height)) * (1 - trust)[..., None]


def brightness(pixels: Pixels) -> Pixels:
    return cv2.transform(pixels, CHANNEL_WEIGHTS[None] / 3)


def strongest(pixels: Pixels) -> Pixels:
    return np.maximum.reduce(cv2.split(pixels))


def dark_lines(rgb: Pixels, unit: float) -> Pixels:
    """How much darker a pixel is than both its sides: flagpoles, twigs, and the ribs of a lead dome."""
    smooth = cv2.GaussianBlur(brightness(rgb), (0, 0), 0.5 * unit)
    return cv2.morphologyEx(smooth, cv2.MORPH_BLACKHAT, disc(3 * unit))


def dot(first: Pixels, second: Pixels) -> Pixels:
    return cv2.transform(first * second, np.ones((1, 3)))


def difference(first: Pixels, second: Pixels) -> Pixels:
    return np.sqrt(cv2.transform(np.square(first - second), CHANNEL_WEIGHTS[None] ** 2))


def blurred(values: np.ndarray, window: float) -> Pixels:
    return cv2.blur(values.astype(np.float32), (round(window) | 1,) * 2)


def distance_to(mask: np.ndarray) -> Pixels:
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3)


def ramp(values: Pixels, start: float, end: float) -> Pixels:
    return ((values - start) / (end - start)).clip(0, 1)


def disc(radius: float) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * max(round(radius), 1) + 1,) * 2)


def shrunk(mask: np.ndarray, radius: float) -> np.ndarray:
    return cv2.erode(mask.astype(np.uint8), disc(radius)).astype(bool)


def widened(mask: np.ndarray, radius: float) -> np.ndarray:
    return cv2.dilate(mask.astype(np.uint8), disc(radius)).astype(bool)


def joined(seeds: np.ndarray, passable: np.ndarray) -> np.ndarray:
    """The seeds, and all that can be reached from them."""
    count, parts = cv2.connectedComponents((seeds | passable).astype(np.uint8), connectivity=4)
    return (np.bincount(parts[seeds], minlength=count) > 0)[parts]
