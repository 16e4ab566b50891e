"""Telling grey and toned prints from colour photos."""

import torch
from PIL import Image
from safetensors.numpy import load_file
from torch import Tensor

from veduta.pretrained.encoders import embed_pictures
from veduta.vision.colour import luma, rgb_to_lab, to_tensor
from veduta.weights import shipped

# Stains and a mount leave a print this much colour that its tones do not explain.
PRINT_COLOUR = 0.016
_TO_CR_CB = 255 * torch.tensor([0.713, 0.564])  # from R − Y and B − Y


def read_toning(rgb: Tensor) -> tuple[Tensor, Tensor]:
    """For pictures (B, 3, H, W): the tint that goes with each tone (B, 8), as a colour map's TONING, and the
    deviation (B,) of the colour that is left over."""
    points, _, rest = _fit(rgb)
    return points.mT.flatten(1), rest.square().mean((1, 2)).sqrt()


def is_print(image: Image.Image) -> bool:
    """Whether an RGB picture is grey, or toned in one hue: sepia, blue, or a scanner's green or lilac."""
    rgb = to_tensor([image], 96)
    if rgb_to_lab(rgb)[0, 1:].norm(dim=0).quantile(0.99) < 7:
        return True
    _, tint, rest = _fit(rgb)
    tint, rest = tint[0] * _TO_CR_CB, rest[0] * _TO_CR_CB
    least = (tint @ torch.nn.functional.normalize(tint.mean(0), dim=0)).quantile(0.05)
    stray = rest.norm(dim=1).quantile(0.95)
    if least < -6 or stray > 20:  # a blue sky over dark stone follows its lightness too, but in two hues
        return False
    # A wall of warm stone passes every test of colour, so SigLIP has the last word. The more colour is left
    # over, the surer it must be that this is only stains and silvering.
    return monochrome_score(image) > (0.007 if stray < 8 else 0.014)


def _fit(rgb: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Tint as a cubic of tone: its four control points, each pixel's tint by it, and what is left over."""
    grey = luma(rgb).flatten(1)
    tints = (rgb.flatten(2)[:, ::2] - grey[:, None]).mT
    rest = 1 - grey
    basis = torch.stack([rest**3, 3 * grey * rest**2, 3 * grey**2 * rest, grey**3], 2)
    points = torch.linalg.solve(basis.mT @ basis + torch.eye(4), basis.mT @ tints)
    return points, basis @ points, tints - basis @ points


def monochrome_score(image: Image.Image) -> float:
    """SigLIP's opinion: about 0.02 for a grey or toned print, and under 0 for most colour photos."""
    return float(embed_pictures([image])[0] @ load_file(shipped("restorer"))["monochrome"])
