"""An empty store, and photos that are only rows in it."""

import pytest

from veduta.store.database import Store


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "library")
    store.create()
    yield store
    store.close()


@pytest.fixture
def add_photo(store):
    """A photo's record, with no file behind it."""
    from veduta.store.descriptions import describe, refresh

    def add_photo(photo_id, *entity_ids, kind="catalogue", **fields):
        with store.transaction() as db:
            db.execute(
                "INSERT INTO photos (id, checksum, path, width, height) VALUES (?1, ?1, ?2, 1, 1)",
                (photo_id, f"/scans/vault/{photo_id}.jpg"),
            )
            db.executemany("INSERT INTO links VALUES (?, ?, 'sheet', 1)", [(photo_id, e) for e in entity_ids])
        describe(store, photo_id, kind, "sheet", fields)
        refresh(store, [photo_id])

    return add_photo
