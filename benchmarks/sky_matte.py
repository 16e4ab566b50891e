"""The sky's mask against labelled streets: how much of the buildings it takes, and how much of the sky.

python -m benchmarks.sky_matte DATA
"""

import cv2
import numpy as np
from PIL import Image

from benchmarks.harness import arguments
from veduta.promotion.relight.scene import Scene

SKY, BUILDING, WINDOW = (0, 128, 128), (128, 0, 0), (0, 0, 128)


def streets(data):
    """Each photo, with where its buildings and its sky are."""
    for photo in sorted((data / "facades/photos").glob("*.jpg")):
        labels = np.asarray(Image.open(data / "facades/labels" / f"{photo.stem}.png").convert("RGB"))
        sky, wall, window = ((labels == each).all(2) for each in (SKY, BUILDING, WINDOW))
        yield photo, wall | window, sky


def main():
    erased, overlaps = {}, []
    for photo, building, sky in streets(arguments(__doc__).parse_args().data):
        scene = Scene(Image.open(photo))
        # As in `generate`, a photo taken for a night view keeps its sky.
        replaced = scene.matte and not scene.is_night
        mask = cv2.resize(scene.matte.alpha, sky.shape[::-1]) > 0.5 if replaced else np.zeros_like(sky)
        inside = cv2.erode(np.uint8(building), np.ones((11, 11), np.uint8)) > 0
        erased[photo.stem] = (mask & inside).sum() / max(inside.sum(), 1)
        overlaps.append((mask & sky).sum() / ((mask & building) | sky).sum())
    for share in (0.03, 0.01):
        over = [name for name, each in erased.items() if each > share]
        print(f"over {share:.0%} of buildings erased: {len(over)} of {len(erased)}", *over)
    print(f"sky IoU: {np.mean(overlaps):.3f}")


if __name__ == "__main__":
    main()
