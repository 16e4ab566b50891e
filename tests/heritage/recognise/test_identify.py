import numpy as np
import pytest
from PIL import Image

from veduta import Edit
from veduta.heritage.model.culture import culture_features
from veduta.heritage.model.vectors import entity_vector
from veduta.heritage.recognise.saliency import saliency_map
from veduta.pretrained.encoders import embed_pictures
from veduta.store.learned import load_part


def names(library, *paths):
    return [each.entity for each in library.identify(paths).results]


@pytest.mark.parametrize("state", ["taught", "learned"])
def test_new_views_are_named_and_strangers_are_unknown(state, request, veduta, views):
    request.getfixturevalue(state)

    run = veduta("identify", views / "asked", "--json")

    assert run.code == 0
    assert [each["entity"] for each in run.json] == ["Pagoda", None, None, "Coffee House", "Launch Pad"]
    for each in run.json:
        confidences = [candidate["confidence"] for candidate in each["candidates"]]
        assert confidences == sorted(confidences, reverse=True) and sum(confidences) <= 1
        assert each["confidence"] == confidences[0]


def test_with_nothing_taught_all_is_unknown_and_the_user_is_told_why(library, veduta, photos):
    run = veduta("identify", photos / "a.jpg")

    assert (run.code, run.out) == (0, f"{photos / 'a.jpg'}: unknown\n")
    assert "No photo in the library has an entity" in run.err


def test_a_broken_file_is_named_and_the_rest_go_on(taught, veduta, views, tmp_path):
    (tmp_path / "torn.jpg").write_bytes(b"not a picture")

    run = veduta("identify", tmp_path / "torn.jpg", views / "asked/a3.jpg")

    assert run.code == 1 and "torn.jpg" in run.err and "a3.jpg: Pagoda" in run.out


def test_an_explanation_shows_the_most_similar_photo_and_overwrites_nothing(learned, veduta, views, tmp_path):
    arguments = ("identify", views / "asked/a3.jpg", "--explain", "--out", tmp_path / "why", "--json")
    first, second = (veduta(*arguments).json[0] for _ in range(2))

    similar, sheet = learned.photo(first["similar"]), Image.open(first["explanation"])
    assert similar.entities == ["Pagoda"] and first["explanation"] != second["explanation"]
    right = sheet.crop((sheet.width - 512 * similar.width // similar.height, 0, *sheet.size))
    shown, known = (np.asarray(each.resize((8, 8)), float) for each in (right, Image.open(similar.thumbnail)))
    assert np.abs(shown - known).mean() < 3


def test_saliency_falls_on_the_subject(learned, photos):
    wall = Image.new("RGB", (400, 400), "grey")
    wall.paste(Image.open(photos / "d.jpg").resize((150, 150)), (225, 25))

    saliency = saliency_map(learned.store, wall)

    assert saliency[1:7, 9:15].mean() > 3 * saliency[8:].mean()


def test_names_follow_merges_corrections_and_removals_without_another_learn(learned, views):
    asked, known = views / "asked/a3.jpg", sorted(views.glob("taught/a*"))

    learned.merge_entities("Pagoda", into="Old Town")
    assert names(learned, asked) == ["Old Town"]
    learned.edit(known, Edit(link=["Summer Palace"], unlink=["Old Town"]))
    assert names(learned, asked) == ["Summer Palace"]
    learned.remove(known)
    assert names(learned, asked) == [None]


def test_a_refusal_holds_for_the_photo_and_for_its_copies(taught, views, tmp_path):
    asked = views / "asked/a3.jpg"
    Image.open(asked).save(tmp_path / "copy.png")

    taught.edit(asked, Edit(unlink=["Pagoda"]))

    assert names(taught, asked, tmp_path / "copy.png", views / "taught/a0.jpg") == [None, None, "Pagoda"]


def test_vectors_stay_in_the_frozen_space_and_carry_what_was_learned(learned, views):
    store, pagoda = learned.store, learned.entity("Pagoda").id
    images = [Image.open(views / "asked" / name) for name in ("a3.jpg", "d3.jpg")]
    model = load_part(store, "recognition")
    trained = entity_vector(store, pagoda), culture_features(images, store.model, model)[0]
    with store.transaction() as db:
        db.execute("DELETE FROM learned")
    frozen = entity_vector(store, pagoda), culture_features(images, store.model, None)[0]

    for after, before in zip(trained, frozen, strict=True):
        assert 0.95 < float(after @ before) < 1 - 1e-6
    own, other = embed_pictures(images) @ trained[0]
    assert own > other + 0.2
