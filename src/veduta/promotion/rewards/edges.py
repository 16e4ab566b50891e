"""Comparing two pictures' edges, in cells of two pixels."""

import torch
import torch.nn.functional as F
from torch import Tensor

WINDOW = 5  # cells of two pixels, in which edges are compared
DISTINCT = 0.035  # the step in tone, relative to the tone, at which an edge counts by half
VISIBLE = 0.003  # the same, for what is left of it
AGREEING = 0.25, 0.6  # from chance's agreement of directions to that of one edge under two lights
HARD, CROWD = 0.12, (0.1, 0.2)  # a step in both red and blue, and the share of pixels that have one
STRAIGHT = 0.94, 0.985  # the coherence of an edge that was built, and is no cloud's


def gradients_of(rgb: Tensor) -> Tensor:
    """(B, 2, 2, H, W): across and down, in red and in blue, relative to the tone nearby.

    A lit wall can be as bright as the night behind it, but seldom in both.
    """
    planes = F.pad(rgb[:, ::2], (1, 1, 1, 1), "replicate")
    rows, columns = (
        planes[..., :-2, :] + planes[..., 1:-1, :] + planes[..., 2:, :],
        planes[..., :-2] + planes[..., 1:-1] + planes[..., 2:],
    )
    level = (rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:]) / 9
    steps = torch.stack([rows[..., 2:] - rows[..., :-2], columns[..., 2:, :] - columns[..., :-2, :]], 1) / 6
    return steps / (level[:, None] + 0.2)


def found_in(these: Tensor, those: Tensor) -> tuple[Tensor, Tensor]:
    """How surely each place has edges in `these` gradients, and how surely `those` have the same ones."""
    own, other = (each.square().sum(1) for each in (these, those))
    weight = own**2 / (own**2 + DISTINCT**4)
    aligned = (these * those).sum(1).square() / (own * (other + VISIBLE**2) + 1e-12)
    total = _pooled(weight)
    agreement = (_pooled(weight * (2 * aligned - 1)) / (total + 1e-3)).amax(1, keepdim=True)
    return (total.mean(1, keepdim=True) / 0.15).clamp(max=1), ramp(agreement, *AGREEING)


def crowded(gradients: Tensor, within: Tensor) -> Tensor:
    """Where hard edges lie close together over an area, and not along one wire or one cloud's outline."""
    hard = (gradients.square().sum(1).amin(1, keepdim=True) > HARD**2).float()
    return ramp(
        F.avg_pool2d(F.avg_pool2d(hard, 2) * within, 3 * WINDOW, 1, 3 * WINDOW // 2, count_include_pad=False),
        *CROWD,
    )


def straight(gradients: Tensor) -> Tensor:
    """The coherence of the structure tensor."""
    x, y = gradients.mean(2).split(1, 1)
    xx, yy, xy = _pooled(torch.cat([x * x, y * y, x * y], 1)).split(1, 1)
    return ramp(((xx - yy) ** 2 + 4 * xy**2 + 1e-12).sqrt() / (xx + yy + 1e-6), *STRAIGHT)


def _pooled(values: Tensor) -> Tensor:
    return F.avg_pool2d(F.avg_pool2d(values, 2), WINDOW, 1, WINDOW // 2, count_include_pad=False)


def ramp(values: Tensor, start: float, end: float) -> Tensor:
    return ((values - start) / (end - start)).clamp(0, 1)
