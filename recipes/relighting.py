"""Training examples for the anchored backbone: light measured in real photos, and light simulated on them."""

import torch
from torch import Tensor

from veduta.promotion.relight import field as L
from veduta.promotion.relight.field import blur, spread
from veduta.vision.regions import region

LAMP = torch.tensor([1.45, 0.84, 0.34]).view(3, 1, 1)  # warm floodlight, in linear RGB


def measured_ground(linear: Tensor, regions: Tensor) -> Tensor:
    """How a real photo's light varies over the ground, as a log gain.

    Each place is compared with its own kind of region, so that a lawn is not read as green light.
    """
    logs = torch.einsum("gc,bchw->bghw", L.GAIN_TO_RGB.inverse(), (linear + 0.01).log())
    means = torch.einsum("bghw,brhw->bgr", logs, regions) / (regions.sum((2, 3))[:, None] + 1e-3)
    departure = logs - torch.einsum("bgr,brhw->bghw", means, regions)
    # What is left is still partly paint and stone; magenta against green is almost never light.
    trust = torch.tensor([0.4, 0.4, 0.05]).view(3, 1, 1)
    return trust * spread(departure, (1 - region(regions, "sky")) ** 4, 3)


def distance(regions: Tensor) -> Tensor:
    """From 0 at the viewer to about 1. Going up the picture, a floor recedes faster than a wall does."""
    pace = 0.75 + 1.1 * region(regions, "floor", "water", "far") - 0.6 * region(regions, "person")
    walked = blur(pace.flip(2).cumsum(2).flip(2) / L.SIDE, 1.5)
    near = 1 - 0.75 * region(regions, "person")
    return near * (0.08 + 0.85 * walked + 0.3 * region(regions, "far"))


def simulated_field(light: Tensor, regions: Tensor) -> Tensor:
    """The field that a light makes on a scene, by simple optics and with random lamps and banks of fog."""
    field = L.flat_field(light, regions).clone()
    sun, glow, bearing, fog, lamps = (
        light[:, part, None, None, None] for part in (L.SUN, L.GLOW, L.BEARING, L.FOG, L.LAMPS)
    )
    across = torch.linspace(-1, 1, L.SIDE).expand_as(regions[:, :1])
    up = -across.mT
    height = L.sky_height(regions).clamp(0, 1)
    # What lies under the sky's edge must carry the ground's light, so the regions are continued over it.
    land = (1 - region(regions, "sky")).square() + 1e-4
    ground = regions * torch.tensor([0.0, *[1] * 7]).view(-1, 1, 1)
    ground = ground + region(regions, "sky") * spread(ground / ground.sum(1, keepdim=True), land, 1.5)
    floor, water, person = (region(ground, name) for name in ("floor", "water", "person"))

    # A low sun reaches the tops and its own side of things, and leaves the floor to the sky's light.
    reach = 0.4 * up + 0.3 * bearing * across - 0.5 * floor + 0.2 * _patchy(light, 5)
    exposure, warmth, magenta = field[:, L.GAIN].split(1, 1)
    exposure = exposure + 0.6 * glow * reach + 0.06 * sun * _patchy(light, 5)
    warmth = warmth * (1 - 0.25 * floor) + 0.16 * glow * reach
    # Water mirrors the sky.
    mirrored = light[:, 0:3, None, None] * 0.4 + light[:, 3:6, None, None] * 0.6
    shine = water * light[:, L.REPAINT, None, None, None]
    warmth = warmth + shine * mirrored[:, 2:] / 110
    magenta = magenta + shine * mirrored[:, 1:2] / 130
    ambient = torch.einsum("cg,bghw->bchw", L.GAIN_TO_RGB, torch.cat([exposure, warmth, magenta], 1)).exp()

    # Floodlights stand at the foot of buildings; lamps make pools on the floor; trees and hills stay dark.
    pools = (0.45 * _patchy(light, 3)).exp()
    flood = region(ground, "building") * (0.95 - 0.3 * up) * (1 - 0.55 * across.square())
    spill = 0.15 * floor + 0.09 * region(ground, "plant", "far", "water") + 0.25 * region(ground, "other")
    lit = ambient + lamps * LAMP * ((flood + spill) * pools + 0.45 * person)
    gain = torch.einsum("gc,bchw->bghw", L.GAIN_TO_RGB.inverse(), lit.log())
    # The eye discounts coloured light on skin and clothes, and a camera does not.
    field[:, L.GAIN] = torch.cat([gain[:, :1], gain[:, 1:] * (1 - 0.6 * person)], 1)
    field[:, L.DETAIL] = sun * (1 - 0.6 * person - 0.3 * region(ground, "far", "floor"))
    field[:, L.VEIL] = 1 - (-1.9 * fog.relu() * distance(ground) * (0.18 * _patchy(light, 5)).exp()).exp()

    halo = (-((across - bearing) / 0.9).square() - (height / 0.6).square()).exp() - 0.3 * (1 - height)
    field[:, L.SKY] += glow * halo * torch.tensor([15.0, -2, 22]).view(3, 1, 1)
    return field


def _patchy(light: Tensor, size: float) -> Tensor:
    """Smooth noise with a deviation of about 1."""
    return blur(torch.randn(len(light), 1, L.SIDE, L.SIDE), size) * 3 * size
