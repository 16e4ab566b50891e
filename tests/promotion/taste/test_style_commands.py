import shutil
import subprocess
import sys

import numpy as np
from PIL import Image


def palette(summary):
    return np.array([list(bytes.fromhex(colour[1:])) for colour in summary["palette"]], float)


def warmth(summary):
    return (palette(summary) @ (1, 0, -1)).mean()


def test_a_style_is_added_listed_replaced_and_removed(veduta, photos):
    assert veduta("style", "add", "Été", photos / "f.jpg").code == 0
    (listed,) = veduta("style", "list", "--json").json
    assert (listed["name"], listed["photos"]) == ("Été", 1)
    assert np.ptp(palette(listed), axis=1).max() == 0  # its one photo is grey
    assert listed["palette"][0] in veduta("style", "list").out

    replaced = veduta("style", "add", "e\u0301te\u0301", "--text", "warm", "--json")
    assert "replaces" in replaced.err and warmth(replaced.json) > warmth(listed) + 15
    assert veduta("style", "remove", "ÉTÉ").code == 0
    assert veduta("style", "list", "--json").json == []


def test_an_unknown_style_lists_the_known_ones_and_makes_no_library(veduta, tmp_path):
    assert "style add" in veduta("style", "remove", "summer").err
    assert not (tmp_path / "library").exists()
    veduta("style", "add", "moody", "--text", "dark")
    run = veduta("style", "remove", "summer")
    assert run.code == 2 and "Known styles: moody" in run.err


def test_a_broken_photo_is_named_and_the_rest_are_used(veduta, photos, tmp_path):
    shutil.copy(photos / "a.jpg", tmp_path)
    (tmp_path / "broken.jpg").write_text("not a picture")
    run = veduta("style", "add", "mine", tmp_path, "--json")
    assert (run.code, run.json["photos"]) == (1, 1) and "broken.jpg" in run.err

    lost = veduta("style", "add", "mine", tmp_path / "broken.jpg", "--text", "warm")
    assert lost.code == 2 and "broken.jpg" in lost.err
    assert veduta("style", "list", "--json").json[0]["palette"] == run.json["palette"]


def test_nothing_to_learn_from_is_refused_and_unknown_words_are_named(veduta):
    for arguments in (["empty"], [" ", "--text", "warm"], ["long", "--text", "warm " * 200]):
        assert veduta("style", "add", *arguments).code == 2
    assert "'bicycle'" in veduta("style", "add", "odd", "--text", "warm, bicycle").err


def test_likes_and_dislikes_move_the_style_and_the_latest_vote_counts(veduta, photos, tmp_path):
    warm = tmp_path / "warm.jpg"
    Image.fromarray((np.asarray(Image.open(photos / "a.jpg")) * (1, 0.88, 0.65)).astype(np.uint8)).save(warm)
    before = veduta("style", "add", "mine", "--text", "soft", "--json").json
    liked, again, disliked = (
        veduta("style", vote, "mine", warm, "--json").json for vote in ("like", "like", "dislike")
    )
    assert warmth(disliked) + 4 < warmth(before) < warmth(liked) - 4
    assert again == liked
    assert (disliked["likes"], disliked["dislikes"]) == (0, 1)
    assert veduta("style", "add", "mine", "--text", "soft", "--json").json == disliked


def test_listing_styles_imports_no_torch(veduta):
    veduta("style", "add", "mine", "--text", "warm")
    code = "import sys, veduta; assert veduta.Library().styles(); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
