"""A library of records without pixels: catalogues and edits never open a picture."""

import hashlib

import pytest

from veduta import Library
from veduta.store.importing import import_catalogue, link_waiting_rows


class StubLibrary:
    def __init__(self, folder):
        self.folder = folder
        self.library = Library(folder / "library")
        self.store = self.library.store
        self.store.create()

    def file(self, *names, picture=None, link=True):
        """Register files. Those given one `picture` are identical; `link` is the last step of `add`."""
        with self.store.transaction() as db:
            for name in names:
                path, checksum = (
                    str(self.folder / name),
                    hashlib.sha256((picture or name).encode()).hexdigest(),
                )
                db.execute(
                    "INSERT OR IGNORE INTO photos (id, checksum, path, width, height) VALUES (?, ?, ?, 1, 1)",
                    (checksum[:12], checksum, path),
                )
                db.execute("INSERT INTO files VALUES (?, ?, 0, 0)", (path, checksum[:12]))
        return link_waiting_rows(self.store) if link else []

    def write(self, text, name="catalogue.csv"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def load(self, text, name="catalogue.csv", **options):
        return import_catalogue(self.store, self.write(text, name), **options)

    def __getitem__(self, name):
        return self.library.photo(self.folder / name)

    def entities(self):
        return {entity.name: entity for entity in self.library.entities()}

    def found_by(self, word):
        query = "SELECT path FROM photos WHERE number IN (SELECT rowid FROM photo_text(?)) ORDER BY path"
        return [row[0].removeprefix(f"{self.folder}/") for row in self.store.db.execute(query, (word,))]


@pytest.fixture
def stub_library(tmp_path):
    stub_library = StubLibrary(tmp_path.resolve())
    yield stub_library
    stub_library.library.close()
