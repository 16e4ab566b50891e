"""A small painted field, applied to a picture's pixels."""

import torch
import torch.nn.functional as F
from torch import Tensor

from veduta.promotion.relight import field as L
from veduta.vision.colour import luma, mix_channels, to_linear, to_srgb

GUIDE_SIDE = 160


def follow_edges(field: Tensor, guide: Tensor) -> Tensor:
    """Joint bilateral upsampling: each pixel takes the field from nearby cells of its own colour."""
    side = min(GUIDE_SIDE, max(guide.shape[2:]))
    fine = F.interpolate(guide, (side, side), mode="area")
    cells = F.pad(
        torch.cat([F.interpolate(fine, field.shape[2:], mode="area"), field], 1), (2,) * 4, "replicate"
    )
    total, weights = fine.new_zeros(()), fine.new_zeros(())
    for down in (0, 2, 4):
        for across in (0, 2, 4):
            near = L.resized(cells[..., down : down + L.SIDE, across : across + L.SIDE], (side, side))
            weight = 1 / (1 + (near[:, :3] - fine).square().sum(1, keepdim=True) / 0.05)
            weight = weight * 0.5 ** ((down != 2) + (across != 2))
            total, weights = total + weight * near[:, 3:], weights + weight
    return L.resized(total / weights, (guide.shape[2], guide.shape[3]))


def light_ground(
    rgb: Tensor, field: Tensor, ground: Tensor | None = None, keep_white: bool = False
) -> Tensor:
    """Apply a field's gain and detail to pictures of its size. A zero field changes nothing.

    `ground` weighs the pixels that set the middle tone; by default all do. With `keep_white` darkening
    spares what is burnt out, which has no detail to show and would turn flat grey.
    """
    tone = luma(rgb)
    ground = torch.ones_like(tone) if ground is None else ground + 1e-4
    middle = (tone * ground).sum((2, 3), keepdim=True) / ground.sum((2, 3), keepdim=True)
    lit = ((tone - 0.9 * middle) / 0.22).tanh()
    sun, warmth = field[:, L.DETAIL], field[:, 1:2]
    # Direct light falls on the bright faces; the shade keeps the colour of the sky.
    exposure = field[:, :1] + 0.34 * sun * lit
    warmth = warmth + sun.relu() * (0.55 * warmth.relu() + 0.03) * (lit - 0.3)
    gain = mix_channels(L.GAIN_TO_RGB, torch.cat([exposure, warmth, field[:, 2:3]], 1)).exp()
    linear = to_linear(rgb)
    # Brightening rolls off towards white instead of clipping.
    shoulder = gain - 1 if keep_white else (gain - 1).relu()
    result = to_srgb(gain * linear / (1 + shoulder * linear))
    return luma(result).lerp(result, 1 + 0.1 * sun).clamp(0, 1)


def evened(field: Tensor) -> Tensor:
    """Only exposure and contrast vary from place to place: given local colour, tuning paints blobs of it."""
    varies = torch.isin(torch.arange(field.shape[1]), torch.tensor([L.GAIN.start, L.DETAIL.start]))
    return torch.where(varies.view(-1, 1, 1).to(field.device), field, field.mean((2, 3), keepdim=True))


def refine(rgb: Tensor, field: Tensor) -> Tensor:
    """Pictures in their own light, under a small field. It is smoothed, so that it can leave no halo."""
    smooth = L.resized(L.blur(evened(field[:, : L.SKY.start]), 5), (rgb.shape[2], rgb.shape[3]))
    lit = light_ground(rgb, smooth, keep_white=True)
    # With no fog a veil only drains colour, and a negative one deepens it.
    return luma(lit).lerp(lit, (-1.5 * smooth[:, L.VEIL]).exp()).clamp(0, 1)
