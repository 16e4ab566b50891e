"""Measuring the sky of a real photo."""

import torch
from torch import Tensor

from veduta.promotion.relight.field import sky_height, spread, stop_weights
from veduta.vision.regions import region


def measure_sky(lab: Tensor, regions: Tensor) -> tuple[Tensor, Tensor]:
    """The three stops (B, 9) that fit a small picture's sky, and how the sky departs from them."""
    known = region(regions, "sky") ** 8 + 1e-9
    layer = spread(lab, known, 1)
    weights = stop_weights(sky_height(regions))
    trust = known + 0.02  # the continued sky keeps a stop in bounds where little is seen of it
    normal = torch.einsum("bshw,bthw->bst", weights * trust, weights)
    stops = torch.linalg.solve(normal, torch.einsum("bshw,bchw->bsc", weights * trust, layer))
    return stops.flatten(1), layer - torch.einsum("bsc,bshw->bchw", stops, weights)
