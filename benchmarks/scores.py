"""Whether the scores see harm: whole results, and the same with a twelfth of the buildings painted out.

python -m benchmarks.scores DATA

The streets of `facades` come with labelled buildings and skies. Each is relit in one of six lights.
"""

import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from sklearn.metrics import roc_auc_score

from benchmarks.harness import arguments
from benchmarks.sky_matte import streets
from veduta import Library

LIGHTS = ("sunset", "night", "golden hour", "fog", "dusk", "sunny")


def painted_out(picture, building, sky):
    """The highest twelfth of the building takes the colours of the sky round it."""
    top = building & (np.cumsum(building.sum(1)) <= building.sum() / 12)[:, None]
    source = cv2.erode(np.float32(sky), np.ones((7, 7)))[..., None] + 1e-9 * sky[..., None]
    pixels = np.float32(picture)
    spread = sum(
        weight * cv2.GaussianBlur(np.dstack([pixels * source, source]).astype(np.float32), (0, 0), deviation)
        for weight, deviation in ((1, 8), (1e-2, 30), (1e-5, 120))
    )
    cover = cv2.GaussianBlur(cv2.dilate(np.float32(top), None), (0, 0), 1)[..., None]
    return Image.fromarray(np.uint8(pixels + cover * (spread[..., :3] / (spread[..., 3:] + 1e-20) - pixels)))


def main():
    parser = arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth street")
    options, found = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        for index, (photo, building, sky) in enumerate(list(streets(options.data))[:: options.every]):
            (made,) = library.generate(
                pictures=photo, prompt=LIGHTS[index % len(LIGHTS)], out=scratch
            ).results
            painted_out(Image.open(made.output).convert("RGB"), building, sky).save(
                harmed := Path(scratch, "x.jpg"), quality=93
            )
            found.append([each.scores for each in library.score([made.output, harmed], anchor=photo).results])
    for name in ("geography", "realism"):
        whole, harmed = np.array([[getattr(each, name) for each in pair] for pair in found]).T
        auc = roc_auc_score([1] * len(whole) + [0] * len(harmed), [*whole, *harmed])
        medians = (
            f"median {np.median(whole):.2f} whole (lowest {whole.min():.2f}), {np.median(harmed):.2f} harmed"
        )
        print(f"{name}, {len(whole)} streets: AUC {auc:.3f}; {medians}")


if __name__ == "__main__":
    main()
