"""P6 to P9, as functions of features. Each returns one value a picture."""

import math
from collections.abc import Mapping

import torch
import torch.nn.functional as F
from torch import Tensor

# Fixed, because bounds taken from each batch would hide all progress.
BOUNDS = {"realism": (math.log(0.01), 0.0), "geography": (0.0, 1.0), "preference": (-1.0, 1.0)}
WEIGHTS = {"realism": 0.3, "geography": 0.3, "preference": 0.4}


def realism_reward(logits: Tensor) -> Tensor:
    """P6: log D."""
    return F.logsigmoid(logits)


def geography_reward(regions: Tensor, target: Tensor) -> Tensor:
    """P7: the soft IoU of two segmentations (B, patches, classes), averaged over the classes in either."""
    overlap, union = torch.minimum(regions, target).sum(1), torch.maximum(regions, target).sum(1)
    present = (union / 3).clamp(max=1).detach()  # a class counts in full from three patches on
    return (present * overlap / union.clamp(min=1e-6)).sum(1) / present.sum(1)


def preference_reward(descriptors: Tensor, taste: Tensor) -> Tensor:
    """P8: the cosine between pictures' descriptors (B, D) and a taste's (1, D)."""
    return F.cosine_similarity(descriptors, taste, dim=1)


def scaled(name: str, reward: Tensor) -> Tensor:
    """P9's min-max. It does not clip, so that the worst pictures keep their gradient."""
    low, high = BOUNDS[name]
    return (reward - low) / (high - low)


def total_reward(rewards: Mapping[str, Tensor]) -> Tensor:
    """P9: the weighted mean of those scaled rewards that apply."""
    weighted = torch.stack([WEIGHTS[name] * reward for name, reward in rewards.items()])
    return weighted.sum(0) / sum(WEIGHTS[name] for name in rewards)
