"""P5 and P10."""

import torch
import torch.nn.functional as F
from torch import Tensor

from veduta.pretrained.towers import dino_tower
from veduta.promotion.rewards.preference import reduced

GEOGRAPHIC_WEIGHT = 0.1  # beside the denoising loss
EXPLORATION = 0.2  # the deviation of the policy round v_cond
MEMORY = 0.7  # the share of a running baseline that each new reward leaves


def patches_of(rgb: Tensor) -> Tensor:
    return dino_tower().tokens(reduced(rgb))[:, 1:]


def geographic_loss(patches: Tensor, views: Tensor, noise: Tensor) -> Tensor:
    """P5: (B,), the distance of DINOv2's patches (B, P, D) from those of the nearest real view (V, P, D).

    It is weighted by `noise`, t/T, since the layout is settled while the noise is high.
    """
    own, real = (F.normalize(each, dim=2).flatten(1) / each.shape[1] ** 0.5 for each in (patches, views))
    nearest = real[(own.detach() @ real.T).argmax(1)]
    return noise * ((own - nearest).square().sum(1) + 1e-6).sqrt()


def policy_loss(vector: Tensor, action: Tensor, advantage: Tensor) -> Tensor:
    """P10: (B,), −(R − b) log p(action | v_cond). An attached action would give no gradient."""
    log_probability = -0.5 * ((action.detach() - vector) / EXPLORATION).square().sum(1)
    return -advantage.detach() * log_probability


def advantages(baselines: Tensor, chosen: Tensor, rewards: Tensor) -> Tensor:
    """R − b, and move b. Each photo has its own, NaN at first: photos differ more than actions do."""
    known = torch.where(baselines[chosen].isnan(), rewards, baselines[chosen])
    baselines[chosen] = MEMORY * known + (1 - MEMORY) * rewards
    return rewards - known
