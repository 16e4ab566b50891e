"""The sky's mask as people see and correct it: a grey picture, white where the sky is replaced."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from veduta.errors import VedutaError
from veduta.pictures import Picture, PictureError, checksum, read_picture
from veduta.pictures.signing import new_picture
from veduta.promotion.request import Stroke
from veduta.store.database import Store
from veduta.store.sky_masks import save_sky_mask, saved_sky_mask

SAME_SHAPE = 0.02
# A mask is black or white but for its edges; a photograph is mostly in between.
MOST_GREY = 0.4
SAME_COLOUR = 20, 70  # levels, over which a selective stroke fades out; the studio's preview has them too


def read_mask(path: Path, size: tuple[int, int]) -> Image.Image:
    """For an anchor of this size. It may be smaller or larger, but has the same shape."""
    picture = _read(path)
    mask = picture.image.convert("L")
    if abs(np.log(mask.width * size[1] / (mask.height * size[0]))) > SAME_SHAPE + 1 / min(mask.size):
        raise VedutaError(
            f"The mask {path} is {mask.width} × {mask.height} and the photo {size[0]} × {size[1]}. "
            "They must have the same shape, with the photo upright as a viewer shows it."
        )
    if _is_transparent(path):
        raise VedutaError(
            f"The mask {path} has transparent parts. Fill them: white for the sky, black for the rest."
        )
    if not picture.monochrome or sum(mask.histogram()[32:224]) > MOST_GREY * mask.width * mask.height:
        raise VedutaError(
            f"{path} is not a mask. One has no colour: it is white for the sky and black for the rest."
        )
    # JPEG and brushes leave levels beside black and white, which would let the old sky through everywhere.
    return mask.point([0] * 6 + list(range(6, 250)) + [255] * 6)


def _is_transparent(path: Path) -> bool:
    """The reader lays such a file on white, which would turn all that was not painted into sky."""
    try:
        with Image.open(path) as file:
            return file.has_transparency_data and np.asarray(file.convert("RGBA").getchannel("A")).min() < 128
    except OSError:  # a format that only our own reader knows
        return False


@dataclass(frozen=True)
class SkyMask:
    picture: Path
    corrected: bool  # False for the network's own
    share: float  # of the picture that is sky
    output: Path | None  # the PNG, if a folder was given


def show_mask(store: Store, anchor: Path, out: Path | None) -> SkyMask:
    image, saved = _read(anchor).image, corrected_mask(store, anchor)
    mask = _mask_of(image, saved)
    output = write_mask(mask, out, anchor.stem) if out else None
    return SkyMask(
        anchor.resolve(), saved is not None, round(float(np.asarray(mask).mean()) / 255, 3), output
    )


def current_mask(store: Store, anchor: Path) -> Image.Image:
    """The one that `generate` would use, at the anchor's size; black where it would replace nothing."""
    return _mask_of(_read(anchor).image, corrected_mask(store, anchor))


def _mask_of(image: Image.Image, corrected: Image.Image | None) -> Image.Image:
    if corrected:
        return corrected.resize(image.size, Image.Resampling.BILINEAR)
    from veduta.promotion.relight.scene import Scene  # brings in torch

    return Scene(image).sky or Image.new("L", image.size)


def correct_mask(store: Store, anchor: Path, given: Path | None, strokes: Sequence[Stroke]) -> None:
    """The mask that is `given`, or else the present one, with the strokes on it."""
    store.open()
    image = _read(anchor).image
    mask = read_mask(given, image.size) if given else _mask_of(image, corrected_mask(store, anchor))
    if strokes:
        mask = _painted(mask.resize(image.size, Image.Resampling.BILINEAR), np.asarray(image), strokes)
    remember_mask(store, anchor, mask)


def _painted(mask: Image.Image, picture: np.ndarray, strokes: Sequence[Stroke]) -> Image.Image:
    pixels = np.array(mask)
    for stroke in filter(lambda each: each.points, strokes):
        points = np.rint(np.array(stroke.points[:1] + stroke.points) * mask.width).astype(np.int32)
        width = min(max(round(2 * stroke.radius * mask.width), 1), 30_000)
        cover = cv2.polylines(np.zeros_like(pixels), [points], False, 255, width, cv2.LINE_AA)
        under = np.nonzero(cover)
        share = cover[under] / 255
        if stroke.selective:
            x, y = points[0].clip(0, np.subtract(mask.size, 1))
            apart = np.abs(picture[under].astype(int) - picture[y, x]).max(1, initial=0)
            share *= np.interp(apart, SAME_COLOUR, (1, 0))
        pixels[under] = np.rint(pixels[under] * (1 - share) + 255 * stroke.sky * share)
    return Image.fromarray(pixels)


def _read(path: Path) -> Picture:
    try:
        return read_picture(path)
    except PictureError as error:
        raise VedutaError(f"{path} cannot be read: {error}") from error


def corrected_mask(store: Store, anchor: Path) -> Image.Image | None:
    png = saved_sky_mask(store, checksum(anchor)) if store.exists else None
    return Image.open(BytesIO(png)).convert("L") if png else None


def remember_mask(store: Store, anchor: Path, mask: Image.Image | None) -> None:
    """None goes back to the network's own."""
    save_sky_mask(store, checksum(anchor), as_png(mask) if mask else None, anchor.name)


def write_mask(mask: Image.Image, folder: Path, stem: str) -> Path:
    """As FOLDER/STEM-sky.png, or under the next name that is free."""
    return new_picture(
        folder, f"{stem}-sky", ".png", lambda draft: draft.write_bytes(as_png(mask)), None
    ).resolve()


def as_png(mask: Image.Image) -> bytes:
    file = BytesIO()
    mask.save(file, "PNG", compress_level=3)
    return file.getvalue()
