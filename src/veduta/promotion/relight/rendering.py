"""From a row of the table of lights to one draw of it, and from a painted field to the picture."""

import zlib
from dataclasses import dataclass

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from veduta.promotion.relight import field as L
from veduta.promotion.relight.clouds import render_sky
from veduta.promotion.relight.lights import Light
from veduta.promotion.relight.scene import Scene
from veduta.promotion.relight.upsampling import follow_edges, light_ground, refine, to_full_size
from veduta.vision.colour import lab_to_rgb, luma, mix_channels, to_linear

# The log of a well-exposed ground's luminance, and the warmth beyond which stone is already in low sun.
GOOD_EXPOSURE = -1.2
PLAIN_WARMTH = 0.28
PLAIN_CONTRAST = 0.21  # the deviation of the ground's luma
REAL_SKY_SHARE = 0.25


@dataclass(frozen=True)
class Look:
    """One draw of a light."""

    light: Tensor  # (1, LIGHT_SIZE)
    cloud: Tensor
    cover: float


def draw_look(light: Light, real_skies: Tensor, seed: int) -> Look:
    """Consecutive seeds take different skies of the row, and the sun on alternate sides."""
    random = np.random.default_rng(seed)
    sky, cloud = torch.tensor(light.skies[seed % len(light.skies)], dtype=torch.float32).split(9)
    # Of the real skies, only those close to the row's: a search for sunsets also finds grey evenings.
    closest = (real_skies - sky).norm(dim=1).argsort()[:4]
    sky = sky.lerp(real_skies[closest[random.integers(len(closest))]], REAL_SKY_SHARE)
    ground = torch.tensor(light.ground) + torch.tensor(random.uniform(-1, 1, 3) * (0.12, 0.04, 0.015)).float()
    bearing = (-1) ** seed * random.uniform(0.3, 1)
    rest = torch.tensor(
        [light.sun, light.glow, bearing, light.fog * random.uniform(0.85, 1.15), light.lamps, 1]
    )
    vector = torch.cat([sky, ground, rest.float()])[None]
    return Look(vector, cloud, light.cover * random.uniform(0.75, 1.15))


def unlight(scene: Scene) -> Tensor:
    """The gain and detail (4,) that take out most of the anchor's own light, so two suns never add up."""
    linear = to_linear(lab_to_rgb(scene.lab))
    _, warmth, _ = mix_channels(L.GAIN_TO_RGB.inverse(), (linear + 0.004).log()).split(1, 1)
    ground = (1 - L.region(scene.regions, "sky")) ** 4 + 1e-4
    stone = ground * (L.region(scene.regions, "building", "other", "far") + 0.02) * luma(linear).sqrt()
    # Buildings, people and bright places count most: a pale tower among dark trees is not underexposed.
    subject = ground * (L.region(scene.regions, "building", "person") + 0.08)
    level = ((luma(linear) ** 3 * subject).sum() / subject.sum() + 1e-7).log() / 3
    warm = (warmth * stone).sum() / stone.sum()
    tones = luma(torch.from_numpy(scene.pixels[::3, ::3]).permute(2, 0, 1)[None])
    weight = L.resized(ground, (tones.shape[2], tones.shape[3]))
    weight = weight / weight.sum()
    contrast = (weight * (tones - (weight * tones).sum()).square()).sum().sqrt()
    return torch.stack(
        [
            (0.75 * (GOOD_EXPOSURE - level)).clamp(-0.5, 1),
            -0.55 * (warm - PLAIN_WARMTH).relu() + 0.5 * (0.05 - warm).clamp(0, 0.2),
            torch.tensor(0.0),
            (9 * (PLAIN_CONTRAST - contrast)).clamp(-0.5, 0.6),
        ]
    )


def render_field(
    scene: Scene, field: Tensor, look: Look | None, strength: float, seed: int, finish: Tensor | None = None
) -> Image.Image:
    """The anchor under a painted field, at its full size. With no look it keeps its own sky.

    `finish` is a second field, which refines the result.
    """
    before = _tensor(scene.pixels)
    if look is None:
        after = refine(before, strength * field)
        kept = torch.ones_like(after[:, :1])
    else:
        after, kept = _relit(scene, field, look, strength, seed)
    if finish is not None:
        after = refine(after, strength * finish)
    if scene.is_print:
        tone = luma(after)
        after = tone + (before - luma(before)) * (tone / (luma(before) + 1e-3)).clamp(max=1)
    return to_full_size(
        scene.image, scene.pixels, after[0].permute(1, 2, 0).contiguous().numpy(), kept[0, 0].numpy(), seed
    )


def _relit(scene: Scene, field: Tensor, look: Look, strength: float, seed: int) -> tuple[Tensor, Tensor]:
    before, matte = _tensor(scene.pixels), scene.matte
    ground = _tensor(matte.ground) if matte else before
    alpha = _tensor(matte.alpha[..., None]) if matte else torch.zeros_like(before[:, :1])
    local = field[:, : L.SKY.start].clone()
    local[:, : L.VEIL.start] += unlight(scene).view(-1, 1, 1)
    local[:, L.VEIL] *= 1 - 0.4 * L.region(scene.regions, "person")
    local = follow_edges(strength * local, ground)
    # A burnt-out sky leaves a flare over everything, which would stay behind as grey blacks.
    darkest = luma(ground[..., ::4, ::4]).masked_fill(alpha[..., ::4, ::4] > 0.5, 1).quantile(0.003)
    flare = min(strength, 1) * (darkest - 0.03).clamp(0, 0.12)
    haze = _tensor(matte.haze[..., None]) if matte else torch.zeros_like(alpha)
    behind = _tensor(matte.sky) if matte else before
    clear = ((ground - haze * behind) / (1 - haze)).clamp(0, 1)
    clear = clear.lerp(
        luma(clear), (1.2 * haze).clamp(max=0.6) * min(strength, 1)
    )  # its blue was the old sky's
    after = light_ground((clear - flare).relu() / (1 - flare), local, 1 - alpha)
    # In a highlight red has no room to rise, so warm light would turn pale stone lemon instead of gold.
    crowded = local[:, 1:2].clamp(0, 0.6) * ((after[:, :1] - 0.7) / 0.3).relu()
    after = after * (1 - crowded * torch.tensor([0, 0.11, 0.17]).view(3, 1, 1))

    height = L.sky_height(scene.regions)
    # Fog has the sky's colour, so that what fades into it leaves no outline.
    air = lab_to_rgb(L.blur(field[:, L.SKY], 2))
    veil = local[:, L.VEIL].clamp(0, 0.9) * float(look.light[0, L.FOG] > 0)
    veil = (
        veil**2 * (3 - 2 * veil) * (0.3 + 0.75 * veil)
    )  # the foreground stays clear, or fog looks like fading
    if matte:
        # The anchor has a say, or every picture of a campaign would have the same clouds.
        random = np.random.default_rng([seed, zlib.crc32(scene.working.tobytes())])
        sky = render_sky(field[:, L.SKY], height, matte, look.cloud, look.cover, random)
        sky = behind.lerp(sky * (1 - _tensor(matte.shade[..., None]) * (1 - veil)), strength).clamp(0, 1)
        after = after.lerp(sky, haze)
    after = after.lerp(luma(after), 0.7 * veil.sqrt()).lerp(L.resized(air, scene.pixels.shape[:2]), veil)
    if matte:
        after = after.lerp(sky, alpha)
    return after, (1 - alpha * min(strength, 1)) * (1 - veil)


def _tensor(pixels: np.ndarray) -> Tensor:
    return torch.from_numpy(pixels).permute(2, 0, 1)[None].contiguous()
