"""`remove`: forgetting photos. Their files stay where they are."""

import shutil
from collections.abc import Sequence

from veduta.results import Batch
from veduta.store.database import Store
from veduta.store.photo_writes import delete_photos
from veduta.store.photos import Photo, find_photos


def remove(store: Store, references: Sequence[str]) -> Batch[Photo]:
    with store.transaction():
        photos, failed = find_photos(store, references)
        ids = [photo.id for photo in photos]
        names = {*ids, *delete_photos(store, ids)}
    for photo in photos:
        photo.thumbnail.unlink(missing_ok=True)
    for entry in [each for each in store.cache.glob("*/*") if each.stem in names]:
        if entry.is_dir():
            shutil.rmtree(entry, ignore_errors=True)
        else:
            entry.unlink(missing_ok=True)
    if photos:
        shutil.rmtree(store.downloads, ignore_errors=True)
    return Batch(photos, failed)
