"""Which pixels are open sky. Each leans to the sky or to the ground, and the skyline is the cheapest cut.

A cut pays for its length, so it follows the faint outline of a lead dome instead of slipping in between the
ribs, and it takes a roof's hard edge over the soft one of a cloud behind the chimneys.
"""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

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
    joined,
    ramp,
    shrunk,
    strongest,
    widened,
)
from veduta.vision.sky.mincut import cheapest_cut

SIDE = 640  # lengths are in pixels of a picture with this long side, and no larger one is cut
FAINT_EDGE = 0.03
LEVELS = 24  # of each channel, in a count of colours


def find_sky(
    rgb: Pixels, sky: Pixels, plant: Pixels, distant: Pixels
) -> tuple[np.ndarray, np.ndarray] | None:
    """The open sky, and the part of it that is certain. The arguments are those of `matte.cut_sky`."""
    full = sky.shape[::-1]
    size = [max(round(side * min(SIDE / max(full), 1)), 1) for side in full]
    rgb, sky, plant, distant = (
        cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in (rgb, sky, plant, distant)
    )
    unit = max(size) / SIDE
    smooth = cv2.GaussianBlur(rgb, (0, 0), 0.7 * unit)
    edges = strongest(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, disc(unit)))
    seeds = _seeds(smooth, edges, sky, distant, unit)
    if seeds.mean() < 0.001:
        return None
    leaning = _leaning(rgb, edges, seeds, sky, plant, distant, unit)
    inside = cheapest_cut(rgb * CHANNEL_WEIGHTS, leaning, FAINT_EDGE)
    inside, seeds = (cv2.resize(each.astype(np.float32), full) > 0.5 for each in (inside, seeds))
    return inside, seeds


def _seeds(smooth: Pixels, edges: Pixels, sky: Pixels, distant: Pixels, unit: float) -> np.ndarray:
    """Where the sky is certain. A smooth lawn can pass for sky, but not for the same sky as the rest."""
    # A horizon at sea or in haze is a faint edge: the seeds keep clear of it, and the cut finds it.
    likely = shrunk((sky > 0.75) & (edges < 0.05) & ~widened(distant > 0.4, 14 * unit), 3 * unit)
    if likely.any():  # the black inside of an archway passes for a night sky
        likely &= smooth[..., 2] > min(0.25, 0.3 * float(np.quantile(smooth[..., 2][likely], 0.8)))
    broad = likely & (blurred(sky, 41 * unit) > 0.8) & (blurred(sky, 90 * unit) > 0.6)
    if not broad.any():
        return likely & (smooth[..., 2] > 0.55)
    alike = difference(smooth, fill(smooth, broad)) < 0.2
    lowest = np.flatnonzero(broad.any(1))[-1] + 120 * unit
    above = (np.arange(len(sky)) < lowest)[:, None]
    return broad | likely & (alike & above | (smooth[..., 2] > 0.85))


def _leaning(
    rgb: Pixels, edges: Pixels, seeds: np.ndarray, sky: Pixels, plant: Pixels, distant: Pixels, unit: float
) -> Pixels:
    """Positive for the sky, on the scale of `cheapest_cut`."""
    inland, broad = distance_to(sky > 0.3) / unit, blurred(sky, 41 * unit)
    overhead, lines = fill(rgb, seeds), dark_lines(rgb, unit)
    unlined = blurred(cv2.morphologyEx(brightness(rgb), cv2.MORPH_CLOSE, disc(3 * unit)), 3)
    # Lower down the sky may be paler or warmer, but it has no less blue; a grey wall has.
    bright = cv2.dilate(rgb[..., 2], disc(2 * unit)) > overhead[..., 2] - 0.06
    fenced = _fenced_sky(unlined * bright, lines < 0.2, seeds & (broad > 0.85), sky, unit)
    # JPEG draws faint lines in the sky beside every hard edge.
    ringing = 0.1 * (cv2.dilate(edges, disc(3 * unit)) - 0.25).clip(0)
    ringing *= np.abs(unlined - brightness(overhead)) < 0.08
    ribs = ramp(lines - ringing, 0.015, 0.06) * ~widened(fenced, 4 * unit)
    ribs *= ramp(blurred(plant, 31 * unit) / (1.05 - blurred(sky, 31 * unit)), 0.5, 0.2)  # twigs are no ribs

    # The sky pales towards the horizon, so its colour is followed over whatever is flat.
    flat = (
        (edges < 0.035)
        & (inland < 60)
        & (distant < 0.25)
        & (blurred(ribs * (edges < 0.25), 15 * unit) < 0.08)
    )
    starts = seeds | fenced & flat & (sky > 0.5) & (difference(rgb, overhead) < 0.3)
    followed = joined(seeds, flat) | joined(starts, flat & widened(fenced, 12 * unit))
    behind = fill(rgb, followed)
    apart, apart_from_cloud = difference(rgb, behind), difference(rgb, _paled(behind, rgb))
    in_sky, in_ground = _frequency(rgb, seeds), _frequency(rgb, (sky < 0.1) & (inland > 12))
    # A white turret has a cloud's colour, but a hard edge all round.
    soft = widened(joined(starts, edges < 0.17), 2 * unit).astype(np.float32)
    lit = ramp(strongest(rgb) / (strongest(behind) + 0.01), 0.3, 0.6)
    like = np.maximum.reduce(
        [
            ramp(apart, 0.2, 0.05),
            0.9 * ramp(apart_from_cloud, 0.3, 0.15) * fenced,
            (0.3 + 0.55 * soft) * ramp(apart_from_cloud, 0.24, 0.1) * ramp(apart - apart_from_cloud, 0, 0.04),
            (0.3 + 0.5 * soft) * ramp(np.log(in_sky + 1e-9), -10.5, -7),
            soft * lit * ramp(broad, 0.65, 0.9) * ramp(edges, 0.1, 0.05),
        ]
    )
    skys_own = ramp(np.log((in_sky + 1e-4) / (in_ground + 1e-4)), 1.5, 4.5) * ramp(apart, 0.2, 0.08)
    solid = ramp(apart, 0.25, 0.6) * ramp(sky, 0.98, 0.8) * (1 - like)
    # A spire is thinner than a patch, so close to anything solid the regions count for less.
    beside = ramp(blurred(solid, 31 * unit), 0.02, 0.15)

    leaning = like * (0.1 * np.sqrt(sky) + 0.05 * skys_own + 0.02 * followed - 0.025) * (1 - 0.6 * beside)
    leaning -= (1 - like) ** 2 * (0.33 - 0.3 * sky + solid)
    leaning -= 0.3 * ribs * np.maximum(ramp(sky, 0.9, 0.5), 0.5 * beside)
    leaning -= 0.12 * ramp(distant, 0.2, 0.7) * ramp(apart, 0.02, 0.08)
    ground = (like == 0) & ((sky < 0.3) & (apart > 0.35) | (inland > 15))
    leaning[ground | (inland > 60) | (distant > 0.6) & (inland > 10)] = -np.inf
    leaning[seeds & (beside < 0.3)] = np.inf
    return leaning


def _fenced_sky(
    unlined: Pixels, unbarred: np.ndarray, open_sky: np.ndarray, sky: Pixels, unit: float
) -> np.ndarray:
    """Broad, even sky that is shut off from the rest: under an arch, or behind the cables of a bridge."""
    even = (cv2.morphologyEx(unlined, cv2.MORPH_GRADIENT, disc(2 * unit)) < 0.05) & (unlined > 0.55)
    fenced = widened(shrunk(even, 8 * unit), 8 * unit) & unbarred
    fenced &= ~joined(open_sky, fenced)
    fenced &= blurred(sky * fenced, 61 * unit) > 0.3 * blurred(fenced, 61 * unit)
    fenced = joined(fenced & (sky > 0.5), fenced)
    return joined(fenced, even & unbarred & widened(fenced, 10 * unit))


def _paled(sky: Pixels, towards: Pixels) -> Pixels:
    """The mixture of the sky and white cloud that comes closest."""
    to_white = 1 - sky
    share = dot(towards - sky, to_white) / (dot(to_white, to_white) + 1e-3)
    return sky + share.clip(0, 1)[..., None] * to_white


def _frequency(rgb: Pixels, among: np.ndarray) -> Pixels:
    """How common each pixel's colour is among some of them."""
    cells = np.ravel_multi_index(cv2.split((rgb * (LEVELS - 0.01)).astype(np.uint8)), (LEVELS,) * 3)
    counts = np.bincount(cells[among], minlength=LEVELS**3).astype(np.float32).reshape((LEVELS,) * 3)
    return gaussian_filter(counts, 0.7, mode="nearest").ravel()[cells] / max(int(among.sum()), 1)
