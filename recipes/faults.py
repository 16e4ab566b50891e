"""How generated pictures go wrong, put on real ones (1, 3, H, W) for a probe to learn."""

import torch
import torch.nn.functional as F
from numpy.random import Generator
from torch import Tensor

from veduta.promotion.relight.field import blur
from veduta.vision.colour import MAP_SIZE, apply_map, lab_to_rgb, luma, rgb_to_lab


def _field(rgb: Tensor, channels: int, cells: int) -> Tensor:
    return F.interpolate(torch.randn(1, channels, cells, cells), rgb.shape[2:], mode="bicubic")


def blotches(rgb: Tensor, random: Generator) -> Tensor:
    """Colour that ignores the scene."""
    stain = _field(rgb, 3, random.integers(3, 12)) * torch.tensor([0.5, 1, 1]).view(3, 1, 1)
    return lab_to_rgb(rgb_to_lab(rgb) + random.uniform(6, 16) * stain)


def halos(rgb: Tensor, random: Generator) -> Tensor:
    """A sky and a ground lit apart, with a mask that misses the skyline."""
    mask = blur((luma(rgb) > luma(rgb).mean()).float(), random.uniform(5, 14))
    return rgb * (1 + random.uniform(0.6, 1.2) * (0.5 - mask)) + 0.5 * (rgb - blur(rgb, 8))


def melted(rgb: Tensor, random: Generator) -> Tensor:
    """Straight lines that wander."""
    grid = F.affine_grid(torch.eye(2, 3)[None], list(rgb.shape), align_corners=False)
    shift = random.uniform(0.012, 0.03) * _field(rgb, 2, random.integers(8, 20)).permute(0, 2, 3, 1)
    return F.grid_sample(rgb, grid + shift, padding_mode="border", align_corners=False)


def smeared(rgb: Tensor, random: Generator) -> Tensor:
    return rgb.lerp(blur(rgb, random.uniform(3, 8)), (4 * _field(rgb, 1, 5)).sigmoid())


def banded(rgb: Tensor, random: Generator) -> Tensor:
    levels = random.uniform(5, 11)
    return (rgb * levels).round() / levels


def lurid(rgb: Tensor, random: Generator) -> Tensor:
    return apply_map(rgb, random.uniform(0.2, 0.35) * torch.randn(1, MAP_SIZE))


def noisy(rgb: Tensor, random: Generator) -> Tensor:
    """A sampler stopped too soon."""
    return rgb + random.uniform(0.04, 0.12) * _field(rgb, 3, random.integers(24, 100))


FAULTS = (blotches, halos, melted, smeared, banded, lurid, noisy)
