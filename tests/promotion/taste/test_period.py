import numpy as np
import pytest
import torch
from PIL import Image, ImageOps

from veduta import VedutaError
from veduta.promotion.taste.apply import apply_style
from veduta.promotion.taste.learning import estimate_look
from veduta.promotion.taste.period import period_loss, period_photos, period_style
from veduta.promotion.taste.style import Descriptors, Style
from veduta.vision.colour import look_of, rgb_to_lab, to_tensor


@pytest.fixture
def prints(library):
    """The library's thumbnails become faded brown prints of 1923."""
    images = []
    for photo in library.photos():
        images.append(ImageOps.colorize(Image.open(photo.thumbnail).convert("L"), "#4a3826", "#eee0c4"))
        images[-1].save(photo.thumbnail, quality=95)
    with library.store.transaction() as db:
        db.execute("UPDATE photos SET date_text = '', earliest = '1923-01-01', latest = '1923-12-31'")
    return images


def looks(images):
    return look_of(rgb_to_lab(to_tensor(images, 48)))


def test_the_period_loss_counts_most_what_the_period_agrees_on():
    period = torch.tensor([[0.0, -0.95], [0.0, 0.95]])
    # 0.1 off where the spread is 0 + 0.05 gives 4; 1 off where it is 0.95 + 0.05 gives 1.
    assert period_loss(torch.tensor([[0.1, 1.0]]), period) == pytest.approx((4 + 1) / 2)


def test_an_anchor_takes_the_look_of_the_periods_photos(library, prints, photos):
    anchor = Image.open(photos / "e.jpg")
    with torch.no_grad():
        result = apply_style(anchor, period_style(library.store, "1920s", [anchor]))
    red, green, blue = np.asarray(result).mean((0, 1))
    assert red > green > blue  # the dusk was blue
    unfitted = apply_style(anchor, Style("", *estimate_look(prints), Descriptors()))
    losses = [period_loss(looks([each]), looks(prints)) for each in (result, unfitted, anchor)]
    assert losses[0] < 0.95 * losses[1] < 0.1 * losses[2]


def test_too_few_photos_are_reported_with_the_decades_that_have_enough(library, prints):
    with pytest.raises(VedutaError, match=r"too few photos from 1950s.*: 0, and 5.*enough from the 1920s"):
        period_photos(library.store, "1950s")
    with pytest.raises(VedutaError, match="cannot be read as a period"):
        period_photos(library.store, "olden days")


def test_a_date_as_wide_as_a_century_shows_no_decade(library, prints):
    with library.store.transaction() as db:
        db.execute("UPDATE photos SET earliest = '1900-01-01', latest = '1999-12-31' WHERE number < 3")
    with pytest.raises(VedutaError, match=": 4, and 5"):
        period_photos(library.store, "1920s")


def test_generate_takes_the_period_or_says_that_there_are_too_few(veduta, library, prints, photos, tmp_path):
    command = ("generate", "--from", photos / "e.jpg", "--out", tmp_path / "out", "--json", "--period")

    red, green, blue = np.asarray(Image.open(veduta(*command, "1920s").json[0]["output"])).mean((0, 1))
    refused = veduta(*command, "1950s")

    assert red > green > blue
    assert refused.code == 2 and "too few photos" in refused.err
