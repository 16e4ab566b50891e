"""The frozen models behind the rewards. They run on the CPU, and gradients flow back to any device."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import torch
import torch.nn.functional as F
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor

from veduta.pretrained.towers import dino_tower
from veduta.promotion.rewards.equations import geography_reward, preference_reward, realism_reward, scaled
from veduta.promotion.taste.grades import effect_of
from veduta.promotion.taste.preference import colour_statistics
from veduta.promotion.taste.style import Style
from veduta.vision.colour import luma, to_tensor
from veduta.weights import shipped

SIDE = 112  # 8 × 8 patches, a quarter of the work of DINOv2's usual size
REGION_SHARPNESS = 15
USUAL_REALISM = 0.9  # of a modern photograph


@dataclass(frozen=True)
class Scores:
    """Each from 0 to 1, or None where it does not apply."""

    realism: float | None = None
    geography: float | None = None
    preference: float | None = None


class Rewards:
    def __init__(self, style: Style | None) -> None:
        effect = effect_of(torch.tensor(style.grade)[None]) if style else None
        # A style that leaves colours alone prefers nothing.
        self.taste = effect if effect is not None and effect.abs().max() > 0.5 else None

    def raw(self, pictures: Tensor, layouts: Tensor | None) -> dict[str, Tensor]:
        """The scaled rewards (B,) of pictures (B, 3, H, W) in [0, 1], differentiable in the pictures.

        `layouts` are real views of the place as `segment` gives them, one for each picture or one for all.
        Without them there is no geography, and without a style no preference.
        """
        rewards = {"realism": realism_reward(discriminate(pictures))}
        if layouts is not None:
            rewards["geography"] = geography_reward(segment(pictures), layouts)
        if self.taste is not None:
            rewards["preference"] = preference_reward(taste_descriptor(pictures), self.taste)
        return {name: scaled(name, reward).to(pictures.device) for name, reward in rewards.items()}


@torch.no_grad()
def score_pictures(
    pictures: Sequence[Image.Image],
    anchors: Sequence[Image.Image] | None,
    style: Style | None,
    from_prints: bool = False,
) -> list[Scores]:
    views = to_tensor(anchors, SIDE) if anchors else None
    rewards = Rewards(style).raw(to_tensor(pictures, SIDE), None if views is None else segment(views))
    if from_prints and views is not None:
        rewards["realism"] = _allowing_for_age(rewards["realism"], views)
    return [
        Scores(**{name: round(float(reward[index].clamp(0, 1)), 3) for name, reward in rewards.items()})
        for index in range(len(pictures))
    ]


def _allowing_for_age(realism: Tensor, prints: Tensor) -> Tensor:
    """The probe knows only modern photos, and takes a true print's softness and stains for faults."""
    lost = (scaled("realism", realism_reward(discriminate(prints))) - realism).clamp(min=0)
    return torch.maximum(realism, USUAL_REALISM - lost)


def probe_features(pictures: Tensor) -> Tensor:
    tokens = dino_tower().tokens(reduced(pictures))
    return torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1)


def layout_features(pictures: Tensor) -> Tensor:
    """Unit patch features of the picture in standardised grey: a change of colour is no change of place."""
    grey = luma(reduced(pictures))
    spread, mean = torch.std_mean(grey, (2, 3), keepdim=True)
    standard = 0.45 + 0.22 * (grey - mean) / (spread + 0.01)
    return F.normalize(dino_tower().tokens(standard.expand(-1, 3, -1, -1))[:, 1:], dim=2)


def discriminate(pictures: Tensor) -> Tensor:
    """The logit that each picture is a photograph."""
    return probe_features(pictures) @ _weights()["weight"] + _weights()["bias"]


def segment(pictures: Tensor) -> Tensor:
    """(B, patches, regions): k-means regions of real photos' patches, a stand-in for semantic classes."""
    return (REGION_SHARPNESS * layout_features(pictures) @ _weights()["centres"].T).softmax(2)


def colour_evidence(pictures: Tensor) -> Tensor:
    return colour_statistics(reduced(pictures)[..., ::2, ::2])


def taste_descriptor(pictures: Tensor) -> Tensor:
    """What the grade seen in each picture would do to everyday colours; zero for the average photo.

    It is a linear copy of the preference model. On a single picture the model itself can read a colder
    picture as a warmer one, and tuning would follow it there.
    """
    return (colour_evidence(pictures) - _weights()["ordinary"]) @ _weights()["reading"]


def reduced(pictures: Tensor) -> Tensor:
    return F.interpolate(pictures.float(), (SIDE, SIDE), mode="bilinear", antialias=True).cpu()


@cache
def _weights() -> dict[str, Tensor]:
    return load_file(shipped("rewards"))
