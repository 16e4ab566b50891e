"""What the model thinks unlabelled photos show, kept apart from what people said."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path

import numpy as np

from veduta.heritage.model.saved import load_part, part_digest
from veduta.heritage.model.shared_space import unit
from veduta.heritage.model.tokens import encode, library_grids
from veduta.heritage.recognise.recogniser import Naming, Recogniser, current_recogniser
from veduta.progress import Progress, silent
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings
from veduta.store.photos import get_photos

MOST_EXAMINED = 5000  # a close look costs a pass through DINOv2
_SCAN = 4096
_UNLABELLED = """
SELECT id FROM photos WHERE NOT generated AND NOT EXISTS (
    SELECT 1 FROM links WHERE photo_id = photos.id GROUP BY entity_id HAVING MIN(shows) = 1)
"""


@dataclass(frozen=True)
class Suggestion:
    photo_id: str
    path: Path
    thumbnail: Path
    entity: str
    entity_id: int
    confidence: float


def list_suggestions(
    store: Store, entity_id: int | None = None, limit: int | None = None
) -> list[Suggestion]:
    """Those that nobody has confirmed or rejected yet, the surest first."""
    rows = store.db.execute(
        "SELECT photo_id, name, entity_id, confidence FROM open_suggestions "
        "JOIN entities ON entities.id = entity_id WHERE ?1 IS NULL OR entity_id = ?1 "
        "ORDER BY confidence DESC, photo_id LIMIT ?2",
        (entity_id, -1 if limit is None else limit),
    ).fetchall()
    photos = {photo.id: photo for photo in get_photos(store, [row[0] for row in rows])}
    return [
        Suggestion(each, photos[each].path, photos[each].thumbnail, *rest)
        for each, *rest in rows
        if each in photos
    ]


def suggest(store: Store, photo_ids: Sequence[str], progress: Progress = silent) -> int:
    """Apply the learned model, if there is one, to new photos; returns how many got a suggestion."""
    if not photo_ids or part_digest(store, "recognition") is None:
        return 0
    if model := load_part(store, "search"):
        coded = photo_ids[:MOST_EXAMINED]
        save_codes(store, coded, encode(model, library_grids(store, coded, progress)))
    recogniser = current_recogniser(store, progress)
    if recogniser is None:
        return 0
    ids = worth_examining(recogniser, photo_ids)
    return save_suggestions(store, ids, list(recogniser.name_photos(ids, progress)))


def worth_examining(recogniser: Recogniser, among: Sequence[str] | None = None) -> list[str]:
    """The unlabelled photos; of very many, those whose stored embedding is nearest to an entity's."""
    store, gallery = recogniser.store, recogniser.gallery
    probe = gallery.meaning
    centres = unit(np.stack([probe.vectors[rows].mean(axis=0) for rows in gallery.members.values()]))
    query, values = _UNLABELLED, []
    if among is not None:
        query, values = f"{query} AND id IN (SELECT value FROM json_each(?))", [json.dumps(list(among))]
    cursor = store.db.execute(query, values)
    best: list[tuple[float, str]] = []
    while rows := cursor.fetchmany(_SCAN):
        ids, vectors = load_embeddings(store, store.model, [row[0] for row in rows])
        if ids:
            nearness = (vectors @ centres.T).max(axis=1).tolist()
            best = nlargest(MOST_EXAMINED, [*best, *zip(nearness, ids, strict=True)])
    return sorted(each for _, each in best)


def save_suggestions(store: Store, photo_ids: Sequence[str], namings: Iterable[Naming]) -> int:
    """Photos and entities that were removed meanwhile are passed over."""
    rows = [
        (each, naming.entity_id, naming.confidence) for each, naming in zip(photo_ids, namings, strict=True)
    ]
    with store.transaction() as db:
        db.executemany("DELETE FROM suggestions WHERE photo_id = ?", [(each,) for each in photo_ids])
        inserted = db.executemany(
            "INSERT INTO suggestions SELECT photos.id, entities.id, ?3 FROM photos, entities "
            "WHERE photos.id = ?1 AND entities.id = ?2",
            rows,
        )
    return max(inserted.rowcount, 0)


def save_codes(store: Store, photo_ids: Sequence[str], codes: np.ndarray) -> None:
    rows = [(code.astype("<f2").tobytes(), each) for each, code in zip(photo_ids, codes, strict=True)]
    with store.transaction() as db:
        db.executemany("INSERT OR REPLACE INTO photo_codes SELECT id, ? FROM photos WHERE id = ?", rows)
