import shutil
import sqlite3
from contextlib import closing

import pytest

from veduta.store import schema
from veduta.store.database import Store


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "library")
    store.create()
    store.set_setting("kept", "yes")
    store.close()
    return store


@pytest.mark.parametrize(
    "change", ["INSERT INTO migrations VALUES ('999_later')", "PRAGMA user_version = 999"]
)
def test_a_library_from_a_newer_version_is_refused_untouched(veduta, store, photos, change):
    with closing(sqlite3.connect(store.folder / "library.db", isolation_level=None)) as db:
        db.execute(change)
    before = {file: file.read_bytes() for file in store.folder.iterdir()}

    for command in (["list"], ["add", photos], ["doctor"]):
        run = veduta(*command)
        assert run.code == 2 and "newer veduta" in run.err

    assert before == {file: file.read_bytes() for file in store.folder.iterdir()}


def test_a_file_that_is_no_database_gets_a_sentence(veduta, store):
    (store.folder / "library.db").write_text("not a database, though long enough to have a header" * 9)

    run = veduta("list")

    assert run.code == 2 and "cannot be opened" in run.err


def test_a_migration_is_applied_whole_or_not_at_all(store, tmp_path, monkeypatch):
    folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(schema, "MIGRATIONS", folder)
    (folder / "900_next.sql").write_text("CREATE TABLE later (a);\nDELETE FROM settings;\nNONSENSE;\n")
    with pytest.raises(Exception, match="NONSENSE"):
        store.setting("kept")

    (folder / "900_next.sql").write_text("CREATE TABLE later (a);\n")

    assert store.setting("kept") == "yes"
    assert store.db.execute("SELECT count(*) FROM later").fetchone()[0] == 0
