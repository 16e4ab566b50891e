"""A relit sky: the painted colours, the anchor's own clouds, and thin ones where it has none."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from veduta.promotion.relight.field import blur, resized
from veduta.vision.colour import lab_to_rgb
from veduta.vision.sky.matte import Matte

SKY_SIDE = 720


def render_sky(
    painted: Tensor, height: Tensor, matte: Matte, cloud: Tensor, cover: float, random: Generator
) -> Tensor:
    """sRGB at the matte's size, from small fields of Lab and of height, and the Lab of lit cloud (3,)."""
    full = matte.alpha.shape
    scale = min(SKY_SIDE / max(full), 1)
    size = (max(round(full[0] * scale), 2), max(round(full[1] * scale), 2))
    clear = resized(blur(resized(_mirrored(painted, height), 96), 4), size)
    step = float(height[0, 0, 0, 0] - height[0, 0, 1, 0])
    up = (
        (1 - step * (height.shape[2] - 1) * torch.linspace(0, 1, size[0])).relu()[:, None].expand(1, 1, *size)
    )
    own, modelling, busy = _own_clouds(matte, size)
    thin, lit = _thin_clouds(up, cover, random)
    above = (8 * up).clamp(max=1)
    thin, own = thin * (1 - 0.75 * busy) * above, own * above

    # Cloud catches the light low down and on its underside; higher up it takes the sky's colour.
    bright = cloud.view(1, 3, 1, 1).expand_as(clear).clone()
    bright[:, :1] = torch.maximum(bright[:, :1] - 8 * up, clear[:, :1] + 0.06 * cloud[0])
    shade = torch.cat([0.8 * clear[:, :1], 0.55 * clear[:, 1:2] + 0.15 * cloud[1], 0.5 * clear[:, 2:] - 3], 1)
    dim = float((cloud[1:].norm() / 45).clamp(0.12, 1))  # a low sun leaves more of a cloud in shade
    sky = clear.lerp(bright.lerp(shade, dim * (1 - lit)), thin)
    presence = min(2.5 * cover, 1)
    # A cloud that was burnt out in the anchor would be a flat patch, so it borrows the thin clouds' relief.
    unlit = (0.1 + 0.4 * up) * (1.3 - lit) + 0.35 * (-modelling).relu()
    body = bright.lerp(shade, dim * unlit.clamp(max=1))
    body[:, :1] *= 1 + (0.04 + 0.09 * dim) * modelling
    sky = sky.lerp(body, 0.85 * presence * own.relu()).lerp(shade, presence * dim * (-own).relu())
    return resized(lab_to_rgb(sky), full)


def _mirrored(painted: Tensor, height: Tensor) -> Tensor:
    """Below the horizon, the sky as water shows it: the nearer, the higher and darker."""
    rows = height[0, 0, :, 0]
    depth = (0.1 - rows).relu()
    seen = torch.where(depth > 0, (0.1 + 2.2 * depth).clamp(max=0.6), rows)
    shares = (-((seen[:, None] - rows) / 0.08).square()).softmax(1)
    mirrored = shares @ painted
    return torch.cat([mirrored[:, :1] * (1 - 0.3 * depth.clamp(max=0.3))[:, None], mirrored[:, 1:]], 1)


def _own_clouds(matte: Matte, size: tuple[int, int]) -> tuple[Tensor, Tensor, float]:
    """Where the clouds are, from -1 (dark) to 1 (bright); their light and shade, from -1 to 1; and how busy
    the sky is. JPEG blocks are too faint to count."""
    sky, alpha = (
        cv2.resize(each, size[::-1], interpolation=cv2.INTER_AREA) for each in (matte.sky, matte.alpha)
    )
    # Red is low in clear sky and high in cloud.
    red = cv2.bilateralFilter(cv2.GaussianBlur(0.6 * sky[..., 0] + 0.4 * sky[..., 1], (0, 0), 1), 0, 0.025, 3)
    down, across = np.meshgrid(*(np.linspace(-1, 1, each, dtype=np.float32) for each in size), indexing="ij")
    terms = np.stack([np.ones_like(down), down, across, down**2, across**2, down * across], 2)
    seen = alpha[::4, ::4] > 0.9
    samples, values = terms[::4, ::4][seen], red[::4, ::4][seen]
    weights = np.ones_like(values)
    for _ in range(4):  # the clear sky is the smooth surface that most clouds lie above
        weighted = samples.T * weights
        fit = np.linalg.solve(weighted @ samples + 1e-3 * np.eye(6, dtype=np.float32), weighted @ values)
        weights = np.where(values > samples @ fit, 0.25, 1).astype(np.float32)
    departure = red - terms @ fit
    relief = float(departure[::4, ::4][seen].std()) if seen.any() else 0
    busy = float(np.clip((relief - 0.018) / 0.03, 0, 1))
    fine = red - cv2.GaussianBlur(red, (0, 0), 8)
    own = (np.tanh(departure / (0.11 + 1.8 * relief)) + 0.3 * np.tanh(fine / 0.06)).clip(-1, 1.15) * busy
    # A cloud keeps its own billows, and a low sun lights its underside. Its rim stays, or it looks embossed.
    cloud = own.clip(1e-3, 1) ** 2
    billows = red - cv2.GaussianBlur(red * cloud, (0, 0), 14) / cv2.GaussianBlur(cloud, (0, 0), 14)
    mass = cv2.GaussianBlur(cloud, (0, 0), 7)
    underside = mass - cv2.blur(mass, (15, 41), anchor=(7, 0))
    modelling = np.tanh(billows / 0.07 * cloud + 2 * underside) * (1.6 * mass).clip(0, 1)
    return torch.from_numpy(own)[None, None], torch.from_numpy(modelling)[None, None], busy


def _thin_clouds(up: Tensor, cover: float, random: Generator) -> tuple[Tensor, Tensor]:
    """Fractal cloud on a plane overhead, seen in perspective: its opacity, and how well lit it is."""
    rows, columns = up.shape[2:]
    table = random.standard_normal((64, 64), np.float32)
    far = 1 / (up[0, 0].numpy() + 0.45)
    across = np.linspace(-1, 1, columns, dtype=np.float32) * columns / max(rows, columns) * far
    along = 3 * far - 1.9 / far + float(random.uniform(-0.35, 0.35)) * across

    def noise(x: np.ndarray, y: np.ndarray, octaves: int) -> np.ndarray:
        total = np.zeros_like(x)
        for octave in range(octaves):
            at = [each * 2.03**octave + 7.3 * octave for each in (x, y)]
            total += 0.66**octave * cv2.remap(table, *at, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)
        return total

    x, y = (
        1.9 * across + 0.07 * noise(across + 31, along, 3),
        1.7 * along + 0.05 * noise(2 * across, along + 17, 4),
    )
    density = noise(x, y, 7)
    opacity = ((density - 0.8 + 1.4 * cover) / 2.9).clip(0, 1)
    opacity = opacity**2 * (3 - 2 * opacity) * min(1.3 * cover, 0.85)
    lit = 0.7 + 0.4 * np.tanh(0.9 * (density - noise(x, y + 0.16, 5))) - 0.3 * opacity
    return torch.from_numpy(opacity)[None, None], torch.from_numpy(lit.clip(0, 1))[None, None]
