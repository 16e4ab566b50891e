"""P6's discriminator: it judges each patch of DINOv2's features, and a picture by its worst patches."""

from functools import cache

from safetensors.torch import load_file
from torch import Tensor, nn

from veduta.pretrained.towers import MAP_CHANNELS
from veduta.weights import shipped

WORST = 0.012  # the share of the patches that decide: a hole need be no larger


class Discriminator(nn.Module):
    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.patches = nn.Sequential(
            nn.Dropout2d(0.15),
            nn.Conv2d(MAP_CHANNELS, width, 1),
            nn.GELU(),
            nn.Conv2d(width, width, 3, padding=1, padding_mode="replicate"),
            nn.GELU(),
            nn.Conv2d(width, 1, 1),
        )
        self.calibration = nn.Linear(2, 1)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The logit that each picture is a photograph (B,), and that each patch is faulty (B, 1, h, w)."""
        faults = self.patches(features).float()
        each = faults.flatten(1)
        worst = each.topk(max(round(WORST * each.shape[1]), 2)).values
        weight, bias = self.calibration.weight[0], self.calibration.bias[0]
        return bias - weight[0] * worst.mean(1) - weight[1] * each.mean(1), faults


@cache
def discriminator() -> Discriminator:
    """The shipped one, frozen."""
    network = Discriminator()
    network.load_state_dict(load_file(shipped("realism")))
    return network.eval().requires_grad_(False)
