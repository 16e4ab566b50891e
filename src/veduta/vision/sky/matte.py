"""Cutting the sky out of a photo, to the pixel: between pinnacles, through arches and among branches."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from veduta.vision.sky.edges import TRACE, outline, settle, tiles_over
from veduta.vision.sky.layers import Pixels, fill, nearby_colours, ramp, unmix
from veduta.vision.sky.segmentation import Segmentation

PLAIN = (
    0.06,
    0.02,
)  # the range of tones within three cells, from where there is texture to where there is none
LIKELY = 0.55, 0.9  # the probability that a plain place needs
SURE = 0.9  # the probability that a patch of sky must reach somewhere
# Training charges double for erasing, so even odds come out as a third. A small gap is worth taking at those.
EVEN_ODDS, LARGEST_GAP = 0.3, 0.008
SAME_COLOUR = 0.13
LEAST_SKY = 0.002  # of the picture


@dataclass(frozen=True)
class Matte:
    alpha: Pixels  # the sky's share of each pixel
    sky: Pixels  # the sky, continued behind everything else
    ground: Pixels  # everything else, with the sky's colour taken out of its edges
    nearby_ground: Pixels  # the same, continued from where it is certain

    @classmethod
    def of(cls, rgb: Pixels, alpha: Pixels) -> Self:
        sky, nearby = nearby_colours(rgb, alpha)
        return cls(alpha, sky, unmix(rgb, alpha, sky, nearby), nearby)


def find_alpha(picture: np.ndarray, segmentation: Segmentation) -> Pixels | None:
    """The sky's share of each pixel of a picture in bytes; None where there is no sky."""
    found = segmentation.sky[0, 0].numpy()
    small = cv2.resize(picture, found.shape[::-1], interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    prior = np.maximum(_without_doubts(found, small), _gaps(found, small))
    if prior.mean() < LEAST_SKY:
        return None
    colours = nearby_colours(small, prior)
    alpha = np.zeros(picture.shape[:2], np.float32)
    # Open sky is looked at too, since a wire is too thin for the segmentation to see.
    for tiles in tiles_over(picture, cv2.dilate(prior, None) > TRACE):
        tiles.paste(settle(tiles.rgb, *map(tiles.sample, (prior, *colours))), alpha)
    return alpha


def enlarged_alpha(picture: np.ndarray, matte: Matte) -> np.ndarray:
    """In bytes, for the whole picture that the matte was made from, with the edges settled at that size."""
    alpha = cv2.resize(np.rint(255 * matte.alpha).astype(np.uint8), picture.shape[1::-1])
    if alpha.shape != matte.alpha.shape:
        for tiles in tiles_over(picture, outline(matte.alpha)):
            given = map(tiles.sample, (matte.alpha, matte.sky, matte.nearby_ground))
            tiles.paste(np.rint(255 * settle(tiles.rgb, *given)), alpha)
    return alpha


def _without_doubts(sky: Pixels, rgb: Pixels) -> Pixels:
    """A little old sky is a blemish, and a missing wall is a lie.

    Among twigs a probability of a half is the sky's share. On a plain surface it is doubt, and stays ground.
    So does a patch that is nowhere sure.
    """
    tones = cv2.morphologyEx(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, np.ones((3, 3)))
    sky = sky + ramp(tones, *PLAIN) * (ramp(sky, *LIKELY) - sky)
    count, patches = cv2.connectedComponents((sky > 4 * TRACE).astype(np.uint8))
    sure = np.bincount(patches[sky > SURE], minlength=count) > 0
    return sky * cv2.dilate(sure[patches].astype(np.float32), None)


def _gaps(sky: Pixels, rgb: Pixels) -> Pixels:
    """Each small patch of the sky's colour, as between columns, is taken whole if it is likely enough."""
    apart = rgb - fill(rgb, sky > SURE)
    # Towards the horizon a sky is paler, so the patch may be lighter than the sky above it.
    alike = (apart.min(2) > -SAME_COLOUR) & (apart.max(2) < 2 * SAME_COLOUR) & (sky > TRACE)
    count, patches = cv2.connectedComponents(alike.astype(np.uint8), connectivity=4)
    areas, odds = (np.bincount(patches[alike], each, count) for each in (None, sky[alike]))
    taken = (odds > EVEN_ODDS * areas) & (areas < LARGEST_GAP * sky.size) & (sky.max() > SURE)
    return cv2.morphologyEx(taken[patches].astype(np.float32), cv2.MORPH_CLOSE, np.ones((3, 1)))
