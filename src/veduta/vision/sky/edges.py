"""The edge pass: a matte taken to a larger picture, in tiles, and only where the sky meets something."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch

from veduta.pretrained.device import fast_precision
from veduta.vision.sky.layers import Pixels
from veduta.vision.sky.network import EdgeNetwork, sky_networks

TILE = 64
PADDED = TILE + 2 * EdgeNetwork.REACH
AT_ONCE = 100_000  # pixels
BLUE = 0.12  # less red
WIRE = 0.88  # the most of the sky's blue that one lets through
TRACE = 0.02  # the least alpha that counts as any


class Tiles:
    """Squares of one picture, each with a margin, stacked into one tall image of their width."""

    def __init__(self, picture: np.ndarray, corners: np.ndarray, side: int, margin: int) -> None:
        self.corners, self.size = corners, picture.shape[:2]
        self.side, self.margin = side, margin
        self._maps: dict[tuple[int, ...], tuple[tuple[slice, ...], np.ndarray, np.ndarray]] = {}
        self._steps = corners[..., None] + np.arange(-margin, side + margin)
        self.rgb = self.crop(picture).astype(np.float32) / 255

    def crop(self, picture: np.ndarray) -> np.ndarray:
        """From an array of the picture's size."""
        return self._remap(picture, cv2.INTER_NEAREST)

    def sample(self, layer: Pixels) -> Pixels:
        """From a smaller array that covers the same view."""
        return self._remap(layer, cv2.INTER_LINEAR)

    def paste(self, values: np.ndarray, target: np.ndarray) -> None:
        inner = slice(self.margin, self.margin + self.side)
        for (top, left), tile in zip(self.corners, np.split(values, len(self.corners)), strict=True):
            place = target[top : top + self.side, left : left + self.side]
            place[:] = tile[inner, inner][: place.shape[0], : place.shape[1]]

    def _remap(self, layer: np.ndarray, interpolation: int) -> np.ndarray:
        if (shape := layer.shape[:2]) not in self._maps:
            places = ((self._steps + 0.5) * np.divide(shape, self.size)[:, None] - 0.5).astype(np.float32)
            # OpenCV addresses at most 32,767 pixels a side, so it is given only the part that is needed.
            start, end = places.min((0, 2)).clip(0).astype(int), places.max((0, 2)).astype(int) + 2
            places -= start[:, None]
            width = places.shape[2]
            down, across = places[:, 0].reshape(-1, 1).repeat(width, 1), places[:, 1].repeat(width, 0)
            self._maps[shape] = tuple(map(slice, start, end)), across, down
        part, across, down = self._maps[shape]
        return cv2.remap(layer[part], across, down, interpolation, borderMode=cv2.BORDER_REPLICATE)


def tiles_over(
    picture: np.ndarray, wanted: np.ndarray, side: int = TILE, margin: int = EdgeNetwork.REACH
) -> Iterator[Tiles]:
    """The tiles of a picture in bytes that touch a smaller mask of the same view, a few at a time."""
    touched = wanted
    for axis in (0, 1):
        starts = np.arange(0, picture.shape[axis], side) * wanted.shape[axis] // picture.shape[axis]
        touched = np.logical_or.reduceat(touched, starts, axis)
    corners, count = side * np.argwhere(touched), AT_ONCE // (side + 2 * margin) ** 2
    for block in np.unique(corners // 16_384, axis=0):
        near = corners[(corners // 16_384 == block).all(1)]
        for start in range(0, len(near), count):
            yield Tiles(picture, near[start : start + count], side, margin)


def outline(alpha: Pixels) -> np.ndarray:
    """Where sky and ground meet or mix."""
    return (cv2.dilate(alpha, None) > TRACE) & (cv2.erode(alpha, None) < 1 - TRACE)


@torch.no_grad()
def settle(rgb: Pixels, prior: Pixels, sky: Pixels, ground: Pixels) -> Pixels:
    """The alpha of stacked tiles, from a coarser one and `layers.nearby_colours`."""
    given = (
        torch.from_numpy(each).view(-1, PADDED, PADDED, each.size // prior.size)
        for each in (rgb, prior, sky, ground)
    )
    with fast_precision():
        alpha = sky_networks().edges(*(each.permute(0, 3, 1, 2).contiguous() for each in given))
    # The network sees too little to tell a window from a gap, so it may not find sky far from any.
    allowed = (cv2.dilate(prior, np.ones((5, 5))) / (4 * TRACE)).clip(0, 1)
    # Nor can it tell a wire from a streak of cloud, except that a wire is dark and not blue.
    blue, usual = (each[..., 2] - each[..., 0] for each in (rgb, sky))
    is_open = cv2.erode(prior, np.ones((9, 9))) > 1 - TRACE
    is_air = (blue > np.maximum(usual, BLUE)) & (prior > 1 - TRACE) | is_open & (
        rgb[..., 2] > WIRE * sky[..., 2]
    )
    return np.minimum(np.maximum(alpha.reshape(prior.shape).numpy(), is_air), allowed)
