"""Cutting the sky out of a photo, to the pixel: between pinnacles, through arches and among branches."""

from dataclasses import dataclass

import cv2
import numpy as np

from veduta.vision.sky.filters import (
    CHANNEL_WEIGHTS,
    Pixels,
    blurred,
    brightness,
    dark_lines,
    difference,
    disc,
    distance_to,
    dot,
    fill,
    ramp,
    shrunk,
)
from veduta.vision.sky.skyline import SIDE, find_sky


@dataclass(frozen=True)
class Matte:
    alpha: Pixels  # the sky's share of each pixel
    sky: Pixels  # the sky, continued behind everything else
    ground: Pixels  # everything else, with the sky's colour taken out of its edges
    haze: Pixels  # the share of the ground that is the sky's light: the air before hills, the sheen on water
    shade: Pixels  # what is darker than the sky where the sky is doubtful; it must show through a new one


def cut_sky(rgb: Pixels, sky: Pixels, plant: Pixels, distant: Pixels) -> Matte | None:
    """From coarse probabilities at the picture's size; `distant` is far land and water. None if no sky."""
    if min(rgb.shape[:2]) < 16 or not (found := find_sky(rgb, sky, plant, distant)):
        return None
    unit = max(rgb.shape[:2]) / SIDE
    smooth = cv2.GaussianBlur(rgb, (0, 0), 0.7 * unit)
    thin = dark_lines(rgb, unit) > 0.075
    open_sky, seeds = found[0] & ~thin, found[1]
    core = shrunk(open_sky, 2 * unit)
    behind = fill(rgb, core if core.any() else seeds)
    reach = distance_to(open_sky) / unit
    skyish = open_sky | _gaps(difference(smooth, behind), behind, reach, sky, unit) & ~thin & (distant < 0.4)
    skyish |= (reach < 4) & _bled(rgb, behind)
    rim = distance_to(skyish) / unit

    # On the rim, a pixel is a mixture of the sky and of the nearest thing that is clearly not sky.
    sharp = difference(rgb, behind)
    solid = ~skyish & ((rim > 2.2) | (sharp > np.maximum(0.85 * cv2.dilate(sharp, disc(2 * unit)), 0.3)))
    front = fill(rgb, solid)
    axis = (behind - front) * CHANNEL_WEIGHTS**2
    # Where the two are much the same colour, a smoothed outline stands in for the mixture.
    outline = ramp(cv2.GaussianBlur(skyish.astype(np.float32), (0, 0), 1.8 * unit), 0.3, 0.7)
    along = (dot(rgb - front, axis) + 0.025 * outline) / (dot(behind - front, axis) + 0.025)
    along[~skyish & (sharp > 0.35) & (along > 1)] = 0  # sunlit stone, brighter than the sky
    alpha = ramp(along, 0.06, 0.88) * ramp(rim, 3.2, 1.6)

    # Twigs and wires are finer than a pixel, so no pixel shows their own colour: they are taken as dark.
    lacy = _lace(rgb, sharp, thin, skyish, sky, plant, distant, unit) * ramp(reach, 260, 160)
    alpha += (_sky_through_leaves(rgb, behind) - alpha) * lacy
    front += (np.minimum(front, 0.35) - front) * lacy[..., None]
    alpha = np.maximum(alpha, blurred(core, 3))

    share = alpha[..., None]
    unmixed = ((rgb - share * behind) / (1.001 - share)).clip(0, 1)
    # Little of a mostly-sky pixel's own colour can be recovered, so it takes its neighbours', where sure.
    ground = unmixed + (front - unmixed) * (ramp(alpha, 0.15, 0.7) * (2 * lacy - 1) ** 2)[..., None]
    certain = brightness(fill(rgb, seeds))
    shade = (0.94 - brightness(behind) / (certain + 0.01)).clip(0, 1) * ramp(sky, 0.7, 0.3)
    return Matte(alpha, behind, ground, _haze(ground, behind, sky, distant, unit), shade)


def _gaps(apart: Pixels, behind: Pixels, reach: Pixels, sky: Pixels, unit: float) -> np.ndarray:
    """Sky that is walled in, in balustrades and arches. Each patch of its colour is taken whole, or left."""
    blue = behind[..., 2] > behind[..., 0] + 0.12
    alike = (apart < np.where(blue, 0.2, 0.12)) & (reach > 1.5) & (blue | (behind[..., 2] > 0.75))
    count, patches = cv2.connectedComponents(alike.astype(np.uint8))
    frames = cv2.dilate(patches.astype(np.float32), disc(2 * unit)).astype(np.int32) * ~alike

    def mean(values: np.ndarray, labels: np.ndarray = patches) -> np.ndarray:
        where = labels > 0
        return np.bincount(labels[where], values[where], count) / np.bincount(
            labels[where], None, count
        ).clip(1)

    # Lead and whitewash have the sky's colour too, but a true gap is framed all round by something unlike it.
    framed = mean(cv2.dilate(apart, disc(1.5 * unit)) > np.where(blue, 0.33, 0.42), frames)
    match, far, seen = mean(apart), mean(reach), mean(cv2.dilate(sky, disc(8 * unit)))
    wide = np.bincount(patches[alike], None, count) > 60 * unit**2
    near = (far < 14) | (seen > 0.15) & (far < 90) | wide & (mean(blue) > 0.5) & (far < 50)
    walled = (framed > 0.8) & near & (match < np.where(wide, 0.13, 0.075))
    railed = (framed > 0.3) & (seen > 0.4) & (match < 0.06)
    return (walled | railed)[patches]


def _bled(rgb: Pixels, behind: Pixels) -> np.ndarray:
    """JPEG keeps colour coarsely, so beside warm stone a blue sky is as light as elsewhere, but greyer."""
    blue, full_blue = (each[..., 2] - each[..., 0] for each in (rgb, behind))
    lighter = cv2.cvtColor(rgb - behind, cv2.COLOR_RGB2GRAY)
    return (full_blue > 0.35) & (blue > 0.4 * full_blue) & (lighter > -0.04) & (lighter < 0.14)


def _lace(
    rgb: Pixels,
    apart: Pixels,
    thin: np.ndarray,
    skyish: np.ndarray,
    sky: Pixels,
    plant: Pixels,
    distant: Pixels,
    unit: float,
) -> Pixels:
    """Where twigs, leaves and wires stand against the sky."""
    unbuilt = sky + plant
    in_tree = ramp(unbuilt, 0.3, 0.7) * ramp(plant, 0.05, 0.25)
    # White blossom is no hole: a tree has holes only where there is sky behind it.
    in_tree *= ramp(blurred(distant - sky, 90 * unit), 0.1, 0)
    holes = skyish | (in_tree > 0.5) & (apart < 0.22) & (rgb[..., 2] > rgb[..., 1] - 0.04)
    # A turret has fine lines too, but over a smaller area than a bare crown.
    twigs = ramp(blurred(thin, 81 * unit), 0.14, 0.21)
    return np.maximum.reduce(
        [
            in_tree * ramp(distance_to(holes) / unit, 12, 4),
            ramp(unbuilt, 0.5, 0.85) * ramp(blurred(sky, 61 * unit), 0.3, 0.5) * twigs,
            ramp(unbuilt, 0.4, 0.7) * ramp(blurred(skyish, 13 * unit), 0.55, 0.7),
            ramp(blurred(sky, 61 * unit), 0.95, 0.98),
        ]
    )


def _sky_through_leaves(rgb: Pixels, behind: Pixels) -> Pixels:
    """Leaves and bark have little blue, so a pixel's blue is the sky's, unless it is far too green or red."""
    relative = rgb[..., 2] / (behind[..., 2] + 0.01)
    through = ramp(relative, 0.25, 0.93) * ramp(relative, 1.4, 1.15)
    green = rgb[..., 1] - rgb[..., 2] - through * (behind[..., 1] - behind[..., 2])
    red = rgb[..., 0] - behind[..., 0] * through - 0.25
    return through * ramp(np.maximum(green, red), 0.2, 0.04)


def _haze(ground: Pixels, behind: Pixels, sky: Pixels, distant: Pixels, unit: float) -> Pixels:
    """The dark channel: far away, even the darkest things are as pale as the air before them.

    It is taken pixel by pixel, under a weight that reaches well past any outline, and so leaves no halo.
    """
    far = ramp(blurred(distant, 21 * unit) / (1.05 - blurred(sky, 21 * unit)), 0.25, 0.6)
    far = blurred(cv2.dilate(far, np.ones((round(70 * unit) | 1,) * 2, np.uint8)), 45 * unit)
    ratios = cv2.split(ground / (behind + 0.02))
    palest = np.minimum.reduce(ratios).clip(0, 1)
    white = ramp(ratios[0] - ratios[2], 0.1, 0.3)  # a white ship is warmer than the sky, and no haze
    return 0.88 * far * ramp(palest, 0.15, 0.95) * np.sqrt(palest) * (1 - 0.8 * white)
