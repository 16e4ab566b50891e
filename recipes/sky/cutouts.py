"""The training photos, each taken apart into its sky and its ground."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from veduta.vision.regions import REGIONS
from veduta.vision.sky.layers import nearby_colours, unmix
from veduta.vision.sky.matte import find_alpha
from veduta.vision.sky.segmentation import segment_image

REVIEW = tomllib.loads(Path(__file__).with_name("review.toml").read_text("utf-8"))
HELD_OUT = 12  # every twelfth photo


@dataclass(frozen=True)
class Cutout:
    """Bytes, at the photo's size."""

    photo: np.ndarray
    sky: np.ndarray
    ground: np.ndarray
    alpha: np.ndarray
    classes: np.ndarray  # the region of the ground, or UNSURE


UNSURE = 255  # ground that may be a gap which the matte missed


def load_cutouts(photos: Path, run: Path) -> tuple[list[Cutout], list[Cutout]]:
    """For training, and held out."""
    sides: tuple[list[Cutout], list[Cutout]] = [], []
    for file in sorted(photos.glob("*.jpg")):
        if (number := int(file.stem)) in REVIEW["doubtful"]:
            continue
        if not (cached := run / "cutouts" / f"{file.stem}.npz").exists():
            alpha, regions = _labels(file, run / "labels" / f"{file.stem}.npz")
            cached.parent.mkdir(parents=True, exist_ok=True)
            cutout = take_apart(
                np.asarray(Image.open(file)), alpha * (number not in REVIEW["skyless"]), regions
            )
            np.savez(cached, **vars(cutout))
        sides[number % HELD_OUT == 0].append(Cutout(**np.load(cached)))
    return sides


def _labels(file: Path, saved: Path) -> tuple[np.ndarray, np.ndarray]:
    """Each generation of weights labels the photos for the next. Labels that are there already are kept."""
    if not saved.exists():
        segmentation = segment_image(image := Image.open(file))
        alpha = find_alpha(np.asarray(image), segmentation)
        alpha = np.zeros(image.size[::-1]) if alpha is None else alpha
        saved.parent.mkdir(parents=True, exist_ok=True)
        np.savez(saved, alpha=to_bytes(alpha), regions=segmentation.regions[0].numpy())
    labels = np.load(saved)
    return labels["alpha"].astype(np.float32) / 255, labels["regions"].astype(np.float32)


def take_apart(photo: np.ndarray, alpha: np.ndarray, regions: np.ndarray) -> Cutout:
    rgb = photo.astype(np.float32) / 255
    sky, nearby = nearby_colours(rgb, alpha)
    ground = unmix(rgb, alpha, sky, nearby)
    # Old sky left on a rim would be taught as ground, so the rim takes the colour further from it.
    rim = cv2.dilate(alpha, None) > 0.1
    stained = rim & (np.linalg.norm(ground - sky, axis=2) < np.linalg.norm(nearby - sky, axis=2))
    ground[stained] = nearby[stained]

    shares = np.stack(
        [cv2.resize(cv2.GaussianBlur(each, (0, 0), 0.7), alpha.shape[::-1]) for each in regions]
    )
    shares[REGIONS.index("building")] += 0.05
    classes = shares[1:].argmax(0).astype(np.uint8) + 1
    if alpha.any():
        open_air = cv2.dilate(shares[0], np.ones((25, 25))) > 0.5
        leafy = (classes == REGIONS.index("plant")) & (cv2.blur(alpha, (121, 121)) > 0.02)
        alike = np.abs(rgb - sky).max(2) < 0.08
        classes[(alpha < 0.5) & alike & (leafy | open_air & (classes != REGIONS.index("far")))] = UNSURE
    return Cutout(photo, to_bytes(sky), to_bytes(ground), to_bytes(alpha), classes)


def to_bytes(values: np.ndarray) -> np.ndarray:
    return (255 * values + 0.5).clip(0, 255).astype(np.uint8)
