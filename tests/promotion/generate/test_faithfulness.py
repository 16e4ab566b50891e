"""The check on every result, `score`, and the mask that people see and correct."""

from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw

from veduta import Edit, Stroke, VedutaError
from veduta.promotion.generate import painter
from veduta.promotion.generate.painter import Painter, Painting
from veduta.promotion.relight import scene
from veduta.promotion.taste.apply import gradient_correlation

OPEN_SKY = np.s_[10:100, 400:600]


def grey(path):
    return np.asarray(Image.open(path).convert("L"), float)


def without_roofs(image):
    harmed = image.copy()
    ImageDraw.Draw(harmed).rectangle((60, 20, 340, 220), image.getpixel((400, 100)))
    return harmed


@pytest.fixture
def mask(tmp_path):
    """Half the photo's size, and sky only in its upper right."""
    image = Image.new("L", (320, 213))
    image.paste(255, (190, 0, 320, 60))
    image.save(tmp_path / "mask.png")
    return tmp_path / "mask.png"


def test_explain_writes_the_mask_and_score_agrees_with_generate(veduta, photos, tmp_path):
    anchor = photos / "a.jpg"
    (made,) = veduta(
        "generate", "--from", anchor, "--prompt", "sunset", "--explain", "--out", tmp_path, "--json"
    ).json
    without_roofs(Image.open(made["output"])).save(harmed := tmp_path / "harmed.png")
    (broken := tmp_path / "broken.jpg").write_bytes(b"no picture")

    run = veduta("score", made["output"], harmed, broken, "--from", anchor, "--json")

    assert (Image.open(made["sky"]).mode, Image.open(made["sky"]).size) == ("L", (640, 427))
    assert grey(made["sky"])[OPEN_SKY].min() > 240 and grey(made["sky"])[140:340, 150:250].max() < 10
    scores = {each["path"]: each["scores"] for each in run.json}
    assert scores[made["output"]]["geography"] == pytest.approx(made["scores"]["geography"], abs=0.02)
    assert scores[str(harmed)]["geography"] < 0.7 < 0.9 < made["scores"]["geography"]
    assert run.code == 1 and "broken.jpg" in run.err
    assert not (tmp_path / "library").exists()


def test_no_mask_is_written_unasked_or_where_no_sky_was_replaced(library, photos, tmp_path):
    (unasked,) = library.generate(pictures=photos / "a.jpg", prompt="sunset", out=tmp_path / "out").results
    (cat,) = library.generate(
        pictures=photos / "c.jpg", prompt="sunset", explain=True, out=tmp_path / "out"
    ).results

    assert (unasked.sky, cat.sky, list((tmp_path / "out").glob("*.png"))) == (None, None, [])


def test_a_corrected_mask_is_followed_remembered_and_can_be_reset(veduta, library, photos, mask, tmp_path):
    def sky_of(*options):
        run = veduta(
            "generate",
            "--from",
            photos / "a.jpg",
            "--prompt",
            "sunset",
            "--explain",
            "--out",
            tmp_path,
            "--json",
            *options,
        )
        return grey(run.json[0]["sky"])

    given, again = sky_of("--sky", mask), sky_of()
    reset = veduta("sky", photos / "a.jpg", "--reset", "--out", tmp_path, "--json").json

    assert given[OPEN_SKY].min() == 255 and given[:, :370].max() == given[130:].max() == 0
    assert np.array_equal(given, again)
    assert not reset["corrected"] and grey(reset["output"])[5:15, 300:360].min() > 240


def test_strokes_change_only_what_they_touch(library, photos, mask, tmp_path):
    strokes = [Stroke(False, 0.02, [(0.7, 0.05), (0.9, 0.05)]), Stroke(True, 0.05, [(0.1, 0.5)])]

    library.correct_sky(photos / "a.jpg", mask, strokes=strokes)

    found = grey(library.sky(photos / "a.jpg", out=tmp_path).output)
    assert (found[32, 500], found[70, 500], found[320, 64], found[320, 120]) == (0, 255, 255, 0)


def test_a_selective_stroke_passes_over_what_has_another_colour(library, mask, tmp_path):
    across_the_top = Stroke(True, 0.03, [(0.05, 0.17), (0.55, 0.17)], selective=True)

    library.correct_sky("a.jpg", mask, strokes=[across_the_top])

    found = grey(library.sky("a.jpg", out=tmp_path).output)
    assert found[100:118, 340:350].min() > 200 and found[100:118, 170:230].mean() < 15


def test_a_mask_over_the_roofs_is_followed_with_a_warning(library, photos, tmp_path):
    mask = Image.new("L", (640, 427))
    mask.paste(255, (0, 0, 640, 190))
    mask.save(tmp_path / "wrong.png")

    (made,) = library.generate(
        pictures=photos / "a.jpg", prompt="sunset", sky=tmp_path / "wrong.png", out=tmp_path
    ).results

    assert made.scores.geography < 0.7 and "corrected mask" in made.notes[0]


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (Image.new("L", (427, 640)), "same shape"),
        (Image.new("RGBA", (640, 427)), "transparent"),
        (Image.new("RGB", (640, 427), "teal"), "not a mask"),
        (Image.linear_gradient("L").resize((640, 427)), "not a mask"),
    ],
)
def test_what_is_no_mask_is_refused_and_not_remembered(wrong, cause, library, photos, tmp_path):
    wrong.save(tmp_path / "wrong.png")

    with pytest.raises(VedutaError, match=cause):
        library.generate(
            pictures=photos / "a.jpg", prompt="sunset", sky=tmp_path / "wrong.png", out=tmp_path / "out"
        )

    assert not (tmp_path / "out").exists()
    assert not library.sky(photos / "a.jpg").corrected


def test_one_mask_is_not_laid_over_several_photos(library, photos, mask, tmp_path):
    with pytest.raises(VedutaError, match="one photo"):
        library.generate(pictures=photos, sky=mask, out=tmp_path)


def test_a_matte_that_takes_the_roofs_is_noticed_and_drawn_back(library, photos, tmp_path, monkeypatch):
    real = scene.segment_image

    def greedy(*given):
        monkeypatch.setattr(scene, "segment_image", real)  # only the first reading errs
        found = real(*given)
        found.sky[..., : found.sky.shape[2] // 2, :] = 1
        return found

    monkeypatch.setattr(scene, "segment_image", greedy)

    (made,) = library.generate(pictures=photos / "a.jpg", prompt="night", out=tmp_path).results

    assert "less of the sky was replaced" in made.notes[0]
    assert (
        gradient_correlation(grey(photos / "a.jpg")[140:200, 150:260], grey(made.output)[140:200, 150:260])
        > 0.8
    )


@pytest.fixture
def harming_the_pagoda(monkeypatch):
    def paint(self, anchor, *_):
        is_pagoda = anchor.image.size == (640, 427)
        return Painting(without_roofs(anchor.image) if is_pagoda else anchor.image, None, [])

    monkeypatch.setattr(Painter, "paint", paint)


@pytest.mark.usefixtures("harming_the_pagoda")
def test_a_picture_that_cannot_be_mended_is_not_written(veduta, photos, tmp_path):
    run = veduta("generate", "--from", photos / "a.jpg", "--out", tmp_path / "out")

    assert run.code == 2 and "Part of the place was lost" in run.err
    assert not (tmp_path / "out").exists()


@pytest.mark.usefixtures("harming_the_pagoda")
def test_an_entity_takes_its_next_photo(library, photos, tmp_path):
    library.edit([photos / "a.jpg", photos / "f.jpg"], Edit(link=["Summer Palace"]))

    (made,) = library.generate("Summer Palace", out=tmp_path).results

    assert made.anchor.name == "f.jpg" and "a.jpg" in made.notes[0]


def test_a_private_anchor_is_named_and_what_is_made_from_it_is_private(veduta, library, photos, tmp_path):
    library.edit([photos / "c.jpg"], Edit(private=True))

    run = veduta(
        "generate", "--from", photos / "c.jpg", "--prompt", "warm", "--out", tmp_path / "out", "--json"
    )
    library.add(moved := Path(run.json[0]["output"]).rename(tmp_path / "moved.jpg"))

    assert "c.jpg is private" in run.err
    assert library.photo(moved).private


def test_a_private_entitys_name_stays_out_of_the_files_words(library, photos, tmp_path):
    library.edit([photos / "c.jpg"], Edit(title="The cat of Hollowmere House", creator="Lake Studio"))
    library.edit([photos / "d.jpg"], Edit(link=["Hollowmere House"]))
    library.set_entity_private("Hollowmere House", True)

    (made,) = library.generate(pictures=photos / "c.jpg", prompt="warm", out=tmp_path).results

    assert b"Hollowmere" not in made.output.read_bytes() and b"Lake Studio" in made.output.read_bytes()


def test_reserved_rights_keep_a_photo_from_use_unless_they_are_ones_own(veduta, library, photos, tmp_path):
    library.edit([photos / "c.jpg"], Edit(link=["Cat"], rights="© Lake Studio"))

    assert "--own" in veduta("generate", "Cat", "--out", tmp_path).err
    assert veduta("generate", "Cat", "--own", "Lake Studio", "--out", tmp_path).code == 0


@pytest.mark.parametrize("prompt", ["sunset", "warm"])
def test_a_result_that_is_not_a_number_is_an_error(prompt, veduta, photos, tmp_path, monkeypatch):
    monkeypatch.setattr(painter, "sample_ddim", lambda _, noise, *__: noise * torch.nan)

    run = veduta("generate", "--from", photos / "a.jpg", "--prompt", prompt, "--out", tmp_path / "out")

    assert run.code == 2 and "not a number" in run.err
    assert not (tmp_path / "out").exists()
