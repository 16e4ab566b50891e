"""A style on a full-size picture."""

import cv2
import numpy as np
import torch
from PIL import Image, ImageFilter

from veduta.errors import require_finite
from veduta.promotion.taste.style import Style, Texture
from veduta.promotion.taste.texture import VIEWING_SIDE
from veduta.vision.colour import apply_map, luma
from veduta.workers import run_batches

TABLE_SIDE = 33
STRIP = 256  # rows worked on at a time, which keeps floats in the cache and memory flat
KEPT_GEOMETRY = 0.93  # 0.9 is promised; the rest is room for the JPEG encoder
DEEPEST = 0.35  # the least of its luma that a colour keeps, so that shadows still show what is in them
DARKEST = 38  # the mean luma below which a dark style takes little more from a dark picture
# Shares of (change of tone, texture) to try, until the picture's edges are kept.
RETREAT = ((1, 1), (1, 0.6), (1, 0.3), (1, 0), (0.85, 0), (0.7, 0), (0.55, 0), (0.4, 0), (0.2, 0), (0, 0))


def apply_style(
    image: Image.Image, style: Style, strength: float = 1.0, seed: int = 0, monochrome: bool = False
) -> Image.Image:
    """An RGB picture in a style. Texture, then tone, give way where they would hide what it shows.

    `seed` draws the grain. With `monochrome` only the tones are taken, so that a grey scan stays grey.
    """
    if strength == 0:
        return image
    rows = _sample_rows(image)
    for tone_share, texture_share in RETREAT:
        table = _table(style.grade, strength, tone_share, monochrome)
        texture = Texture(*(strength * texture_share * each for each in vars(style.texture).values()))
        before, after = _trial(rows, table, texture, image.size)
        readable = after.mean() >= min(DARKEST, 0.75 * before.mean())
        if readable and gradient_correlation(before, after) >= KEPT_GEOMETRY:
            break
    styled = _graded(image, table)
    if texture == Texture():
        return styled
    pixels, result = np.asarray(styled), np.empty((image.height, image.width, 3), np.uint8)
    random, margin = np.random.default_rng(abs(seed)), _margin(image.size)
    for top in range(0, image.height, STRIP):
        start = max(top - margin, 0)
        strip = _textured(pixels[start : top + STRIP + margin], start, texture, image.size, random)
        result[top : top + STRIP] = strip[top - start :][:STRIP]
    return Image.fromarray(result)


def vignette_falloff(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """0 at the centre and 1 in the corners, for positions from -1 to 1."""
    squared = (x * x + y * y) / 2
    return squared * (0.6 + 0.4 * squared)


def gradient_correlation(first: np.ndarray, second: np.ndarray) -> float:
    """How alike two pictures' edges are, from their lumas (..., H, W): the lower of the correlations of
    the gradients and of the gradients' magnitudes."""
    signed = [
        np.stack([np.diff(each, axis=-1)[..., 1:, :], np.diff(each, axis=-2)[..., 1:]])
        for each in (first.astype(np.float32), second.astype(np.float32))
    ]
    if not signed[0].any():
        return 1.0
    return min(_correlation(*signed), _correlation(*(np.hypot(*each) for each in signed)))


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    first, second = (first - first.mean()).ravel(), (second - second.mean()).ravel()
    return float((first @ second + 1e-6) / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-6))


def _table(grade: np.ndarray, strength: float, tone_share: float, monochrome: bool) -> ImageFilter.Color3DLUT:
    steps = torch.linspace(0, 1, TABLE_SIDE)
    colours = torch.cartesian_prod(steps, steps, steps).flip(1).T[None]  # red changes fastest
    maps = torch.from_numpy(grade)[None]
    # Beyond full strength the map is applied again: extrapolating would turn monochrome into a negative.
    mapped = colours
    for done in range(int(np.ceil(strength))):
        mapped = mapped.lerp(apply_map(mapped, maps), min(strength - done, 1))
    before, after = luma(colours), luma(mapped)
    wanted = before.lerp(after.maximum(DEEPEST * before), tone_share)
    mapped = (wanted + (mapped - after) * (not monochrome)).clamp(0, 1)
    require_finite(float(mapped.sum()))
    return ImageFilter.Color3DLUT(TABLE_SIDE, mapped[0].T.contiguous().numpy().ravel())


def _graded(image: Image.Image, table: ImageFilter.Color3DLUT) -> Image.Image:
    """Pillow looks colours up on one core, so it is given strips."""
    boxes = [(0, top, image.width, min(top + STRIP, image.height)) for top in range(0, image.height, STRIP)]
    graded = Image.new("RGB", image.size)
    strips = run_batches(lambda box: image.crop(box).filter(table), boxes, threads=2)
    for box, strip in zip(boxes, strips, strict=True):
        graded.paste(strip, box)
    return graded


def _scale(size: tuple[int, int]) -> float:
    return max(max(size) / VIEWING_SIDE, 1)


def _margin(size: tuple[int, int]) -> int:
    return round(3 * _scale(size))


def _textured(
    pixels: np.ndarray, top: int, texture: Texture, size: tuple[int, int], random: np.random.Generator
) -> np.ndarray:
    """Rows of a picture of `size`, starting at `top`, with the texture on."""
    (height, width), scale = pixels.shape[:2], _scale(size)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    # Noise of under one level keeps the rounding of a vignette from drawing rings in a clear sky.
    added = np.tile(random.random((height, 256), np.float32) - 0.5, -(-width // 256))[:, :width]
    if texture.sharpness:
        detail = grey - cv2.GaussianBlur(grey, (2 * _margin(size) + 1,) * 2, scale)
        # Overshoot is capped, since at a strong edge it would show as a halo.
        added += (detail.clip(-12, 12) if texture.sharpness > 0 else detail) * max(texture.sharpness, -1)
    if texture.grain:
        noise = random.standard_normal((int(height / scale) + 1, int(width / scale) + 1), np.float32)
        noise = cv2.resize(noise, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)[:height, :width]
        midtones = 0.3 + grey * (255 - grey) * (0.7 / 127.5**2)
        added += noise * midtones * (255 * texture.grain)
    x = np.linspace(-1, 1, width, dtype=np.float32)
    y = np.linspace(-1, 1, size[1], dtype=np.float32)[top : top + height, None]
    gain = 1 - min(texture.vignette, 0.9) * vignette_falloff(x, y)
    return cv2.merge([cv2.add(each * gain, added, dtype=cv2.CV_8U) for each in cv2.split(pixels)])


def _sample_rows(image: Image.Image) -> dict[int, Image.Image]:
    """Thin strips at full resolution, by their top row: reducing the picture would hide the grain."""
    height = min(image.height, 16)
    tops = np.linspace(0, image.height - height, 16).astype(int).tolist()
    return {top: image.crop((0, top, image.width, top + height)) for top in tops}


def _trial(
    rows: dict[int, Image.Image], table: ImageFilter.Color3DLUT, texture: Texture, size: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The strips' lumas, before and after."""
    random = np.random.default_rng(0)
    after = [np.asarray(strip.filter(table)) for strip in rows.values()]
    if texture != Texture():
        after = [_textured(strip, top, texture, size, random) for top, strip in zip(rows, after, strict=True)]
    return (
        np.array([strip.convert("L") for strip in rows.values()]),
        np.stack([cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY) for strip in after]),
    )
