"""How generated pictures go wrong, put on sound ones. Each takes float pixels and the sky's alpha."""

import cv2
import numpy as np
from numpy.random import Generator

from recipes.sky.drawing import noise, over
from veduta.vision.sky.layers import Pixels, nearby_colours, ramp


def _patch(random: Generator, within: Pixels) -> Pixels:
    """A ragged patch round a random place where `within` is high."""
    size = within.shape[::-1]
    chances = within[::4, ::4].astype(float).ravel() ** 2 + 1e-9
    y, x = np.unravel_index(random.choice(chances.size, p=chances / chances.sum()), within[::4, ::4].shape)
    down, across = np.indices(within.shape, np.float32)
    radii = max(size) * random.uniform(0.05, 0.2, 2)
    reach = np.hypot((down - 4 * y) / radii[0], (across - 4 * x) / radii[1]) + 0.25 * noise(random, size, 9)
    reach += random.uniform(0, 0.12) * noise(random, size, 40)
    return ramp(reach, 1, 1 - random.choice([0.03, 0.08, 0.25])).astype(np.float32)


def hole(rgb: Pixels, alpha: Pixels, random: Generator) -> Pixels:
    """Sky painted over part of what stands."""
    near = cv2.blur(alpha, (61, 61)) ** 0.5 * (1 - alpha)
    cover = _patch(random, near) * (1 - alpha)
    if random.random() < 0.4:  # a matte takes the pale parts of a wall, and leaves its windows afloat
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        cover *= ramp(grey - np.average(grey, weights=cover + 1e-9), -0.1, -0.05)
    return over(rgb, nearby_colours(rgb, alpha)[0], cover)


def halo(rgb: Pixels, alpha: Pixels, random: Generator) -> Pixels:
    """A rim of the old sky, or a glow where sky and ground were lit apart."""
    rim = (cv2.GaussianBlur(1 - alpha, (0, 0), np.exp(random.uniform(0.2, 2.4))) * 2.2).clip(0, 1) * alpha
    colour = random.choice([1, 1, 1, 0.05]) * random.uniform(0.85, 1, 3)
    return over(rgb, colour, rim * np.float32(random.uniform(0.55, 1)))


def wrong_sky(rgb: Pixels, alpha: Pixels, random: Generator) -> Pixels:
    """A patch that the matte missed still shows the old weather."""
    old = random.uniform(0.6, 1) * (1 - random.choice([0.03, 0.3, 0.6]) * np.array([1, 0.6, 0]))
    return over(rgb, old, _patch(random, alpha * cv2.blur(1 - alpha, (41, 41))) * alpha)


def flat_clouds(rgb: Pixels, alpha: Pixels, random: Generator) -> Pixels:
    """Blobs of one colour, often with a dark rim."""
    sky, size = nearby_colours(rgb, alpha)[0], alpha.shape[::-1]
    shape = cv2.GaussianBlur(sky[..., 0], (0, 0), 1.5)
    shape = shape - cv2.GaussianBlur(shape, (0, 0), 30)
    if shape[alpha > 0.5].std() < 0.03:
        shape = 0.05 * (noise(random, size, 7) + 0.3 * noise(random, size, 25))
    cover = ramp(shape, 0.01, 0.01 + random.uniform(0.004, 0.015))
    colour = np.array(cv2.mean(sky, np.uint8(alpha > 0.5))[:3]) * random.uniform(
        0.8, 1.3, 3
    ) + random.uniform(0.05, 0.2)
    flat = over(cv2.GaussianBlur(sky, (0, 0), 20), colour, cover)
    rim = cv2.GaussianBlur(4 * cover * (1 - cover), (0, 0), 1.2)
    return over(rgb, flat * (1 - random.uniform(0, 0.6) * rim[..., None]), alpha)


def _field(rgb: Pixels, random: Generator, cells: int, channels: int = 3) -> Pixels:
    return np.dstack([noise(random, rgb.shape[1::-1], cells) for _ in range(channels)])


def blotches(rgb: Pixels, alpha: Pixels, random: Generator) -> Pixels:
    """Colour that ignores the scene."""
    return rgb + random.uniform(0.06, 0.16) * _field(rgb, random, int(random.integers(3, 12)))


def melted(rgb: Pixels, alpha: Pixels, random: Generator) -> Pixels:
    """Straight lines that wander."""
    shift = (
        max(alpha.shape) * random.uniform(0.005, 0.013) * _field(rgb, random, int(random.integers(10, 26)), 2)
    )
    places = np.dstack(np.indices(alpha.shape, np.float32)[::-1]) + shift
    return cv2.remap(rgb, places.astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)


def smeared(rgb: Pixels, alpha: Pixels, random: Generator) -> Pixels:
    return over(rgb, cv2.GaussianBlur(rgb, (0, 0), random.uniform(3, 10)), _patch(random, 1 - alpha))


def banded(rgb: Pixels, alpha: Pixels, random: Generator) -> Pixels:
    levels = random.uniform(4, 8)
    return (rgb * levels).round() / levels


def noisy(rgb: Pixels, alpha: Pixels, random: Generator) -> Pixels:
    """A sampler stopped too soon."""
    return rgb + random.uniform(0.04, 0.12) * _field(rgb, random, int(random.integers(30, 140)))


OF_THE_SKY = (hole, hole, halo, wrong_sky, flat_clouds)
ANYWHERE = (blotches, melted, smeared, banded, noisy)
