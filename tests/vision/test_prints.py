import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps
from skimage import data

from veduta.vision import prints as toning
from veduta.vision.prints import is_print


@pytest.mark.parametrize(
    ("black", "white"),
    [("#201000", "#fff0d8"), ("#06204a", "#e8f0ff"), ("#101a08", "#e6f0d8"), ("#200c28", "#f0e0f4")],
    ids=["sepia", "cyanotype", "green", "lilac"],
)
def test_a_print_of_any_tone_is_a_print(black, white, photos):
    assert is_print(ImageOps.colorize(Image.open(photos / "f.jpg").convert("L"), black, white))


def test_colour_photographs_are_not(photos):
    assert [path.stem for path in sorted(photos.iterdir()) if is_print(Image.open(path).convert("RGB"))] == [
        "f"
    ]


def test_a_wall_of_warm_stone_is_no_print_though_it_has_one_hue(monkeypatch):
    courses = 1.6 - np.rot90(data.brick())[..., None] / 150
    # No two stones are quite the same colour.
    mottle = cv2.resize(
        np.random.default_rng(0).normal(size=(24, 10, 3)), (512, 512), interpolation=cv2.INTER_CUBIC
    )
    wall = Image.fromarray(
        (courses * (225, 185, 120) * (1 + mottle * (0.007, 0.018, 0.045))).clip(0, 255).astype(np.uint8)
    )

    assert not is_print(wall)
    monkeypatch.setattr(toning, "monochrome_score", lambda image: 1)
    assert is_print(wall)  # its colours alone would not have told
