"""Carrying the small painted field to the anchor's pixels, and the result to its full size."""

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

from veduta.promotion.relight import field as L
from veduta.vision.colour import luma, mix_channels, to_linear, to_srgb

GUIDE_SIDE = 160
DITHER_ROWS = 61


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


def to_full_size(
    anchor: Image.Image, before: np.ndarray, after: np.ndarray, kept: np.ndarray, seed: int
) -> Image.Image:
    """Give the anchor the change that turned its reduction `before` into `after`, and dither to eight bits.

    The detail that the reduction lost is added back through the local slope of after against before, so a
    skyline stays as sharp as it was. `kept` is the share of the anchor's texture that is left in `after`.
    """
    noise = (
        np.random.default_rng(seed)
        .triangular(-0.5, 0.5, 1.5, (DITHER_ROWS, anchor.width, 1))
        .astype(np.float32)
    )
    noise = noise.repeat(3, 2)  # the same in each channel, so that grey stays grey
    if anchor.size == before.shape[1::-1]:
        noise = np.resize(noise, (anchor.height, anchor.width, 3))
        return Image.fromarray((255 * after + noise).clip(0, 255).astype(np.uint8))

    def mean(values: np.ndarray) -> np.ndarray:
        return cv2.blur(values, (3, 3))

    old, new = mean(before), mean(after)
    plain = kept[..., None] * (new + 0.02) / (old + 0.02)
    slope = (mean(before * after) - old * new + 4e-4 * plain) / (mean(before * before) - old * old + 4e-4)
    slope = slope.clip(-3, 3)
    # Widened once, and heightened a row at a time, so that no full-size floats are ever held.
    wide = np.stack(
        [cv2.resize(each, (anchor.width, len(each))) for each in (slope, 255 * (after - slope * before))], 1
    )
    places = ((np.arange(anchor.height) + 0.5) * len(wide) / anchor.height - 0.5).clip(0, len(wide) - 1)
    source = np.asarray(anchor)
    result = np.empty_like(source)
    for row, place in enumerate(places):
        share = place % 1
        gain, offset = cv2.addWeighted(wide[int(place)], 1 - share, wide[int(np.ceil(place))], share, 0)
        result[row] = (gain * source[row] + offset + noise[row % len(noise)]).clip(0, 255)
    return Image.fromarray(result)
