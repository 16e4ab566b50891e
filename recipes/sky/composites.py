"""Pictures whose sky is known exactly: real and made-up grounds, laid over real and made-up skies."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from recipes.sky.buildings import draw_building
from recipes.sky.cutouts import UNSURE, Cutout, to_bytes
from recipes.sky.drawing import Size, Stencil, arc, noise, over
from recipes.sky.thin_things import draw_thin_thing
from veduta.vision.regions import REGIONS

BUILDING, PLANT, FLOOR, WATER, FAR = (
    REGIONS.index(each) for each in ("building", "plant", "floor", "water", "far")
)


@dataclass
class Canvas:
    rgb: np.ndarray
    alpha: np.ndarray
    classes: np.ndarray

    def lay(self, colour: np.ndarray, cover: np.ndarray, classes: np.ndarray | int) -> None:
        self.rgb, self.alpha = over(self.rgb, colour, cover), self.alpha * (1 - cover)
        self.classes = np.where(cover > 0.5, classes, self.classes).astype(np.uint8)

    def skyline_point(self, random: Generator) -> np.ndarray:
        x = int(random.integers(self.alpha.shape[1]))
        return np.array([x, np.argmax(np.append(self.alpha[:, x], 0) < 0.5)], float)


class Composer:
    def __init__(self, cutouts: list[Cutout], seed: int) -> None:
        self.random, self.cutouts = np.random.default_rng(seed), cutouts
        built = np.array(
            [((each.classes == BUILDING) & (each.alpha < 128))[::8, ::8].mean() for each in cutouts]
        )
        sky = np.array([each.alpha[::8, ::8].mean() / 255 for each in cutouts])
        self.skylines = (0.15 + np.minimum(built, 0.3) * 3) * np.where(sky > 0.03, 1, 0.2)
        self.skylines /= self.skylines.sum()
        self.walls = [each.photo for each, share in zip(cutouts, built, strict=True) if share > 0.7]
        rows = [int(np.argmax(each.alpha.min(1) < 128)) for each in cutouts]
        self.skies = [each.photo[:top] for each, top in zip(cutouts, rows, strict=True) if top > 70]

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def view(self, size: Size) -> Canvas:
        """A whole view, as the segmentation network sees one."""
        cutout = self._cutout()
        placed = self._place(cutout, size, self.random.uniform(1, 1.25 if self.chance(0.6) else 2.2))
        if self.chance(0.25) or not placed.alpha.any():
            photo = _floats(placed.photo)
            if self.chance(0.4):
                photo = over(
                    photo, self._treated(placed, photo, _floats(placed.sky)), 1 - _floats(placed.alpha)
                )
            return self._photographed(Canvas(photo, _floats(placed.alpha), placed.classes))
        canvas = self._compose(placed, size, 0.5, 0.3, 0.8)
        if self.chance(0.06):
            self._flood(canvas)
        return self._photographed(canvas)

    def close_up(self, size: Size) -> Canvas:
        """A piece of a skyline, at anything from a thumbnail's sharpness to a large photo's softness."""
        while not (
            edge := np.argwhere(
                np.abs(np.diff((cutout := self._cutout()).alpha[::2, ::2].astype(int), axis=0)) > 100
            )
        ).size:
            pass
        scale = np.exp(self.random.uniform(np.log(0.6), np.log(3)))
        centre = 2 * self.random.choice(edge)[::-1] - [0, self.random.uniform(0, 0.3) * size[1] / scale]
        placed = self._warp(
            cutout,
            np.array([[scale, 0, 0], [0, scale, 0], [0, 0, 1]]) @ _shift(np.divide(size, 2 * scale) - centre),
            size,
        )
        if scale < 1.3 and self.chance(0.3):
            return self._photographed(Canvas(_floats(placed.photo), _floats(placed.alpha), placed.classes))
        if scale > 1.3:  # an enlarged outline is made sharp again
            placed.alpha[:] = to_bytes((_floats(placed.alpha) - 0.5) * scale + 0.5)
        return self._photographed(self._compose(placed, size, 0.3, 0.8, self.random.uniform(0.9, 2.5)), 1.5)

    def _compose(self, placed: Cutout, size: Size, buildings: float, thin: float, stroke: float) -> Canvas:
        random, alpha = self.random, _floats(placed.alpha)
        sky = _floats(placed.sky) if self.chance(0.3) else self._sky(size)
        canvas = Canvas(sky, np.ones_like(alpha), np.full_like(placed.classes, BUILDING))
        open_rows = np.flatnonzero(alpha.max(1) > 0.5)
        foot = float(open_rows[-1] + 4 if open_rows.size else size[1] / 2)
        if self.chance(0.25):
            self._distance(canvas, size)
        count, behind = self.chance(buildings) * random.choice([1, 1, 2, 3]), self.chance(0.5)
        if behind:
            self._build(canvas, sky, count, foot, stroke)
        ground = self._treated(placed, _floats(placed.ground), sky)
        if self.chance(0.3):
            alpha = np.maximum(alpha, self._openings(placed))
        # A gap that the matte missed shows the new sky too.
        canvas.lay(over(ground, canvas.rgb, np.float32(placed.classes == UNSURE)), 1 - alpha, placed.classes)
        if not behind:
            self._build(
                canvas,
                sky,
                count,
                random.uniform(min(max(foot, 0.65 * size[1]), size[1]), size[1] + 1),
                stroke,
            )
        for _ in range(self.chance(thin) * random.integers(1, 4)):
            self._thin(canvas, canvas.skyline_point(random), stroke)
        if np.mean(cv2.mean(sky)[:3]) < 0.2:  # at night the ground is dark too, or floodlit
            light = np.exp(random.uniform(-1.8, -0.2) + 0.5 * noise(random, size, 5)).clip(0, 1.1)
            canvas.rgb = over(
                canvas.rgb * light[..., None] * np.float32([1.1, 0.95, 0.8]), canvas.rgb, canvas.alpha
            )
        return canvas

    def _openings(self, placed: Cutout) -> np.ndarray:
        """Archways, slits and colonnades through a real building or tree, with far roofs along their feet."""
        random, size = self.random, placed.alpha.shape[::-1]
        wall = np.uint8(np.isin(placed.classes, (BUILDING, PLANT)) & (placed.alpha < 128))
        room = cv2.distanceTransform(np.pad(wall, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
        from_sky = cv2.distanceTransform(np.uint8(placed.alpha < 128), cv2.DIST_L2, 3)
        places, opening = np.argwhere((room > 0.02 * size[0]) & (from_sky < 0.25 * size[0])), Stencil(size)
        for y, x in random.choice(places, random.integers(1, 4)) if len(places) else ():
            if placed.classes[y, x] == PLANT:
                for place in random.normal((x, y), 0.6 * room[y, x] + 4, (random.integers(5, 40), 2)):
                    opening.polygon(place + random.normal(0, random.uniform(1, 4), (5, 2)))
                continue
            half, tall = room[y, x] * random.uniform(0.2, 0.9), room[y, x] * random.uniform(0.3, 0.9)
            if is_slit := self.chance(0.4):
                half, tall = random.uniform(1.5, 7), 2.5 * tall
            for bay in range(random.integers(1, 5) if is_slit else 1):
                middle = x + bay * (2 * half + random.uniform(2, 6))
                foot = np.c_[middle + np.linspace(-half, half, 12), y + tall * (1 - 0.3 * random.random(12))]
                opening.polygon(np.r_[arc(middle, y - max(tall - half, -0.5 * tall), y - tall, half), foot])
        return opening.cover()

    def _build(self, canvas: Canvas, sky: np.ndarray, count: int, foot: float, stroke: float) -> None:
        for _ in range(count):
            paint, cover, top = draw_building(self.random, sky, foot, self._pick(self.walls))
            canvas.lay(paint, cover, BUILDING)
            if self.chance(0.3):
                self._thin(canvas, top, stroke, "cross")
            if self.chance(0.3):  # a mast close to a wall leaves a strip of sky between them
                beside = np.array([top[0] + self.random.normal(0, 0.2) * sky.shape[1], foot])
                self._thin(canvas, beside, stroke, "lattice")

    def _thin(self, canvas: Canvas, foot: np.ndarray, stroke: float, kind: str | None = None) -> None:
        random, size = self.random, canvas.alpha.shape[::-1]
        cover, name = draw_thin_thing(random, size, foot, stroke, kind)
        colour = random.uniform(0.03, 0.45) * random.uniform(0.7, 1.3, 3)
        if name != "plant" and self.chance(0.35):  # white stone, steel or gilding
            colour = random.uniform(0.5, 1) * (
                1 - random.choice([0.05, 0.5]) * random.random() * np.array([0, 0.35, 1])
            )
        shading = 1 + random.uniform(0, 0.2) * noise(random, size, 60)
        canvas.lay(np.float32(colour) * shading[..., None], cover, REGIONS.index(name))

    def _distance(self, canvas: Canvas, size: Size) -> None:
        """Another photo's skyline, further off and paler."""
        far = self._place(self._cutout(), size, self.random.uniform(1, 1.8))
        cover = 1 - _floats(far.alpha)
        if 0.1 < cover.mean() < 0.9:
            air = cv2.blur(canvas.rgb, (61, 61))
            colour = _floats(far.ground)
            canvas.lay(colour + self.random.uniform(0.1, 0.82) * (air - colour), cover, far.classes)

    def _treated(self, placed: Cutout, ground: np.ndarray, sky: np.ndarray) -> np.ndarray:
        """The ways in which real ground comes to look like sky."""
        random = self.random

        def share(*classes: int) -> np.ndarray:
            return cv2.blur(np.float32(np.isin(placed.classes, classes)), (9, 9))

        if self.chance(0.25):  # plain render in place of carved stone
            ground = over(
                ground,
                _floats(cv2.medianBlur(to_bytes(ground), int(random.choice([5, 11, 21])))),
                cv2.erode(share(BUILDING) * (placed.alpha < 10), None, iterations=2),
            )
        grey = cv2.merge([cv2.cvtColor(ground, cv2.COLOR_RGB2GRAY)] * 3)
        kind = random.choice(
            ["none", "dull", "whitewash", "glass", "snow", "haze"], p=[0.33, 0.17, 0.27, 0.08, 0.05, 0.1]
        )
        if kind == "dull":
            return (grey + random.uniform(0, 0.8) * (ground - grey)).clip(0, 1) ** random.uniform(0.5, 1)
        if kind == "whitewash":  # the walls burn out, and the windows stay dark
            white = (grey + random.uniform(0, 0.5) * (ground - grey)) * random.uniform(1.3, 3)
            return over(ground, np.tanh(1.3 * white) * random.uniform(0.85, 1.08), share(BUILDING, UNSURE))
        if kind == "glass":
            return over(ground, sky * (0.45 + 0.8 * grey), share(BUILDING) * random.uniform(0.5, 0.95))
        if kind == "snow":
            return over(ground, (0.7 + 0.4 * grey) * np.float32([0.96, 0.98, 1]), share(FLOOR, FAR) * 0.95)
        if kind == "haze":
            depth = np.linspace(1, random.uniform(0, 0.7), len(ground), dtype=np.float32)[:, None]
            return over(
                ground,
                cv2.blur(sky, (61, 61)),
                np.ones_like(ground[..., 0]) * depth * random.uniform(0.4, 0.85),
            )
        return ground

    def _flood(self, canvas: Canvas) -> None:
        """Still water, which mirrors the sky and is none."""
        height, width = canvas.alpha.shape
        open_rows = np.flatnonzero(canvas.alpha.max(1) > 0.5)
        shore = max(
            open_rows[-1] + self.random.integers(3, 30) if open_rows.size else height, height // 2 + 1
        )
        if shore < height - 10:
            mirrored = canvas.rgb[shore - 1 :: -1][: height - shore]
            ripples = cv2.resize(self.random.standard_normal((60, 12), np.float32), (width, height - shore))
            gain = self.random.uniform(0.6, 0.95) + self.random.uniform(0, 0.04) * ripples
            canvas.rgb[shore:] = cv2.blur(mirrored, (2, int(self.random.integers(1, 9)))) * gain[..., None]
            canvas.alpha[shore:], canvas.classes[shore:] = 0, WATER

    def _sky(self, size: Size) -> np.ndarray:
        random = self.random
        kind = random.choice(
            ["real", "cumulus", "overcast", "white", "night"], p=[0.42, 0.12, 0.23, 0.17, 0.06]
        )
        if kind in ("real", "night"):
            real = self._pick(self.skies)[:, :: random.choice([1, -1])]
            stretch = min(size[1] / len(real), random.uniform(0.7, 1.8))
            real = cv2.resize(real, (max(size[0], 380), max(round(len(real) * stretch), 1)))[:, : size[0]]
            real = _floats(cv2.copyMakeBorder(real, 0, size[1] - len(real), 0, 0, cv2.BORDER_REFLECT))
            if kind == "night":
                return real * np.float32(random.uniform(0.03, 0.22) * random.uniform(0.6, 1.3, 3))
            return np.float32(cv2.mean(real)[:3]) + (real - np.float32(cv2.mean(real)[:3])) * random.uniform(
                0.8, 1.5
            )
        if kind == "cumulus":  # hard outlines that are not the ground's
            density = sum(noise(random, size, cells) / cells**0.7 for cells in (3, 6, 12, 24, 48, 96))
            cover = (density * random.uniform(1.5, 9) + random.normal(0, 1)).clip(0, 1)
            blue = random.uniform(0.45, 1) * (1 - random.uniform(0.3, 0.85) * np.array([1, 0.6, 0]))
            white = random.uniform(0.75, 1.1) + 0.06 * noise(random, size, 8) + 0.02 * noise(random, size, 30)
            return over(np.full((*cover.shape, 3), blue, np.float32), white[..., None], cover)
        clouds = sum(
            noise(random, size, cells) / cells**0.9 for cells in (3, 6, 12, 24, 48)
        ) * random.uniform(0, 0.2)
        fall = np.linspace(-1, 1, size[1], dtype=np.float32)[:, None] * random.uniform(-0.03, 0.12)
        level = random.uniform(0.55, 1) if kind == "overcast" else random.uniform(1, 1.25)
        blue = random.uniform(0, 0.12)
        return ((level + clouds + fall)[..., None] * np.float32([1 - blue, 1 - blue / 2, 1])).clip(0, 1.1)

    def _photographed(self, canvas: Canvas, softest: float = 0.7) -> Canvas:
        """Exposure, lens, film or sensor, and JPEG. The result is in bytes."""
        random, size = self.random, canvas.alpha.shape[::-1]
        gain = random.uniform(1.1, 1.7) if self.chance(0.2) else random.uniform(0.75, 1.1)
        rgb = cv2.pow(np.maximum(canvas.rgb, 1e-4), random.uniform(0.75, 1.4)) * np.float32(
            gain * random.uniform(0.96, 1.04, 3)
        )
        if self.chance(0.15):  # flare
            rgb += (
                cv2.blur(canvas.alpha, (31, 31))[..., None]
                * np.float32(random.uniform(0, 0.3))
                * (1 - rgb).clip(0)
            )
        rgb, grain = rgb.clip(0, 1), random.uniform(0, 0.012)
        if self.chance(0.1):  # a print: early plates saw only blue, and left every sky white
            grey = cv2.transform(rgb, random.dirichlet([1, 1, 2])[None]) * random.uniform(
                0.7, 0.95
            ) + random.uniform(0, 0.15)
            grey += random.uniform(0, 0.03) * noise(random, size, 6)
            rgb, grain = (
                grey[..., None] * np.float32(1 - random.uniform(0, 0.3) * np.array([0, 0.4, 1])),
                2 * grain,
            )
        softness = random.uniform(0.25, softest)
        rgb, alpha = (cv2.GaussianBlur(each, (0, 0), softness) for each in (rgb, canvas.alpha))
        if self.chance(0.35):  # cameras sharpen, which leaves a bright line in the sky
            rgb = rgb + random.uniform(0.2, 1) * (rgb - cv2.GaussianBlur(rgb, (0, 0), 1 + softness / 2))
        rgb += grain * random.standard_normal(size[::-1], np.float32)[..., None]
        coded = cv2.imencode(
            ".jpg", to_bytes(rgb[..., ::-1]), [cv2.IMWRITE_JPEG_QUALITY, int(random.uniform(70, 98))]
        )[1]
        return Canvas(cv2.imdecode(coded, cv2.IMREAD_COLOR_RGB), to_bytes(alpha), canvas.classes)

    def _cutout(self) -> Cutout:
        return self.cutouts[self.random.choice(len(self.cutouts), p=self.skylines)]

    def _pick(self, among: list[np.ndarray]) -> np.ndarray:
        return among[self.random.integers(len(among))]

    def _place(self, cutout: Cutout, size: Size, zoom: float) -> Cutout:
        random, (height, width) = self.random, cutout.alpha.shape
        scales = np.maximum(size[0] / width, size[1] / height) * zoom * random.uniform(1, 1.15, 2)
        spare = np.array([width, height]) - np.divide(size, scales)
        corner = spare * [random.random(), random.random() ** 2]
        turn = np.r_[cv2.getRotationMatrix2D(np.divide(size, 2), random.normal(0, 2), 1), [[0, 0, 1]]]
        return self._warp(cutout, turn @ np.diag([*scales, 1]) @ _shift(-corner), size)

    def _warp(self, cutout: Cutout, matrix: np.ndarray, size: Size) -> Cutout:
        if self.chance(0.5):
            matrix = np.array([[-1, 0, size[0] - 1], [0, 1, 0], [0, 0, 1]]) @ matrix
        return Cutout(
            *(
                cv2.warpAffine(
                    layer,
                    matrix[:2],
                    size,
                    None,
                    cv2.INTER_NEAREST if name == "classes" else cv2.INTER_LINEAR,
                    cv2.BORDER_REFLECT,
                )
                for name, layer in vars(cutout).items()
            )
        )


def _shift(by: np.ndarray) -> np.ndarray:
    return np.array([[1, 0, by[0]], [0, 1, by[1]], [0, 0, 1]])


def _floats(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32) / 255
