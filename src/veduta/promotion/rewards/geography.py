"""P7: whether all that stands in an anchor is still there in a picture, and nothing else is.

Light changes an edge's strength and may reverse it, but leaves its place and direction. So edges are
compared by direction alone. The regions are read from each picture apart, and speak where there are no edges.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from veduta.promotion.rewards.equations import geography_reward, mean_iou
from veduta.vision.regions import region
from veduta.vision.sky.segmentation import Segmentation

WINDOW = 5  # cells of two pixels, in which edges are compared
DISTINCT = 0.035  # the step in tone, relative to the tone, at which an edge counts by half
VISIBLE = 0.003  # the same, for what is left of it
AGREEING = 0.25, 0.6  # from chance's agreement of directions to that of one edge under two lights
SURELY = 0.4, 0.85  # a new cloud behind a roof leaves the segmentation in doubt, and doubt is no harm
NATURE = 0.4  # what trees, ground, water and hills count, beside what was built
FADING = 0.15  # and what the mere loss of their texture counts of that: fog and darkness take it too
OUTLINE = 0.25
CLASSES = ("sky",), ("building",), ("plant",), ("floor", "water", "far"), ("person",), ("other",)
HARD, CROWD = 0.12, (0.1, 0.2)  # a step in both red and blue, and the share of pixels that have one
CERTAIN = 0.98
STRAIGHT = 0.94, 0.985  # the coherence of an edge that was built, and is no cloud's


def geography_of(picture: Segmentation, anchor: Segmentation) -> Tensor:
    """(B,), for pictures of their anchors' size."""
    new, old = _gradients(picture.rgb), _gradients(anchor.rgb)
    (had, kept), (has, own) = _found_in(old, new), _found_in(new, old)
    # Straight edges count even inside the sky, so that the score can see an error of the mask itself.
    stood = torch.maximum(1 - anchor.sky, had * _straight(old))
    stands = _ramp(1 - picture.sky, *SURELY)
    proven = torch.maximum(had * kept, has * own)
    wild, grown = _natural(anchor), _natural(picture)
    faded = had * (1 - kept) * (1 - (1 - FADING) * wild)
    lost = stood * torch.maximum(faded, _ramp(picture.sky - anchor.sky, *SURELY) * (1 - proven))
    # Nor does a ghost of its lines excuse a wall that the mask took: open sky has no crowd of hard edges.
    certain = anchor.sky > CERTAIN
    mistaken = (
        (_crowded(old, certain) - _crowded(new, certain)).relu() * certain * _ramp(picture.sky, *SURELY)
    )
    stood, lost = torch.maximum(stood, mistaken), torch.maximum(lost, mistaken)
    invented = stands * torch.maximum(
        has * (1 - own), _ramp(anchor.sky - picture.sky, *SURELY) * (1 - proven)
    )
    was, now = (1 - (1 - NATURE) * each for each in (wild, grown))
    harmed = _broad(torch.maximum(lost * was, invented * now)).mean((1, 2, 3)) / (
        (stood * was).mean((1, 2, 3)) + 0.02
    )
    # Where the edges prove that nothing has changed, a different class is only the light's doing.
    same = (2 * F.interpolate(proven, anchor.regions.shape[2:], mode="area")).clamp(max=1)
    iou = mean_iou(_classes(picture.regions.lerp(anchor.regions, same)), _classes(anchor.regions))
    return geography_reward(iou, harmed)


def _classes(regions: Tensor) -> Tensor:
    """A smooth square can pass for water, and a lake for far land, whenever the light changes."""
    return torch.cat([region(regions, *names) for names in CLASSES], 1)


def _natural(view: Segmentation) -> Tensor:
    """Of what is not sky."""
    share = region(view.regions, "plant", "floor", "water", "far") / (
        view.regions[:, 1:].sum(1, keepdim=True) + 1e-6
    )
    return F.interpolate(share.detach(), view.sky.shape[2:], mode="bilinear")


def _gradients(rgb: Tensor) -> Tensor:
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


def _found_in(these: Tensor, those: Tensor) -> tuple[Tensor, Tensor]:
    """How surely each place has edges in `these` gradients, and how surely `those` have the same ones."""
    own, other = (each.square().sum(1) for each in (these, those))
    weight = own**2 / (own**2 + DISTINCT**4)
    aligned = (these * those).sum(1).square() / (own * (other + VISIBLE**2) + 1e-12)
    total = _pooled(weight)
    agreement = (_pooled(weight * (2 * aligned - 1)) / (total + 1e-3)).amax(1, keepdim=True)
    return (total.mean(1, keepdim=True) / 0.15).clamp(max=1), _ramp(agreement, *AGREEING)


def _crowded(gradients: Tensor, within: Tensor) -> Tensor:
    """Where hard edges lie close together over an area, and not along one wire or one cloud's outline."""
    hard = (gradients.square().sum(1).amin(1, keepdim=True) > HARD**2).float()
    return _ramp(
        F.avg_pool2d(F.avg_pool2d(hard, 2) * within, 3 * WINDOW, 1, 3 * WINDOW // 2, count_include_pad=False),
        *CROWD,
    )


def _broad(harm: Tensor) -> Tensor:
    """An outline alone may vanish where the light makes both its sides alike, so it counts for less."""
    opened = F.max_pool2d(-F.max_pool2d(-harm, WINDOW, 1, WINDOW // 2), WINDOW, 1, WINDOW // 2)
    return opened.lerp(harm, OUTLINE)


def _straight(gradients: Tensor) -> Tensor:
    """The coherence of the structure tensor."""
    x, y = gradients.mean(2).split(1, 1)
    xx, yy, xy = _pooled(torch.cat([x * x, y * y, x * y], 1)).split(1, 1)
    return _ramp(((xx - yy) ** 2 + 4 * xy**2 + 1e-12).sqrt() / (xx + yy + 1e-6), *STRAIGHT)


def _pooled(values: Tensor) -> Tensor:
    return F.avg_pool2d(F.avg_pool2d(values, 2), WINDOW, 1, WINDOW // 2, count_include_pad=False)


def _ramp(values: Tensor, start: float, end: float) -> Tensor:
    return ((values - start) / (end - start)).clamp(0, 1)
