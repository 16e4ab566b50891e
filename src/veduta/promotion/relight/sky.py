"""A relit sky: the painted colours, and clouds shaded by the new sun."""

import cv2
import numpy as np
import torch
from torch import Tensor

from veduta.promotion.relight import field as L
from veduta.promotion.relight.clouds import Clouds, made_up_clouds, own_clouds
from veduta.promotion.relight.look import Look
from veduta.vision.colour import lab_to_rgb
from veduta.vision.sky.matte import Matte

SKY_SIDE = 720
LOW_SUN_CHROMA = 40  # of lit cloud, at which the sun counts as on the horizon


def render_sky(painted: Tensor, height: Tensor, matte: Matte, look: Look) -> Tensor:
    """sRGB at the matte's size, from small fields of Lab and of height above the horizon."""
    full = matte.alpha.shape
    scale = min(SKY_SIDE / max(full), 1)
    rows, columns = (max(round(each * scale), 2) for each in full)
    clear = L.resized(L.blur(L.resized(_mirrored(painted, height), 96), 4), (rows, columns))
    step = float(height[0, 0, 0, 0] - height[0, 0, 1, 0])
    up = (1 - step * (height.shape[2] - 1) * np.linspace(0, 1, rows, dtype=np.float32)).clip(0)[:, None]
    sky, alpha = (
        cv2.resize(each, (columns, rows), interpolation=cv2.INTER_AREA) for each in (matte.sky, matte.alpha)
    )

    random, bearing = np.random.default_rng(look.seed), float(look.light[0, L.BEARING])
    low = float((look.cloud[1:].norm() / LOW_SUN_CHROMA).clamp(max=1))
    own = own_clouds(sky, alpha, random, bearing * low, low)
    busy = float(np.average(own.opacity, weights=alpha + 1e-6))
    made_up = made_up_clouds(up, columns, look.cover * max(1 - 2.5 * busy, 0.25), bearing, random)
    # Lit cloud needs a deeper sky to stand out from.
    result = clear * torch.tensor([1 - 0.2 * low * min(2 * busy, 1), 1, 1]).view(3, 1, 1) ** torch.from_numpy(
        up**0.5
    )
    for clouds, presence in ((made_up, min(1.4 * look.cover, 0.92)), (own, min(2.5 * look.cover, 0.95))):
        opacity = torch.from_numpy(clouds.opacity * (presence * (10 * up).clip(0, 1)))
        result = result.lerp(_shaded(clouds, clear, torch.from_numpy(up), look.cloud, low), opacity)
    return L.resized(lab_to_rgb(result), full) * _fine_lines(matte.sky, own.opacity)


def _shaded(clouds: Clouds, clear: Tensor, up: Tensor, cloud: Tensor, low: float) -> Tensor:
    """Lab. Cloud catches the light low down and near the sun; in its shade it takes the colour of the sky."""
    lit = cloud.view(1, 3, 1, 1).lerp(clear[..., int((up > 0.12).sum()) - 1, None, :], 0.35 * low * (1 - up))
    lightness = torch.maximum(lit[:, :1] + 9 * low - 6 * up, clear[:, :1] + 6 + 0.05 * cloud[0]).clamp(max=99)
    lit = torch.cat([lightness, lit[:, 1:].expand(-1, -1, *clear.shape[2:])], 1)
    # In a high sun the shade of a cloud is pale grey; in a low one it is darker than the sky, and mauve.
    dark = (0.78 * lit[:, :1]).lerp(0.66 * clear[:, :1].lerp(clear[:, :1, :1], 0.4), low)
    shade = torch.cat([dark, 0.3 * clear[:, 1:2] + 0.12 * cloud[1], 0.25 * clear[:, 2:] - 0.07 * dark], 1)
    light = torch.from_numpy(clouds.light)
    # Half-lit cloud is redder than the way from shade to light would make it.
    return (
        shade.lerp(lit, light)
        + light * (1 - light) * torch.tensor([0, 0.6, 0]).view(3, 1, 1) * cloud[1].relu()
    )


def _fine_lines(sky: np.ndarray, cloud: np.ndarray) -> Tensor:
    """A gain for what is thin and darker than the sky: whatever the matte missed stays in the picture."""
    grey = cv2.cvtColor(sky, cv2.COLOR_RGB2GRAY) + 0.02
    darker = 1 - grey / cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((5, 5)))
    darker *= (
        1 - cv2.resize(cv2.dilate(cloud, np.ones((7, 7))), grey.shape[::-1]).clip(0, 0.5) * 2
    )  # or it is a gap
    return torch.from_numpy(1 - darker * (darker / 0.06).clip(0, 1))


def _mirrored(painted: Tensor, height: Tensor) -> Tensor:
    """Below the horizon, the sky as water shows it: the nearer, the higher and darker."""
    rows = height[0, 0, :, 0]
    depth = (0.1 - rows).relu()
    seen = torch.where(depth > 0, (0.1 + 2.2 * depth).clamp(max=0.6), rows)
    shares = (-((seen[:, None] - rows) / 0.08).square()).softmax(1)
    mirrored = shares @ painted
    return torch.cat([mirrored[:, :1] * (1 - 0.3 * depth.clamp(max=0.3))[:, None], mirrored[:, 1:]], 1)
