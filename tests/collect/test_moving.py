"""Uploads, and libraries that are moved, restored from a backup, or cannot be written."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import anyio
import pytest
from released.packing import unpack
from sketches import draw

from veduta import Library
from veduta.store.derivatives import record_derivative

pytestmark = pytest.mark.usefixtures("no_networks")


def upload(library, files):
    async def chunks(content):
        yield content

    name = library.uploads.begin()
    for each, content in files.items():
        anyio.run(library.uploads.receive, name, each, chunks(content))
    return name


def test_an_upload_keeps_its_name_and_a_second_one_stores_no_second_copy(tmp_path):
    content = draw(tmp_path / "a.jpg", 1).read_bytes()
    with Library() as library:
        for name, title in (
            ("Mill? 1:2.jpg", "Mill"),
            ("Mill? 1:2.jpg", "The mill"),
            ("box/other.jpg", "Old mill"),
        ):
            sheet = upload(library, {"list.csv": f"file,title\n{name},{title}\n".encode()})
            library.add_uploads(upload(library, {name: content}), metadata=sheet)
            assert [(each.title, each.offline) for each in library.photos()] == [(title, False)]

        assert [each.name for each in library.folder.glob("uploads/**/*.jpg")] == ["Mill? 1:2.jpg"]


@pytest.fixture
def home(tmp_path):
    """A library beside its photos, with an upload, and with files made inside it and outside."""
    home = tmp_path.resolve() / "home"
    with Library(home / "library") as library:
        library.add(draw(home / "photos/a.jpg", 1))
        library.add_uploads(upload(library, {"b.jpg": draw(tmp_path / "b.jpg", 2).read_bytes()}))
        for seed, (name, kind) in enumerate(
            {"restored/a.tif": "restored", "library/made/a.jpg": "generated"}.items()
        ):
            record_derivative(library.store, library.photo("a.jpg").id, draw(home / name, 5 + seed), kind, {})
    return home


def whereabouts(library):
    return [each.path for each in (*library.photos(), *library.derivatives("a.jpg")) if each.path.is_file()]


def test_a_library_moved_with_its_photos_keeps_everything(home, tmp_path):
    with Library(home / "library") as library:
        library.remove("b.jpg")
    moved = Path(shutil.move(home, tmp_path.resolve() / "another machine"))

    with Library(moved / "library") as library:
        library.undo()
        assert len(whereabouts(library)) == 4 and not any(each.offline for each in library.photos())


def test_a_library_that_cannot_be_written_exports_its_records(home, tmp_path):
    with Library(home / "library") as library:
        library.store.db.execute("PRAGMA query_only = ON")
        assert library.export_csv(tmp_path / "records.csv").photos == 2


def test_a_backup_has_its_own_uploads_and_made_files(home, tmp_path):
    with Library(home / "library") as library:
        backup = library.backup(tmp_path / "safe/copy").path

    with Library(backup) as library:
        assert [each.is_relative_to(backup) for each in whereabouts(library)] == [False, True, False, True]


def test_restorations_are_found_when_their_photos_are(home, tmp_path):
    (drive := tmp_path.resolve() / "drive").mkdir()
    for name in ("photos", "restored"):
        shutil.move(home / name, drive)

    with Library(home / "library") as library:
        library.add(drive / "photos")
        assert drive / "restored/a.tif" in whereabouts(library)


LIMITED = """
import os, resource, shutil, signal, sys
from veduta import Library, UnavailableError, Edit
library, how, target = Library(sys.argv[1]), *sys.argv[2:]
# Import what is needed now, since another user may not be able to read it.
Library(shutil.copytree(library.folder, target + "-warm-up")).edit("none.jpg", Edit(title="New"))
limits = resource.getrlimit(resource.RLIMIT_FSIZE)
if how == "full":
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
elif os.getuid() == 0:  # who may write anywhere
    os.seteuid(65534)
count = len(library.photos())
try:
    library.edit(library.photos()[0].id, Edit(title="New"))
except UnavailableError:
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)  # the backup goes to another disk
    os.seteuid(os.getuid())
    print(count, library.backup(target).photos)
"""


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits and permissions")
@pytest.mark.parametrize("how", ["full", "read-only"])
@pytest.mark.parametrize("is_released", [False, True])
def test_a_library_that_cannot_be_written_is_listed_and_backed_up(home, tmp_path, how, is_released):
    with tempfile.TemporaryDirectory() as scratch:  # where any user may look
        root = Path(scratch).resolve()
        if is_released:
            unpack(Path(__file__).parents[1] / "released/81f0f02.tar.xz", root)
        else:
            shutil.copytree(home / "library", root / "library")
            with Library(root / "library") as library:
                library.count()
        before = (root / "library/library.db").read_bytes()
        for each in (root, *root.rglob("*")) if how == "read-only" else ():
            each.chmod(0o555)

        command = [sys.executable, "-c", LIMITED, root / "library", how, tmp_path / "backup"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)

        count = 13 if is_released else 2
        assert run.stdout.split() == [str(count)] * 2, run.stderr
        assert (root / "library/library.db").read_bytes() == before
    with Library(tmp_path / "backup") as library:
        assert library.count() == count
