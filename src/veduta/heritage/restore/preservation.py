"""The cultural preservation distance (H14): a loss in training, and the fidelity figure in use."""

import torch.nn.functional as F
from torch import Tensor


def preservation_distance(restored: Tensor, reference: Tensor) -> Tensor:
    """H14: ‖Enc(Î) − Enc(I)‖² between unit features (..., D) of a frozen encoder. From 0 to 4."""
    return (F.normalize(restored, dim=-1) - F.normalize(reference, dim=-1)).square().sum(-1)
