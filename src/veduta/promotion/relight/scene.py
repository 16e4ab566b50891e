"""Reading an anchor: its regions, its sky, and the light that it already has."""

from functools import cache, cached_property

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor

from veduta.pretrained.device import fast_precision
from veduta.pretrained.towers import dino_tower
from veduta.promotion.relight.field import REGIONS, SIDE, blur, region, resized
from veduta.vision.colour import rgb_to_lab, to_tensor
from veduta.vision.prints import is_print
from veduta.vision.sky.matte import Matte, cut_sky
from veduta.weights import shipped

WORKING_SIDE = 1024
PATCH = 14
COARSE, FINE = 16, 32  # patches a side: enough for the backbone, and for cutting out the sky


@cache
def _probe() -> dict[str, Tensor]:
    return load_file(shipped("regions"))


def find_regions(patches: Tensor) -> Tensor:
    """From DINOv2's patches (B, side², 384) to each region's probability (B, len(REGIONS), side, side)."""
    side = round(int(patches.shape[1]) ** 0.5)
    regions = F.linear(patches.float(), **_probe()).softmax(2).mT.unflatten(2, (side, side))
    # Sky that lies below water is its reflection.
    under_water = (4 * blur(region(regions, "water"), side / 16).cummax(2).values - 1.4).clamp(0, 1)
    mirrored = regions[:, 0] * under_water[:, 0]
    regions[:, 0] -= mirrored
    regions[:, REGIONS.index("water")] += mirrored
    return regions


def matte_of(pixels: np.ndarray, regions: Tensor) -> Matte | None:
    coarse = torch.cat([region(regions, "sky"), region(regions, "plant"), region(regions, "far", "water")], 1)
    return cut_sky(pixels, *resized(coarse, pixels.shape[:2])[0].numpy())


class Scene:
    """An anchor and what has been read from it. Keep it, to render the same anchor again at less cost."""

    def __init__(self, image: Image.Image, fine: bool = True) -> None:
        """`fine=False` is faster, and enough where the anchor keeps its own light."""
        self.image = image.convert("RGB")
        scale = min(WORKING_SIDE / max(image.size), 1)
        self.working = self.image.resize(
            (max(round(image.width * scale), 1), max(round(image.height * scale), 1)), Image.Resampling.BOX
        )
        # In a grey or toned print nothing tells a pale roof from the sky, so it keeps its own.
        self.is_print = is_print(self.working)
        self.patches_a_side = FINE if fine and not self.is_print else COARSE
        self.pixels = np.asarray(self.working, np.float32) / 255
        self.lab = rgb_to_lab(to_tensor([self.working], SIDE))

    @cached_property
    def patches(self) -> Tensor:
        side = PATCH * self.patches_a_side
        square = self.working.resize((side, side), Image.Resampling.BICUBIC)
        with torch.no_grad(), fast_precision():
            return dino_tower().tokens(to_tensor([square], side))[:, 1:]

    @cached_property
    def matte(self) -> Matte | None:
        """None where no sky is seen, or the reading is not fine."""
        if self.patches_a_side != FINE:
            return None
        return matte_of(self.pixels, find_regions(self.patches))

    @cached_property
    def regions(self) -> Tensor:
        """(1, len(REGIONS), SIDE, SIDE). The matte, where there is one, has the last word on the sky."""
        found = resized(find_regions(self.patches), SIDE)
        if self.matte is None:
            return found
        sky = F.adaptive_avg_pool2d(torch.from_numpy(self.matte.alpha)[None, None], SIDE)
        rest = blur(found[:, 1:], 0.7) + 1e-6
        return torch.cat([sky, (1 - sky) * rest / rest.sum(1, keepdim=True)], 1)

    @property
    def is_night(self) -> bool:
        """Whether the sky is dark or, where none is seen, nearly everything else."""
        lightness, sky = self.lab[:, :1], region(self.regions, "sky") > 0.7
        return bool(lightness[sky].quantile(0.7) < 24 if sky.sum() > 20 else lightness.quantile(0.8) < 18)
