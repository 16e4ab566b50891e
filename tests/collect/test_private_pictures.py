"""Privacy follows the picture, with the real networks."""

import shutil

import pytest
from PIL import Image, ImageEnhance

from veduta import Edit
from veduta.store.privacy import why_private


def retouched(source, target):
    image = Image.open(source)
    trimmed = image.crop((0.04 * image.width, 0.05 * image.height, 0.95 * image.width, 0.97 * image.height))
    ImageEnhance.Contrast(trimmed).enhance(1.2).save(target)
    return target


@pytest.mark.parametrize("steps", ["close add", "add close", "close remove add", "add close remove"])
def test_a_retouched_copy_is_private_in_any_order(library, photos, tmp_path, steps):
    copy = retouched(photos / "a.jpg", tmp_path / "upload.jpg")
    for step in steps.split():
        {
            "close": lambda: library.edit("a.jpg", Edit(private=True)),
            "add": lambda: library.add(copy),
            "remove": lambda: library.remove("a.jpg"),
        }[step]()

    assert {each.path.name for each in library.photos() if each.private} - {"a.jpg"} == {"upload.jpg"}
    assert "a.jpg" in library.photo(copy).private_reason
    for _ in library.history():
        library.undo()
    assert [each.private for each in library.photos()] == [False] * 7


def test_every_size_of_a_private_picture_is_private(library, photos, tmp_path):
    library.edit("a.jpg", Edit(private=True))
    (sizes := tmp_path / "sizes").mkdir()
    for side in (110, 120, 130, 140, 150, 200, 300):
        (small := Image.open(photos / "a.jpg")).thumbnail((side, side))
        small.save(sizes / f"{side}.jpg")

    library.add(sizes)

    private = {each.path.name for each in library.photos() if each.private}
    assert private == {"a.jpg", *(each.name for each in sizes.iterdir())}


@pytest.mark.parametrize("together", [True, False])
def test_the_jpeg_beside_a_tiff_takes_its_row_unless_it_shows_something_else(
    library, photos, tmp_path, together
):
    (box := tmp_path / "box").mkdir()
    for name, source in {"ward.tif": "c", "ward.jpg": "c", "quay.tif": "d", "quay.jpg": "e"}.items():
        Image.open(photos / f"{source}.jpg").transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(box / name)
    (box / "list.csv").write_text("file,title,private\nward.tif,Ward,yes\nquay.tif,Quay,\n")

    library.add(box if together else box.glob("*.tif"), metadata=box / "list.csv")
    library.add(box)

    copies = [library.photo(name) for name in ("ward.jpg", "quay.jpg")]
    assert [(each.title, each.private) for each in copies] == [("Ward", True), (None, False)]


def test_a_restoration_that_was_moved_and_outlives_its_original_is_private(veduta, library, photos, tmp_path):
    library.edit("f.jpg", Edit(private=True))
    run = veduta("restore", photos / "f.jpg", "--strength", 0, "--out", tmp_path / "out", "--json")
    assert "f.jpg is private" in run.err
    library.remove("f.jpg")
    library.clear_history()
    moved = tmp_path / "elsewhere.jpg"
    shutil.move(run.json[0]["output"], moved)

    assert why_private(library.store, moved) and why_private(library.store, photos / "f.jpg")
    assert why_private(library.store, photos / "a.jpg") is None
    library.add([moved, photos / "f.jpg"])
    assert library.photo(moved).private and library.photo("f.jpg").private
    library.edit("f.jpg", Edit(private=False))
    assert not library.photo(moved).private


def test_a_removed_photo_is_found_again_after_undo(library):
    before = library.photos()
    library.remove("c.jpg")
    library.undo()

    assert library.photos() == before
    assert library.search("a cat")[0].thumbnail.is_file() and library.search("a cat")[0].path.name == "c.jpg"
    assert (library.doctor().thumbnails_rebuilt, library.doctor().embeddings_rebuilt) == (0, 0)
