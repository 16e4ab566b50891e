import hashlib
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from veduta import Library
from veduta.pictures import xmp
from veduta.pretrained.hub import derived_folder, model_folder
from veduta.store.descriptions import describe, refresh
from veduta.store.embeddings import load_embeddings


@pytest.fixture
def folder(tmp_path, photos):
    """Two photos that the test may change."""
    (tmp_path / "in").mkdir()
    for name in ("a.jpg", "c.jpg"):
        shutil.copy(photos / name, tmp_path / "in")
    return tmp_path / "in"


def counts(run):
    return run.json["added"], run.json["updated"], run.json["unchanged"]


def give_title(path, title):
    with Library() as library:
        photo = library.photo(path)
        describe(library.store, photo.id, "edit", "", {"title": title})
        refresh(library.store, [photo.id])
    return photo.id


def small_pictures(folder, count):
    folder.mkdir()
    for index, pixels in enumerate(np.random.default_rng(0).integers(0, 255, (count, 8, 8, 3), np.uint8)):
        Image.fromarray(pixels).save(folder / f"{index}.png")
    return folder


def test_photos_are_known_by_content_and_originals_stay_as_they_were(veduta, folder):
    shutil.copy(folder / "a.jpg", folder / "copy.jpg")
    before = {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir()}

    assert counts(veduta("add", folder, "--json")) == (2, 0, 1)
    assert counts(veduta("add", folder, "--json")) == (0, 0, 3)

    first, _ = veduta("list", "--json").json
    assert hashlib.sha256((folder / "a.jpg").read_bytes()).hexdigest().startswith(first["id"])
    assert (first["width"], first["height"], first["date"], first["offline"]) == (640, 427, None, False)
    assert Image.open(first["thumbnail"]).size == (512, 342)
    assert veduta("show", folder / "copy.jpg", "--json").json == first
    assert before == {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir()}


def test_a_bad_file_is_named_and_shifts_nothing(veduta, folder, tmp_path, _stocked):
    (folder / "b.jpg").write_bytes((folder / "a.jpg").read_bytes()[:3000])

    run = veduta("add", folder, "--json")

    assert run.code == 1
    assert [Path(each["path"]).name for each in run.json["failed"]] == ["b.jpg"]
    assert "b.jpg" in run.err
    with Library() as here, Library(_stocked) as clean:
        ids, vectors = load_embeddings(here.store, here.store.model)
        assert len(ids) == 2
        assert vectors == pytest.approx(load_embeddings(clean.store, clean.store.model, ids)[1], abs=1e-3)


def test_nothing_readable_is_exit_2_and_makes_no_library(veduta, tmp_path):
    assert veduta("add", tmp_path / "absent").code == 2
    assert not (tmp_path / "library").exists()
    assert "no library" in veduta("list").err


def test_embedded_date_and_position_are_taken(veduta, tmp_path, photos):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "1998:05:03 14:30:00"
    exif.get_ifd(0x8825).update({1: "N", 2: (51, 45, 0), 3: "W", 4: (1, 15, 0)})
    Image.open(photos / "a.jpg").save(tmp_path / "x.jpg", exif=exif)
    veduta("add", tmp_path / "x.jpg")

    (photo,) = veduta("list", "--json").json

    assert (photo["date"]["earliest"], photo["date"]["latest"]) == ("1998-05-03", "1998-05-03")
    assert (photo["latitude"], photo["longitude"]) == (51.75, -1.25)


def test_a_moved_file_keeps_its_record_and_a_missing_one_is_only_offline(veduta, folder, tmp_path):
    veduta("add", folder)
    photo_id = give_title(folder / "a.jpg", "Pagoda")
    (folder / "a.jpg").rename(folder / "renamed.jpg")
    (folder / "c.jpg").rename(tmp_path / "c.jpg")

    assert counts(veduta("add", folder, "--json")) == (0, 1, 0)
    moved, missing = veduta("list", "--json").json
    assert (moved["id"], moved["title"], moved["path"]) == (photo_id, "Pagoda", str(folder / "renamed.jpg"))
    assert (moved["offline"], missing["offline"]) == (False, True)

    (tmp_path / "c.jpg").rename(folder / "c.jpg")
    assert veduta("show", missing["id"], "--json").json["offline"] is False


def test_a_file_saved_again_keeps_its_record_but_another_picture_does_not_inherit_it(veduta, folder, photos):
    veduta("add", folder)
    pagoda, cat = give_title(folder / "a.jpg", "Pagoda"), give_title(folder / "c.jpg", "Cat")
    Image.open(photos / "a.jpg").save(folder / "a.jpg", quality=80)
    shutil.copy(photos / "d.jpg", folder / "c.jpg")

    assert counts(veduta("add", folder, "--json")) == (1, 1, 0)

    listed = veduta("list", "--json").json
    assert [(each["title"], each["offline"]) for each in listed] == [
        ("Pagoda", False),
        ("Cat", True),
        (None, False),
    ]
    assert [each["id"] for each in listed[:2]] == [pagoda, cat]


def test_a_sidecar_that_is_written_or_changed_later_is_read(veduta, folder):
    veduta("add", folder)

    for title in ("Pagoda", "The pagoda from the lake"):
        (folder / "a.xmp").write_bytes(xmp.rewrite(None, {"dc:title": title}))

        assert counts(veduta("add", folder, "--json")) == (0, 1, 1)
        assert veduta("show", "a.jpg", "--json").json["title"] == title
    assert counts(veduta("add", folder, "--json")) == (0, 0, 2)


def test_adding_again_and_listing_load_no_model(library, photos):
    script = (
        "import sys; from veduta import Library; library = Library();"
        f"assert library.add({str(photos)!r}).unchanged == len(library.photos()) == 6;"
        "assert not {'torch', 'openvino', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_killed_add_resumes_while_another_process_adds_too(tmp_path):
    many = small_pictures(tmp_path / "many", 36)
    command = [sys.executable, "-m", "veduta.cli", "add", str(many)]
    with Library() as library:
        library.store.create()
        with subprocess.Popen(command) as killed:
            while not library.count() and killed.poll() is None:
                time.sleep(0.01)
            killed.kill()
        kept = library.count()
        assert killed.returncode == -signal.SIGKILL and 0 < kept < 36

        with subprocess.Popen(command) as other:
            result = library.add(many)

        assert (other.returncode, result.failed) == (0, [])
        assert result.added + result.unchanged == library.count() == 36
        assert result.unchanged >= kept
        checkup = library.doctor()
        assert (checkup.failed, checkup.thumbnails_rebuilt, checkup.embeddings_rebuilt) == ([], 0, 0)


def test_a_full_disk_leaves_the_library_whole(library, tmp_path):
    new = small_pictures(tmp_path / "new", 4)
    (pages,) = library.store.db.execute("PRAGMA page_count").fetchone()
    library.store.db.execute(f"PRAGMA max_page_count = {pages}")

    with pytest.raises(Exception, match="full"):
        library.add(new)

    library.close()
    assert (library.count(), library.doctor().failed) == (6, [])
    assert library.add(new).added == 4


def test_changing_the_model_embeds_again_and_a_wrong_name_changes_nothing(
    veduta, library, tmp_path, monkeypatch
):
    default = library.store.model
    assert veduta("add", "--model", tmp_path / "no" / "such" / "model").code == 2
    assert library.store.model == default

    # The same weights under another name, sharing their conversion so that the test stays quick.
    alias = str(model_folder(default))
    monkeypatch.setattr("veduta.pretrained.compiled.derived_folder", lambda _: derived_folder(default))
    assert veduta("add", "--model", alias).code == 0

    assert len(load_embeddings(library.store, alias)[0]) == 6
    assert load_embeddings(library.store, default)[0] == []
    assert library.search("a cat")[0].path.name == "c.jpg"
