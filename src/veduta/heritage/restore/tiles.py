"""Working on a picture of any size in overlapping pieces."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from veduta.heritage.restore.network import STRIDE

CORE = 448
# Each tile is read with this much of its neighbours. The network looks no further, so no seam shows.
HALO = 32

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Tile:
    read: Window  # of the input, with the halo
    keep: Window  # of the enlarged tile
    write: Window  # of the output


def tiles(height: int, width: int, scale: int) -> list[Tile]:
    spans = product(_spans(height, scale), _spans(width, scale))
    return [Tile(*zip(rows, columns, strict=True)) for rows, columns in spans]


def _spans(length: int, scale: int) -> Iterator[tuple[slice, slice, slice]]:
    count = -(-length // CORE)
    # Cuts fall on the network's grid, so that a pixel is treated alike in whichever tile it lies.
    cuts = [length * place // count // STRIDE * STRIDE for place in range(count)] + [length]
    for start, end in pairwise(cuts):
        first = max(0, start - HALO)
        keep = slice((start - first) * scale, (end - first) * scale)
        yield slice(first, end + HALO), keep, slice(start * scale, end * scale)


def to_unit(samples: np.ndarray) -> np.ndarray:
    """(H, W, 1 or 3) integers to RGB float32 in [0, 1]."""
    pixels = samples / np.float32(np.iinfo(samples.dtype).max)
    return np.repeat(pixels, 3, -1) if pixels.shape[-1] == 1 else pixels


def store_into(samples: np.ndarray, pixels: np.ndarray) -> None:
    """The reverse of `to_unit`, in place. `pixels` may have one channel too."""
    if samples.shape[-1] == 1:
        pixels = pixels.mean(-1, keepdims=True)
    samples[:] = pixels.clip(0, 1) * np.iinfo(samples.dtype).max + 0.5
