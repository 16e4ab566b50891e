import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import sobel

from veduta.promotion.taste.apply import apply_style
from veduta.promotion.taste.sliders import grade_of
from veduta.promotion.taste.style import Descriptors, Style, Texture


def style(texture=None, **sliders):
    return Style("test", grade_of(sliders), texture or Texture(), Descriptors())


def floats(image):
    return np.asarray(image, float)


def edges(image):
    grey = floats(image.convert("L"))
    return np.hypot(sobel(grey, 0), sobel(grey, 1)).ravel()


@pytest.fixture
def pagoda(photos):
    return Image.open(photos / "a.jpg").convert("RGB")


def test_strength_scales_the_change(pagoda):
    change = {by: floats(apply_style(pagoda, style(warmth=1), by)) - floats(pagoda) for by in (0, 0.5, 1, 2)}
    warmth = {by: each[..., 0].mean() - each[..., 2].mean() for by, each in change.items()}
    assert not change[0].any()
    assert warmth[1] > 10
    assert [warmth[0.5], warmth[2]] == pytest.approx([warmth[1] / 2, warmth[1] * 2], rel=0.1)


def test_monochrome_is_exactly_grey_at_any_strength_from_one(pagoda):
    for strength in (1, 1.7):
        assert np.ptp(floats(apply_style(pagoda, style(monochrome=1), strength)), axis=2).max() == 0


def test_a_grey_scan_takes_the_tones_and_not_the_tint(photos):
    scan = Image.open(photos / "f.jpg").convert("RGB")
    styled = floats(apply_style(scan, style(warmth=1, exposure=1), monochrome=True))
    assert np.ptp(styled, axis=2).max() == 0
    assert styled.mean() > floats(scan).mean() + 8


@pytest.mark.parametrize("name", "abcde")
def test_the_harshest_style_keeps_the_edges_even_of_a_soft_picture(photos, name):
    soft = Image.open(photos / f"{name}.jpg").convert("RGB").reduce(2).resize((900, 600), Image.BICUBIC)
    styled = apply_style(soft, style(Texture(0.08, -1, 0.8), contrast=5, exposure=-5), strength=2)
    assert np.corrcoef(edges(soft), edges(styled))[0, 1] >= 0.9
    assert floats(styled).mean() < floats(soft).mean() - 3


def test_the_seed_draws_the_grain(pagoda):
    grainy = style(Texture(grain=0.015))
    first, again, other = (floats(apply_style(pagoda, grainy, seed=seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert (first - other).std() > 2


def test_a_vignette_darkens_corners_without_rings_or_seams():
    sky = Image.new("RGB", (1500, 700), (200, 200, 200))
    styled = floats(apply_style(sky, style(Texture(vignette=0.3, sharpness=0.3))))[..., 0]
    assert [styled[340:360, 740:760].mean(), styled[:3, :3].mean()] == pytest.approx([200, 140], abs=1.5)
    assert np.abs(np.diff(styled[:, 700:800].mean(1))).max() < 0.45


@pytest.mark.parametrize("size", [(1, 1), (1, 300), (300, 2)])
def test_a_sliver_of_a_picture_works(pagoda, size):
    assert apply_style(pagoda.resize(size), style(Texture(0.01, 0.3, 0.3), warmth=1)).size == size
