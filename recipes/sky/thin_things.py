"""Made-up things that are only a pixel or a few wide: wires, crosses, lattices, railings and trees."""

import numpy as np
from numpy.random import Generator

from recipes.sky.drawing import Size, Stencil

KINDS = {"wires": 0.2, "cross": 0.2, "lattice": 0.2, "railing": 0.1, "tree": 0.3}


def draw_thin_thing(
    random: Generator, size: Size, foot: np.ndarray, scale: float, kind: str | None = None
) -> tuple[np.ndarray, str]:
    """Its alpha and its region. It stands on the point `foot`; `scale` makes it stouter."""
    stencil, kind = Stencil(size), kind or random.choice(list(KINDS), p=list(KINDS.values()))
    stroke = scale * np.exp(random.uniform(np.log(0.35), np.log(2.2)))
    x, y = foot
    if kind == "wires":
        along = np.linspace(-0.2, 1.2, 30)
        ends = random.uniform(-0.3, 0.8, 2) * size[1]
        for _ in range(random.integers(1, 6)):
            first, last = ends + random.normal(0, 12 * scale, 2)
            sag = random.uniform(0, 0.4) * size[1] * along * (1 - along)
            stencil.line(np.c_[along * size[0], first + (last - first) * along + sag], 0.6 * stroke)
    elif kind == "cross":  # or an aerial, or a flagpole
        tall = scale * random.uniform(10, 55)
        stencil.line([[x, y + 4], [x + random.normal(0, 0.03) * tall, y - tall]], stroke)
        for level in random.uniform(0.55, 0.9, random.choice([0, 1, 1, 1, 4])):
            arm = tall * random.uniform(0.12, 0.3) * np.array([1, random.normal(0, 0.15)])
            stencil.line([foot - [0, level * tall] - arm, foot - [0, level * tall] + arm], stroke)
        if random.random() < 0.4:
            stencil.disc(foot - [0, tall * random.choice([0.1, 1])], stroke * random.uniform(1, 3))
    elif kind == "lattice":
        _lattice(random, stencil, foot, stroke)
    elif kind == "railing":
        tall, pitch, slope = (
            scale * random.uniform(8, 40),
            stroke * random.uniform(2.5, 7),
            random.normal(0, 0.15),
        )
        posts = np.arange(-1, 1, pitch / (random.uniform(0.1, 0.5) * size[0]))
        posts = np.arange(len(posts)) * pitch - len(posts) * pitch / 2
        for each in posts:
            stencil.line([[x + each, y + tall], [x + each, y + slope * each - tall]], stroke)
        stencil.line(np.c_[x + posts, y + slope * posts - 0.9 * tall], stroke)
    else:
        leaf = scale * random.choice([0, random.uniform(0.7, 2.5)])
        length = random.uniform(0.12, 0.3) * size[1]
        _branch(
            random,
            stencil,
            foot + np.array([0, 10]),
            random.normal(0, 0.4),
            length,
            2.5 * stroke + 1,
            leaf,
            7,
        )
    return stencil.cover(), {"tree": "plant", "wires": "other"}.get(kind, "building")


def _lattice(random: Generator, stencil: Stencil, foot: np.ndarray, stroke: float) -> None:
    """A pylon, or a tower on legs with sky between them."""
    rows = np.linspace(foot[1] + 10, random.uniform(-0.2, 0.4) * foot[1], random.integers(8, 24))
    taper = np.linspace(1, 0.2, len(rows)) ** random.uniform(0.3, 2)
    half = np.exp(random.uniform(np.log(0.012), np.log(0.35))) * stencil.size[0] * taper
    legs = random.choice([0, random.uniform(0.2, 0.5)]) * len(rows)
    for k in range(len(rows) - 1):
        bays = [(-1, -0.55), (0.55, 1)] if k < legs else [(-1, 0), (0, 1)]
        for left, right in bays:
            for a, b in ((left, left), (right, right), (left, right), (right, left)):
                ends = [[foot[0] + a * half[k], rows[k]], [foot[0] + b * half[k + 1], rows[k + 1]]]
                stencil.line(ends, stroke * (1.6 if a == b else 0.8))
        if k == int(legs):
            stencil.line([[foot[0] - half[k], rows[k]], [foot[0] + half[k], rows[k]]], 5 * stroke)


def _branch(
    random: Generator,
    stencil: Stencil,
    start: np.ndarray,
    angle: float,
    length: float,
    stroke: float,
    leaf: float,
    depth: int,
) -> None:
    end = start + length * np.array([np.sin(angle), -np.cos(angle)])
    stencil.line([start, (start + end) / 2 + random.normal(0, 0.06 * length, 2), end], stroke)
    if leaf and depth < 3:
        for place in end + random.normal(0, 3 * leaf, (3, 2)):
            stencil.polygon(place + random.normal(0, 1.3 * leaf, (4, 2)))
    for turn in (-0.4, 0.4) if depth else ():
        shorter = length * random.uniform(0.6, 0.88)
        _branch(
            random, stencil, end, angle + random.normal(turn, 0.25), shorter, 0.66 * stroke, leaf, depth - 1
        )
