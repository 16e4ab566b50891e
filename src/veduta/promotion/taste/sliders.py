"""A photo editor's sliders as a colour map. 1 is a clear change that still looks like a photograph."""

from collections.abc import Mapping

import numpy as np

from veduta.promotion.taste.style import Texture
from veduta.vision.colour import CURVES, HUES, MAP_SIZE, SATURATION, TONING, VIBRANCE

FURTHEST = 1.8
MONOCHROME = -2.0  # a saturation that no vibrance or vote brings back

_CURVES = {
    "exposure": (0, 0.08, 0.12, 0.11, 0.06, 0),
    "contrast": (0, -0.08, -0.09, 0.07, 0.08, 0),
    "fade": (0.1, 0.03, 0.01, 0, 0, -0.04),
}
# Red at four tones, then blue. Blacks and whites stay nearly neutral, which reads as light, not as a stain.
_TONING = {
    "warmth": (0, 0.055, 0.06, 0.012, 0, -0.075, -0.09, -0.03),
    "tint": (0, 0.03, 0.035, 0.01, 0, 0.025, 0.03, 0.005),
    "split": (-0.025, -0.11, 0.09, 0.01, 0.02, 0.07, -0.1, -0.025),
}


def grade_of(sliders: Mapping[str, float]) -> np.ndarray:
    amounts = _bounded(sliders)
    grade = np.zeros(MAP_SIZE, np.float32)
    for name, points in _CURVES.items():
        grade[CURVES] += amounts.get(name, 0) * np.tile(points, 3)
    for name, tints in _TONING.items():
        grade[TONING] += amounts.get(name, 0) * np.array(tints)
    hues = grade[HUES].reshape(6, 3)
    hues[2] += amounts.get("foliage", 0) * np.array([-0.5, 0.1, 0])
    hues[5] += amounts.get("split", 0) * np.array([-0.1, 0, 0])
    hues[4] += amounts.get("split", 0) * np.array([-0.2, 0.3, -0.15])
    saturation = amounts.get("saturation", 0)
    if amounts.get("monochrome", 0) > 0:
        grade[SATURATION] = MONOCHROME
    elif saturation < 0:
        grade[SATURATION] = np.expm1(0.42 * saturation)
    else:
        # Reds and yellows are held back, or faces would turn orange.
        grade[[SATURATION, VIBRANCE]] = 0.28 * saturation, 0.22 * saturation
        hues[:2] -= 0.13 * saturation * np.array([[0.7, -0.3, -0.3], [0.1, 0.1, -0.9]])
    return grade


def texture_of(sliders: Mapping[str, float]) -> Texture:
    """It may be negative: "no grain" takes away the grain that the photos have."""
    amounts = _bounded(sliders)
    return Texture(
        0.016 * amounts.get("grain", 0), 0.45 * amounts.get("sharpness", 0), 0.28 * amounts.get("vignette", 0)
    )


def _bounded(sliders: Mapping[str, float]) -> dict[str, float]:
    """Five words for "dark" make a picture darker than one does, but not black."""
    return {name: FURTHEST * float(np.tanh(1.1 * value / FURTHEST)) for name, value in sliders.items()}
