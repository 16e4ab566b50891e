"""The descriptors of library photos, from a cache."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors import SafetensorError
from safetensors.numpy import load, save

from veduta.heritage.model.features import photo_features
from veduta.heritage.recognise.descriptors import Descriptors, extract_descriptors
from veduta.progress import Progress, silent
from veduta.store.checksums import checksum_of
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings

CHUNK = 16
# The names on disk: the folder in the cache, and each field's key in a file.
_FOLDER = "sketches"
_KEYS = {"class_token": "summary", "levels": "levels", "scale": "scale", "attention": "attention"}


def photo_descriptors(
    store: Store, photo_ids: Sequence[str], progress: Progress = silent, keep: bool = True
) -> list[Descriptors]:
    """In the order asked; each photo needs an embedding under the library's model. `keep` caches new ones."""
    embeddings = dict(zip(photo_ids, load_embeddings(store, store.model, photo_ids)[1], strict=True))
    files = {each: _file(store, each) for each in photo_ids}
    found = {each: cached for each in photo_ids if (cached := _load(files[each], embeddings[each]))}
    missing = [each for each in photo_ids if each not in found]
    for start in range(0, len(missing), CHUNK):
        progress("Looking closer", start, len(missing))
        ids = missing[start : start + CHUNK]
        images = [Image.open(store.thumbnail(each)) for each in ids]
        made = extract_descriptors(
            images, np.stack([embeddings[each] for each in ids]), photo_features(store, ids)
        )
        for each, descriptors in zip(ids, made, strict=True):
            found[each] = descriptors
            if keep:
                _save(files[each], descriptors)
    return [found[each] for each in photo_ids]


def trim_descriptors(store: Store, needed: Collection[str]) -> None:
    """Drop the cached descriptors of all other photos, and of earlier versions of these."""
    folder, names = store.cache / _FOLDER, {_file(store, each).name for each in needed}
    for entry in os.scandir(folder) if folder.is_dir() else []:
        if entry.name not in names:
            Path(entry).unlink(missing_ok=True)


def _file(store: Store, photo_id: str) -> Path:
    """By checksum, since a retouched file keeps its id."""
    return store.cache / _FOLDER / (checksum_of(store, photo_id) or photo_id)


def _save(file: Path, descriptors: Descriptors) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(save({key: getattr(descriptors, field) for field, key in _KEYS.items()}))


def _load(file: Path, embedding: np.ndarray) -> Descriptors | None:
    try:
        arrays = load(file.read_bytes())
    except (OSError, SafetensorError):  # absent, or cut short by a crash
        return None
    return Descriptors(embedding, **{field: arrays[key] for field, key in _KEYS.items()})
