import json

import pytest
from archive import everything_in

from veduta import Library, VedutaError
from veduta.store.edits.request import Edit


def test_exporting_again_replaces_its_own_files_and_keeps_the_users(archive, tmp_path):
    out, withdrawn, kept = tmp_path / "site", archive.photo("pad-2.jpg"), archive.photo("palace-new.jpg")
    archive.export_site(out)
    (out / "CNAME").write_text("photos.example.org")
    (out / "photos" / "mine.html").write_text("mine")
    made = (out / f"pictures/{kept.id}.jpg").stat().st_mtime_ns
    assert withdrawn.id in everything_in(out)

    archive.edit(withdrawn.id, Edit(private=True))
    archive.edit("palace-old.jpg", Edit(creator="Another office"))
    archive.export_site(out)

    published = everything_in(out)
    assert withdrawn.id not in published and "Parks Office" not in published
    assert (out / "CNAME").exists() and (out / "photos" / "mine.html").read_text() == "mine"
    assert (out / f"pictures/{kept.id}.jpg").stat().st_mtime_ns == made


@pytest.mark.parametrize("exported_before", [False, True])
def test_a_file_that_the_user_wrote_or_changed_stops_the_export(archive, tmp_path, exported_before):
    out = tmp_path / "site"
    out.mkdir()
    if exported_before:
        archive.export_site(out)
    (out / "index.html").write_text("my own front page")
    before = sorted(everything_in(out))

    with pytest.raises(VedutaError, match=r"index\.html was not written by an earlier export"):
        archive.export_site(out, title="New")

    assert sorted(everything_in(out)) == before


def test_a_cancelled_export_leaves_the_last_one(archive, tmp_path):
    def cancel(task, done, total):
        if task.startswith("Writing photos"):
            raise KeyboardInterrupt

    archive.export_site(tmp_path / "site", title="First")
    with pytest.raises(KeyboardInterrupt):
        archive.export_site(tmp_path / "site", title="Second title", progress=cancel)

    assert "Second title" not in everything_in(tmp_path / "site")
    assert "First" in (tmp_path / "site/index.html").read_text()


def test_a_ledger_cannot_name_a_file_outside_its_folder(archive, tmp_path):
    archive.export_site(tmp_path / "site")
    ledger = tmp_path / "site/.veduta-site.json"
    (tmp_path / "site/index.html").rename(tmp_path / "outside.html")
    ledger.write_text(json.dumps({"../outside.html": json.loads(ledger.read_text())["index.html"]}))

    with pytest.raises(VedutaError):
        archive.export_site(tmp_path / "site")

    assert (tmp_path / "outside.html").exists()


def test_a_folder_that_holds_the_library_or_originals_is_refused(archive, archive_files, tmp_path):
    for folder in (tmp_path, archive_files / "photos"):
        with pytest.raises(VedutaError, match="would be published too"):
            archive.export_site(folder)


@pytest.mark.parametrize("name", ["records.csv", "graph.ttl"])
def test_a_single_file_is_replaced_only_while_it_is_as_exported(archive, tmp_path, name):
    export, path = archive.export_csv if name.endswith("csv") else archive.export_rdf, tmp_path / name
    export(path)
    archive.edit("pad-1.jpg", Edit(title="A new title"))
    export(path)
    assert "A new title" in path.read_text()

    path.write_text("the user's work")
    with pytest.raises(VedutaError, match="changed since"):
        export(path)
    assert path.read_text() == "the user's work"


def test_an_offline_photo_is_published_from_its_thumbnail_and_reported(veduta, photos, tmp_path):
    (tmp_path / "drive").mkdir()
    (tmp_path / "drive/a.jpg").write_bytes((photos / "a.jpg").read_bytes())
    with Library() as library:
        library.add(tmp_path / "drive")
    (tmp_path / "drive/a.jpg").unlink()

    run = veduta("export", "site", "--out", tmp_path / "site")

    assert run.code == 1 and "a.jpg" in run.err and "thumbnail" in run.err
    assert len(list((tmp_path / "site/pictures").iterdir())) == 1


def test_without_a_library_nothing_is_made(veduta, tmp_path):
    assert veduta("export", "site", "--out", tmp_path / "site").code == 2
    assert not list(tmp_path.iterdir())
