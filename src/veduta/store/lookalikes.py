"""Finding the other files of a private picture: saved again, retouched, trimmed or restored.

Descriptors find the candidates. Two views of one subject are alike to those too, so the pixels decide.
"""

import json
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from veduta.pretrained.names import DINO_MODEL
from veduta.store.database import Store
from veduta.store.embeddings import unpack
from veduta.store.privacy import HELD

# Cosines of DINOv2 class tokens.
SAME_PICTURE = 0.95  # enough by itself, where a thumbnail is gone or the two files have one name
ALIKE = 0.8
_CANDIDATE = 0.65  # a copy of 150 pixels is blurred enough to fall to about 0.73
_MISSES = 4  # after so many of the nearest have proved to be other pictures, the rest are taken to be too
_AT_ONCE = 2048

_AMONG = "IN (SELECT value FROM json_each(:asked))"
_PHOTOS = (
    "SELECT checksum, id, path, generated, vector FROM photos "
    "CROSS JOIN embeddings ON photo_number = number WHERE model = :model"
)
_REMOVED = "SELECT checksum, id, name, 0, descriptor FROM removed_photos WHERE descriptor NOT NULL"


class _Picture(NamedTuple):
    checksum: str
    photo_id: str
    path: str
    generated: bool


class _Pictures(NamedTuple):
    pictures: list[_Picture]
    vectors: np.ndarray  # of unit length


def link_lookalikes(store: Store, closed: Collection[str]) -> None:
    """Note which photos are copies of the pictures with these checksums."""
    _link(store, f"{_PHOTOS} AND checksum {_AMONG}", _PHOTOS, closed)


def link_to_private(store: Store, photo_ids: Collection[str]) -> None:
    """Note which private pictures, removed ones included, these photos are copies of."""
    private = f"{_PHOTOS} AND private_reason != :held UNION ALL {_REMOVED}"
    _link(store, private, f"{_PHOTOS} AND id {_AMONG}", photo_ids)


def are_unlike(store: Store, first_id: str, second_id: str) -> bool:
    """Whether two photos are plainly different pictures."""
    for _, vectors in _batches(store, f"{_PHOTOS} AND id {_AMONG}", [first_id, second_id]):
        return len(vectors) == 2 and bool(vectors[0] @ vectors[1] < ALIKE)
    return False


def _link(store: Store, originals_query: str, copies_query: str, asked: Collection[str]) -> None:
    originals = list(_batches(store, originals_query, asked))
    if not originals:
        return
    from veduta.pictures.likeness import is_same_picture, read_grey

    @lru_cache(maxsize=1024)
    def grey(photo_id: str) -> np.ndarray | None:
        files = (store.thumbnail(photo_id), store.removed_thumbnail(photo_id))
        return next((pixels for file in files if (pixels := read_grey(file)) is not None), None)

    def is_copy(copy: _Picture, original: _Picture, cosine: float) -> bool:
        first, second = grey(copy.photo_id), grey(original.photo_id)
        if first is None or second is None:
            return cosine >= SAME_PICTURE
        is_namesake = Path(copy.path).stem.casefold() == Path(original.path).stem.casefold()
        return (is_namesake and cosine >= SAME_PICTURE) or is_same_picture(first, second)

    # What is made from a photo does not close that photo.
    known = "SELECT 1 FROM origins WHERE (checksum, origin) = (?1, ?2) UNION ALL SELECT 1 FROM derivatives "
    known += "JOIN photos ON id = photo_id WHERE (photos.checksum, derivatives.checksum) = (?1, ?2)"

    def copies_of(original: _Picture, nearest: Iterator[tuple[_Picture, float]]) -> Iterator[_Picture]:
        misses = 0
        for copy, cosine in nearest:
            if misses >= _MISSES and cosine < SAME_PICTURE:
                return
            if (
                copy.checksum == original.checksum
                or (original.generated and not copy.generated)
                or store.db.execute(known, (copy.checksum, original.checksum)).fetchone()
            ):
                continue
            if is_copy(copy, original, cosine):
                yield copy
            else:
                misses += 1

    pairs = [
        (copy.checksum, original.checksum)
        for copies in _batches(store, copies_query, asked)
        for batch in originals
        for original, cosines in zip(batch.pictures, batch.vectors @ copies.vectors.T, strict=True)
        for copy in copies_of(original, _nearest(copies.pictures, cosines))
    ]
    with store.transaction() as db:
        db.executemany("INSERT OR IGNORE INTO origins VALUES (?, ?)", pairs)


def _nearest(pictures: list[_Picture], cosines: np.ndarray) -> Iterator[tuple[_Picture, float]]:
    near = np.flatnonzero(cosines >= _CANDIDATE)
    return ((pictures[index], float(cosines[index])) for index in near[np.argsort(-cosines[near])])


def _batches(store: Store, query: str, asked: Collection[str]) -> Iterator[_Pictures]:
    cursor = store.db.execute(query, {"model": DINO_MODEL, "held": HELD, "asked": json.dumps(list(asked))})
    while rows := cursor.fetchmany(_AT_ONCE):
        vectors = unpack([row[4] for row in rows])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        yield _Pictures([_Picture(*row[:4]) for row in rows], vectors)
