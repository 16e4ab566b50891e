"""Made-up photographers: random chains of the adjustments that photo editors offer.

The family is wider than the colour map that the preference model predicts, as real editing is.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from veduta.vision.colour import hue_shares, luma, mix_channels, to_linear, to_srgb

Grade = Callable[[Tensor], Tensor]
"""On pictures (B, 3, N) in [0, 1]."""

_HUES = torch.tensor([[1.0, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1], [1, 0, 1]])


def random_grade(random: Generator) -> Grade:
    if random.random() < 0.06:
        return lambda rgb: rgb
    amount, busy = np.exp(random.normal(0, 0.3)), random.uniform(0.7, 1.6)
    steps = [make(random, amount) for make, chance in _ADJUSTMENTS if random.random() < chance * busy]
    random.shuffle(steps)
    if random.random() < 0.1:
        steps.append(_monochrome(random, amount))
    return lambda rgb: reduce(lambda pixels, step: step(pixels).clamp(0, 1), steps, rgb)


def _channels(values: np.ndarray) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)[:, None]


def _cast(random: Generator) -> np.ndarray:
    """A direction in RGB; warm against cool is the commonest."""
    return random.normal() * np.array([0.8, 0.1, -0.9]) + random.normal(0, 0.5, 3)


def _gamma(random: Generator, amount: float) -> Grade:
    shared, own = random.normal(0, 0.24), _cast(random) * random.choice([0, 0.15])
    exponent = _channels(np.exp(amount * (shared + own)))
    return lambda rgb: (rgb.clamp(min=1e-4).log() * exponent).exp()


def _gain(random: Generator, amount: float) -> Grade:
    gain = _channels(np.exp(amount * (random.normal(-0.02, 0.07) + 0.1 * _cast(random))))
    return lambda rgb: rgb * gain


def _exposure(random: Generator, amount: float) -> Grade:
    gain = _channels(np.exp(amount * (random.normal(-0.08, 0.35) + random.choice([0, 0.15]) * _cast(random))))
    return lambda rgb: to_srgb(to_linear(rgb) * gain)


def _levels(random: Generator, amount: float) -> Grade:
    """Faded or crushed blacks and dulled whites, neutral or tinted."""
    black = _channels(amount * (random.uniform(-0.05, 0.17) + random.choice([0, 0.035]) * _cast(random)))
    white = _channels(1 - amount * (random.uniform(-0.03, 0.12) + random.choice([0, 0.035]) * _cast(random)))
    return lambda rgb: black + rgb * (white - black)


def _contrast(random: Generator, amount: float) -> Grade:
    pivot, slope = random.uniform(0.38, 0.58), float(np.exp(amount * random.normal(0.04, 0.2)))
    return lambda rgb: pivot + (rgb - pivot) * slope


def _s_curve(random: Generator, amount: float) -> Grade:
    bend = amount * (random.normal(0.35, 0.5) + random.choice([0, 0, 0.5]) * random.normal(size=3))
    weight = _channels(bend.clip(-1, 1.3))
    return lambda rgb: rgb + weight * rgb * (1 - rgb) * (2 * rgb - 1)


def _waves(random: Generator, amount: float) -> Grade:
    """A free curve for each channel."""
    first, second = (_channels(amount * size * (random.normal() + _cast(random))) for size in (0.04, 0.02))
    return lambda rgb: rgb + first * (torch.pi * rgb).sin() + second * (2 * torch.pi * rgb).sin()


def _saturation(random: Generator, amount: float) -> Grade:
    factor = max(1 + amount * random.normal(-0.05, 0.38), 0.15)
    if random.random() < 0.75:
        return lambda rgb: luma(rgb).lerp(rgb, factor)
    return lambda rgb: rgb.amax(1, keepdim=True).lerp(rgb, factor)  # as HSV does it


def _vibrance(random: Generator, amount: float) -> Grade:
    boost = amount * random.normal(0.2, 0.4)
    return lambda rgb: luma(rgb).lerp(rgb, 1 + boost * (1 - hue_shares(rgb).sum(1, keepdim=True)) ** 2)


def _mixer(random: Generator, amount: float) -> Grade:
    matrix = amount * random.normal(0, 0.12, (3, 3))
    matrix += np.eye(3) - random.choice([0.5, 1]) * matrix.mean(1, keepdims=True)
    return lambda rgb: mix_channels(torch.tensor(matrix), rgb)


def _per_hue(random: Generator, amount: float) -> Grade:
    """The hue, saturation and lightness sliders: all hues turned alike, or a few each its own way."""
    if random.random() < 0.25:
        turn, saturate, lighten = np.full(6, random.normal(0, 0.3)), np.zeros(6), np.zeros(6)
    else:
        # Editors go gently on reds and yellows, where skin is.
        chosen = (random.random(6) < 0.5) * np.array([0.5, 0.7, 1.2, 1, 1, 1])
        turn, saturate, lighten = random.normal([[0], [-0.1], [0]], [[0.45], [0.45], [0.2]], (3, 6)) * chosen
    along = (_HUES.roll(-1, 0) - _HUES.roll(1, 0)) * 0.6
    offsets = _channels(turn) * along + _channels(saturate.clip(-0.9)) * (
        _HUES - luma(_HUES[..., None])[:, 0]
    )
    offsets = (offsets + _channels(lighten)) * min(amount, 1.1)
    return lambda rgb: rgb + mix_channels(offsets.T, hue_shares(rgb))


def _split_toning(random: Generator, amount: float) -> Grade:
    shadows = _cast(random)
    lights = _cast(random) if random.random() < 0.5 else 0.5 * _cast(random) - shadows
    if random.random() < 0.6 and shadows[0] > shadows[2]:  # cool shadows are the commoner taste
        shadows, lights = lights, shadows
    shadows, lights = (_channels(0.075 * amount * (each - 0.7 * each.mean())) for each in (shadows, lights))
    power, pinned = random.choice([1, 2]), random.random() < 0.25

    def toned(rgb: Tensor) -> Tensor:
        grey = luma(rgb)
        tint = shadows * (1 - grey) ** power + lights * grey**power
        return rgb + (tint * 6 * grey * (1 - grey) if pinned else tint)

    return toned


def _wash(random: Generator, amount: float) -> Grade:
    colour, cover = _channels(random.uniform(0.1, 0.95) + 0.22 * _cast(random)), random.uniform(0.05, 0.25)
    return lambda rgb: rgb.lerp(colour, min(amount * cover, 0.4))


def _monochrome(random: Generator, amount: float) -> Grade:
    """Black and white, sepia, cyanotype and the like."""
    if random.random() < 0.45:
        return lambda rgb: luma(rgb).expand_as(rgb)
    cast = _cast(random) + np.array([0.5, 0.1, -0.7])
    ramp, middle = (_channels(amount * size * cast) for size in random.uniform(0, 0.16, 2))
    black = _channels(random.choice([0, 1]) * (random.uniform(0, 0.1) + 0.05 * _cast(random)))

    def toned(rgb: Tensor) -> Tensor:
        grey = luma(rgb)
        return grey * (1 + ramp) + middle * 2.5 * grey * (1 - grey) + black * (1 - grey)

    return toned


_ADJUSTMENTS = (
    (_gamma, 0.32),
    (_gain, 0.25),
    (_exposure, 0.15),
    (_levels, 0.3),
    (_contrast, 0.18),
    (_s_curve, 0.25),
    (_waves, 0.1),
    (_saturation, 0.52),
    (_vibrance, 0.07),
    (_mixer, 0.1),
    (_per_hue, 0.18),
    (_split_toning, 0.27),
    (_wash, 0.08),
)
