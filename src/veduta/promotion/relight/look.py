"""From a row of the table of lights to one draw of it."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from veduta.promotion.relight.lights import Light

REAL_SKY_SHARE = 0.25
CLOSEST_SKIES = 4
OTHER_SKY_SHARE = 0.3  # the most that a second sky of the row is mixed in
GROUND_SPREAD = 0.12, 0.04, 0.015  # of exposure, warmth and magenta


@dataclass(frozen=True)
class Look:
    """One draw of a light."""

    light: Tensor  # (1, LIGHT_SIZE)
    cloud: Tensor  # (3,): the Lab of lit cloud
    cover: float
    seed: int


def draw_look(light: Light, real_skies: Tensor, seed: int) -> Look:
    """Consecutive seeds take different skies of the row, and the sun on alternate sides."""
    random, skies = np.random.default_rng(seed), torch.tensor(light.skies, dtype=torch.float32)
    mixed = skies[seed % len(skies)].lerp(
        skies[random.integers(len(skies))], random.uniform(0, OTHER_SKY_SHARE)
    )
    sky, cloud = mixed.split(9)
    # Of the real skies, only those close to the row's: a search for sunsets also finds grey evenings.
    closest = (real_skies - sky).norm(dim=1).argsort()[:CLOSEST_SKIES]
    sky = sky.lerp(real_skies[closest[random.integers(len(closest))]], REAL_SKY_SHARE)
    ground = torch.tensor(light.ground + random.uniform(-1, 1, 3) * GROUND_SPREAD)
    bearing = (-1) ** seed * random.uniform(0.3, 1)
    rest = torch.tensor(
        [light.sun, light.glow, bearing, light.fog * random.uniform(0.85, 1.15), light.lamps, 1]
    )
    return Look(
        torch.cat([sky, ground, rest]).float()[None], cloud, light.cover * random.uniform(0.65, 1.15), seed
    )
