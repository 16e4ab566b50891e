"""Made-up buildings of the kinds that a matte loses: plain, pale, or of glass, in nearly the sky's colour."""

import cv2
import numpy as np
from numpy.random import Generator

from recipes.sky.drawing import Stencil, arc, noise, over

KINDS = {
    "block": 0.2,
    "house": 0.16,
    "street": 0.2,
    "gate": 0.16,
    "pyramid": 0.1,
    "spire": 0.07,
    "dome": 0.11,
}
TEXTURE = 192


def draw_building(
    random: Generator, sky: np.ndarray, foot: float, real_wall: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Its colour, its alpha, and the point at its top. `real_wall` is a photo to take a surface from."""
    height, width = sky.shape[:2]
    paint, cover = np.zeros_like(sky), np.zeros((height, width), np.float32)
    kind = random.choice(list(KINDS), p=list(KINDS.values()))
    glass = random.random() < (0.7 if kind == "pyramid" else 0.18)
    colour = _colour(random, cv2.mean(sky)[:3])
    wall = _surface(random, real_wall, glass)

    def face(points: object, shade: float, windows: bool = True) -> None:
        nonlocal paint, cover
        corners = np.float32(points)
        if len(corners) != 4:
            (left, top), (right, bottom) = corners.min(0), corners.max(0) + 1
            corners = np.float32([[left, bottom], [right, bottom], [right, top], [left, top]])
        square = TEXTURE * np.float32([[0, 1], [1, 1], [1, 0], [0, 0]])
        texture = wall if windows else _surface(random, real_wall, glass, plain=True)
        view = cv2.getPerspectiveTransform(square, corners)
        texture = cv2.warpPerspective(texture, view, (width, height), borderMode=cv2.BORDER_REFLECT)
        surface = np.float32(shade * colour) * texture
        if glass:
            mirrored = (sky if random.random() < 0.5 else sky[::-1]) * texture * random.uniform(0.65, 1)
            surface += random.uniform(0.4, 0.9) * (mirrored - surface)
        shape = Stencil((width, height)).polygon(points).cover()
        paint, cover = (
            over(paint, surface, shape / (np.maximum(cover, shape) + 1e-6)),
            np.minimum(cover + shape, 1),
        )

    x, half = random.uniform(0.05, 0.95) * width, random.uniform(0.07, 0.45) * width
    top, lean = random.uniform(-0.15, 0.7) * foot, random.uniform(0.75, 1.02)
    tilt = random.uniform(-0.3, 0.3) * half
    front = np.array(
        [[x - half, foot], [x + half, foot], [x + half * lean, top + tilt], [x - half * lean, top - tilt]]
    )
    if kind == "street":  # a wall that runs out of the picture's side and top
        near, far = (0, random.uniform(0.1, 0.6) * width)
        if random.random() < 0.5:
            near, far = width - near, width - far
        near_top, far_top = random.uniform(-0.7, 0.2) * foot, random.uniform(-0.1, 0.75) * foot
        face([[near, foot], [far, foot], [far + random.normal(0, 6), far_top], [near, near_top]], 1)
        x, top = far, far_top
    elif kind in ("block", "house", "gate"):
        side, depth = random.choice([1, -1]), random.uniform(0.05, 0.8) * half
        low, high = (front[1], front[2]) if side > 0 else (front[0], front[3])
        back = high + np.array([side * depth * lean, random.uniform(0.05, 0.3) * (foot - top)])
        face(
            [low, low + np.array([side * depth, 0]), back, high],
            random.uniform(0.6, 1.25),
            random.random() < 0.5,
        )
        face(front, 1, kind != "gate" or random.random() < 0.3)
        if kind == "house":
            ridge = random.uniform(0.15, 0.7) * half
            inset = random.choice([0.1, 0.4, 1]) * half * lean
            roof = [front[3], front[2], front[2] - [inset, ridge], front[3] + [inset - 1, -ridge]]
            face(roof, random.choice([1, random.uniform(0.3, 1.15)]), False)
            top -= ridge
        if kind == "gate":
            middle = np.array([x + random.normal(0, 0.12) * half, foot])
            outer, inner = (
                middle + (front - middle) * random.uniform(*span) for span in ((0.7, 0.92), (0.3, 0.65))
            )
            for k in (1, 2, 3):
                face([outer[k], outer[(k + 1) % 4], inner[(k + 1) % 4], inner[k]], random.uniform(0.5, 1.1))
            if random.random() < 0.35:
                inner = np.r_[
                    inner[:2],
                    arc(
                        inner[:, 0].mean(),
                        inner[2, 1] * 0.6 + 0.4 * foot,
                        inner[2, 1],
                        np.ptp(inner[:, 0]) / 2,
                    ),
                ]
            cover *= 1 - Stencil((width, height)).polygon(inner).cover()
    elif kind == "dome":
        top = max(top, 0.1 * foot)
        face(
            np.r_[
                arc(x, min(top + random.uniform(0.4, 0.9) * half, foot), top, half / 2),
                [[x - half / 2, foot], [x + half / 2, foot]],
            ],
            1,
        )
        across = ((np.arange(width, dtype=np.float32) - x) / half).clip(-1, 1)
        paint *= 1 + random.uniform(-0.5, 0.5) * across[:, None]
    else:
        half *= 1.3 if kind == "pyramid" else random.uniform(0.08, 0.3)
        top = max(top, 0.08 * foot)
        ridge = x + random.uniform(-0.8, 0.8) * half
        face([[x - half, foot], [ridge, foot], [x, top]], 1)
        face([[ridge, foot], [x + half, foot], [x, top]], random.uniform(0.65, 1.15))
    return paint, cover, np.array([x, top])


def _colour(random: Generator, sky: tuple[float, ...]) -> np.ndarray:
    like_sky = np.array(sky) * random.uniform(0.65, 1.15) * random.uniform(0.96, 1.04, 3)
    pale = random.uniform(0.5, 1.1) * (1 + random.uniform(-0.03, 0.1) * np.array([1, 0.3, -1]))
    painted = random.uniform(0.2, 0.9) * random.uniform(0.7, 1.2, 3)
    return [like_sky, pale, painted][random.choice(3, p=[0.35, 0.5, 0.15])]


def _surface(random: Generator, real_wall: np.ndarray, glass: bool, plain: bool = False) -> np.ndarray:
    """A gain of about one: a real wall's, faintly, or panels and windows."""
    size = (TEXTURE, TEXTURE)
    gain = (
        1
        + random.uniform(0, 0.04) * noise(random, size, 3)
        + random.uniform(0, 0.015) * noise(random, size, 70)
    )
    if not (glass or plain) and random.random() < 0.3:
        real = cv2.resize(real_wall, size, interpolation=cv2.INTER_AREA).astype(np.float32) + 10
        return gain[..., None] * (real / cv2.mean(real)[:3]).astype(np.float32) ** random.uniform(0.1, 0.7)
    down, across = np.ogrid[:TEXTURE, :TEXTURE]
    pitch = int(random.integers(5, 30))
    joints = (down % pitch == 0) | (across % int(pitch * random.uniform(0.7, 1.5)) == 0)
    if glass and random.random() < 0.6:
        joints = ((down + 2 * across) % pitch < 2) | ((down - 2 * across) % pitch < 2)
    strength = random.choice([0.15, 0.3, 0.6]) if glass else random.choice([0, 0, 0.06, 0.15, 0.3])
    gain = gain * (1 - strength * joints)
    if not (glass or plain) and random.random() < 0.65:
        bay, storey = random.integers(18, 70), random.integers(22, 60)
        opening = ((across % bay) > bay * random.uniform(0.5, 0.8)) & (
            (down % storey) > storey * random.uniform(0.4, 0.7)
        )
        opening &= (down > random.uniform(0, 0.4) * TEXTURE) & (across < random.uniform(0.5, 1.2) * TEXTURE)
        gain = gain * (1 - opening * (random.uniform(0.15, 0.85) + 0.1 * noise(random, size, 40)))
    if random.random() < 0.5:  # a cornice
        gain[: random.integers(1, 8)] *= random.uniform(0.4, 1.1)
    return cv2.merge([cv2.GaussianBlur(gain.astype(np.float32), (0, 0), 0.5)] * 3)
