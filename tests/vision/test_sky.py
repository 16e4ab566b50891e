"""The matte, with the shipped networks, on a real photo with things of known outline drawn into it."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from veduta.vision.regions import region
from veduta.vision.sky.edges import tiles_over
from veduta.vision.sky.layers import unmix
from veduta.vision.sky.matte import Matte, enlarged_alpha, find_alpha
from veduta.vision.sky.segmentation import segment_image


@pytest.fixture
def view(photos):
    """A pagoda on the left, a lake on the right, and a nearly white sky above row 190."""
    return np.array(Image.open(photos / "a.jpg"))


def alpha_of(picture):
    return find_alpha(picture, segment_image(Image.fromarray(picture)))


def test_the_regions_of_a_real_view(view):
    regions = segment_image(Image.fromarray(view), (20, 32)).regions

    for name, place in {"sky": (2, 25), "building": (11, 9), "plant": (18, 26)}.items():
        assert region(regions, name)[0, 0][place] > 0.5, name


def test_a_wall_in_nearly_the_skys_colour_stays(view):
    view[40:300, 380:600] = 222, 226, 232
    view[40:300:20, 380:600] = view[40:300, 380:600:22] = (205, 208, 214)

    alpha = alpha_of(view)

    assert alpha[46:84, 386:594].mean() < 0.02 and alpha[90:290, 386:432].mean() < 0.02
    assert alpha[:30, 380:].mean() > 0.98


def test_a_wire_that_the_reduction_loses_is_found_at_full_size(view):
    large = cv2.resize(view, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    large[200:202, 1100:] = large[100:500, 1500:1502] = 60
    small = cv2.resize(large, view.shape[1::-1], interpolation=cv2.INTER_AREA)

    alpha = enlarged_alpha(large, Matte.of(np.float32(small) / 255, alpha_of(small))) / 255

    assert alpha[200:202, 1200:1480].mean() < 0.35 and alpha[110:190, 1500:1502].mean() < 0.35
    assert alpha[206:230, 1200:1480].mean() > 0.97


def test_a_picture_with_no_sky_has_no_matte(photos):
    assert alpha_of(np.array(Image.open(photos / "d.jpg"))) is None


def test_an_edge_is_unmixed_into_the_grounds_own_colour():
    picture, alpha = np.full((40, 40, 3), 0.95, np.float32), np.ones((40, 40), np.float32)
    picture[20:], picture[19], alpha[20:], alpha[19] = 0.25, 0.6, 0, 0.5

    matte = Matte.of(picture, alpha)

    assert matte.ground[19] == pytest.approx(np.full((40, 3), 0.25), abs=0.01)
    assert matte.sky[30] == pytest.approx(np.full((40, 3), 0.95), abs=0.01)


@given(*[st.floats(0, 1, width=32)] * 3)
def test_unmixing_inverts_the_matting_equation(sky, ground, alpha):
    sky, ground = (np.full((1, 1, 3), each, np.float32) for each in (sky, ground))

    found = unmix(alpha * sky + (1 - alpha) * ground, np.full((1, 1), alpha, np.float32), sky, ground)

    assert found == pytest.approx(ground, abs=0.011)


@given(st.integers(1, 200), st.integers(1, 200), st.integers(1, 4))
def test_tiles_cover_a_picture_of_any_size_exactly(height, width, reduction):
    picture = np.random.default_rng(0).integers(256, size=(height, width, 3), dtype=np.uint8)
    copy = np.zeros_like(picture)

    for tiles in tiles_over(picture, np.ones((-(-height // reduction), -(-width // reduction)), bool)):
        tiles.paste(tiles.crop(picture), copy)

    assert np.array_equal(copy, picture)
