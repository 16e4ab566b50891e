"""A small archive with everything in it that must not get out, and titles that must stay text."""

import csv
import shutil

import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from veduta import Library

SCRIPT = "<script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
SECRETS = (
    "Bequest Trust",
    "damp cellar",
    "Ledger 77",
    "SN-778899",
    "Locked Room",
    "Sealed portrait",
    "48.8583",
)
ROWS = [
    {"objectid": "b1", "title": "Summer Palace", "display_template": "building", "architect": "Lei family"}
    | {"latitude": "39.9997", "longitude": "116.2755", "donor": "Bequest Trust", "shelf": "Ledger 77"}
    | {"description": "A garden above a lake."},
    {"objectid": "b2", "title": "Launch Pad", "display_template": "building", "architect": "Lei family"}
    | {"latitude": "40.0010", "longitude": "116.2760"},
    {
        "objectid": "p1",
        "parentid": "b1",
        "filename": "palace-old.jpg",
        "title": "The tower",
        "date": "ca. 1900",
    }
    | {
        "creator": "Parks Office",
        "rights": "https://creativecommons.org/licenses/by/4.0/",
        "notes": "damp cellar",
    },
    {"objectid": "p2", "parentid": "b1", "filename": "palace-new.jpg", "title": "图书馆", "date": "1950s"}
    | {
        "rights": "CC0",
        "subject": "lakes; towers",
        "description": r"Scanned to D:\scans\box 4\a.tif in spring",
    },
    {"objectid": "p3", "parentid": "b2", "filename": "pad-1.jpg", "title": "=1+1", "date": "2015-02-11"},
    {"objectid": "p4", "parentid": "b2", "filename": "pad-2.jpg", "title": "At dusk", "date": "before 2019"},
    {
        "objectid": "p5",
        "filename": "cat.jpg",
        "title": "Sealed portrait",
        "private": "yes",
        "entity": "Locked Room",
    },
]


def write_archive(photos, folder):
    """Eight photos and their catalogue. Three have no row: two more views, and one with a camera's GPS."""
    (folder / "photos").mkdir(parents=True)
    palace, pad = Image.open(photos / "a.jpg"), Image.open(photos / "e.jpg")
    pictures = {
        "palace-old": palace.convert("L").crop((0, 0, 600, 400)),
        "palace-new": palace.resize((1280, 854)),
        "palace-unnamed": palace.crop((10, 10, 560, 420)),
        "pad-1": pad,
        "pad-2": pad.crop((60, 0, 640, 400)),
        "pad-unnamed": pad.crop((0, 20, 580, 427)),
        "cat": Image.open(photos / "c.jpg"),
    }
    for name, image in pictures.items():
        image.save(folder / "photos" / f"{name}.jpg", quality=90)
    exif = Image.Exif()
    exif.get_ifd(IFD.Exif)[Base.BodySerialNumber] = "SN-778899"
    exif.get_ifd(IFD.GPSInfo).update(
        {GPS.GPSLatitudeRef: "N", GPS.GPSLatitude: (48.0, 51.0, 30.0)}
        | {GPS.GPSLongitudeRef: "E", GPS.GPSLongitude: (2.0, 17.0, 40.0)}
    )
    Image.open(photos / "d.jpg").save(folder / "photos" / "coffee.jpg", exif=exif)
    with (folder / "catalogue.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(column for row in ROWS for column in row)))
        writer.writeheader()
        writer.writerows(ROWS)
    return folder


@pytest.fixture(scope="session")
def archive_files(tmp_path_factory, photos):
    """With `bare`, a library of the photos alone, and `full`, one with the catalogue too."""
    from veduta.store.edits.request import Edit

    folder = write_archive(photos, tmp_path_factory.mktemp("archive"))
    with Library(folder / "bare") as library:
        library.add(folder / "photos")
    with Library(shutil.copytree(folder / "bare", folder / "full")) as library:
        library.add(metadata=folder / "catalogue.csv")
        library.edit("coffee.jpg", Edit(title=SCRIPT))
    return folder


@pytest.fixture
def archive(tmp_path, archive_files):
    """This test's own copy of the full library; the `veduta` fixture works on the same one."""
    with Library(shutil.copytree(archive_files / "full", tmp_path / "library")) as library:
        yield library


def everything_in(folder):
    """The names and bytes of all files but the vendored ones, as one text to search."""
    files = [each for each in folder.rglob("*") if each.is_file() and each.suffix != ".woff2"]
    return "\n".join(
        f"{each.relative_to(folder)}\n{each.read_bytes().decode(errors='ignore')}" for each in files
    )
