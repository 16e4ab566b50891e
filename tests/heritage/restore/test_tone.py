import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from skimage import color, data

from veduta.heritage.restore.tone import plan_grade
from veduta.vision import prints
from veduta.vision.prints import is_print

GREY = np.repeat(data.camera()[::2, ::2, None], 3, -1) / np.float32(255)
COLOUR = data.astronaut()[::2, ::2] / np.float32(255)
SEPIA = GREY ** np.float32([0.85, 1, 1.3])
SKY = np.s_[15:35, 190:210]


def graded(pixels):
    shown = Image.fromarray(np.rint(255 * pixels).astype(np.uint8))
    return plan_grade(pixels, False, is_print(shown)).apply(pixels)


def stained(pixels):
    spot = np.exp(-((np.hypot(*(np.mgrid[:256, :256] - [[[25]], [[200]]])) / 25) ** 4))
    return (pixels * (1 - spot[..., None] * [0.03, 0.1, 0.28])).astype(np.float32)


@pytest.mark.parametrize("clean", [GREY, COLOUR, SEPIA, GREY * 0.3, COLOUR**3, np.full_like(GREY, 0.8)])
def test_a_sound_picture_keeps_its_tones(clean):
    assert np.abs(graded(clean) - clean).max() < 1 / 255


@pytest.mark.parametrize("original", [GREY, COLOUR, SEPIA])
def test_a_faded_print_gets_its_range_back(original):
    faded = 0.3 + 0.5 * original

    assert np.abs(graded(faded) - original).mean() < np.abs(faded - original).mean() / 3


def test_a_stain_goes_and_the_tone_stays():
    before, after = color.rgb2lab(stained(SEPIA)), color.rgb2lab(graded(stained(SEPIA)))
    beside = np.s_[15:35, 30:50]

    def contrast(lab):
        error = lab - color.rgb2lab(SEPIA)
        return np.abs(error[SKY].mean((0, 1)) - error[beside].mean((0, 1)))

    assert contrast(before)[0] > 6 and contrast(before)[2] > 12
    assert contrast(after).max() < 3.5
    assert after[..., 2].mean() > color.rgb2lab(SEPIA)[..., 2].mean() / 2


def test_a_blue_stamp_on_a_stained_print_stays_blue():
    stamped = stained(SEPIA)
    stamped[40:48, 20:28] = [0.2, 0.25, 0.7]

    red, _, blue = graded(stamped)[44, 24]
    assert blue - red > 0.35


def test_a_dull_colour_photo_is_not_taken_for_a_stained_print(monkeypatch):
    dull = 0.85 * COLOUR.mean(-1, keepdims=True) + 0.15 * COLOUR

    monkeypatch.setattr(prints, "monochrome_score", lambda _: -0.01)
    assert np.array_equal(graded(dull), dull)
    monkeypatch.setattr(prints, "monochrome_score", lambda _: 0.03)
    assert not np.array_equal(graded(dull), dull)


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9), st.just(3))),
    st.booleans(),
    st.booleans(),
)
def test_any_picture_stays_in_range_and_its_tones_in_order(samples, neutral, as_print):
    pixels = samples / np.float32(255)
    grade = plan_grade(pixels, neutral, as_print)

    result = grade.apply(pixels)

    assert result.dtype == np.float32 and result.min() > -1e-5 and result.max() < 1 + 1e-5
    assert grade.curves is None or np.diff(grade.curves, axis=0).min() >= 0
    assert not neutral or np.ptp(result, axis=-1).max() < 1e-6
