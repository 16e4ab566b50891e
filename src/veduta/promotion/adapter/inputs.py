"""What the adapter is told: a taste, an anchor's own light and regions, and a caption."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from veduta.promotion.adapter.conditions import VISUAL, Conditions
from veduta.promotion.relight.lights import light_table
from veduta.promotion.taste.style import Style
from veduta.vision.regions import region

ORDINARY, USUAL_SPREAD = torch.tensor([[50.0, 0, 0], [18, 5, 12]]).view(2, 3, 1, 1)  # in L, a and b


def with_anchor(known: Conditions, lab: Tensor, regions: Tensor) -> Conditions:
    """Add how the anchor is lit, which the backbone is not shown, so that each can be moved as it needs."""
    sky = region(regions, "sky")
    seen = []
    for share in (sky, 1 - sky):
        # A sliver of sky says little, and fades to zero.
        weight = share / (share.sum() + 0.03 * share.numel())
        mean = (weight * (lab - ORDINARY)).sum((2, 3), keepdim=True)
        spread = (weight * (lab - ORDINARY - mean).square()).sum((2, 3), keepdim=True).sqrt()
        seen += [mean / USUAL_SPREAD, spread / USUAL_SPREAD - weight.sum()]
    known = replace(known, seen=2 * torch.cat(seen, 1).flatten(1))
    return known if known.categories.any() else with_regions(known, regions)


def with_regions(known: Conditions, regions: Tensor) -> Conditions:
    """Where there is no map, the regions seen in the anchor (1, R, H, W) stand in as the graph's nodes."""
    across, up = torch.linspace(-1, 1, regions.shape[3]), torch.linspace(1, -1, regions.shape[2])[:, None]
    shares = regions.mean((2, 3))[..., None]
    centres = torch.stack([(regions * across).mean((2, 3)), (regions * up).mean((2, 3))], 2) / (shares + 1e-6)
    return replace(known, categories=light_table()["regions"] * (shares > 0.02), positions=centres)


def with_taste(known: Conditions, style: Style | None) -> Conditions:
    """Add the inputs of E_style, each scaled to a length of a few units."""
    if style is None:
        return known
    taste = style.descriptors
    if taste.text is not None:
        known = replace(known, words=8 * torch.tensor(taste.text)[None])
    if taste.colour is None or taste.bands is None or taste.salient is None or taste.picture is None:
        return known
    colour = 8 * taste.colour / (np.linalg.norm(taste.colour) + 1)
    visual = np.concatenate([colour, taste.bands / 4, 4 * taste.salient, 2 * taste.picture])
    return replace(known, visual=torch.tensor(visual, dtype=torch.float32).view(1, VISUAL))


def caption_of(words: str | None) -> str:
    return f"a photograph of {words or 'a place'}"
