"""Everything that the network is trained on, gathered once and bounded in size."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from veduta.heritage.model.cached_embeddings import derivative_vector, text_vectors
from veduta.heritage.model.examples import Example
from veduta.heritage.model.saved import Arrays
from veduta.heritage.model.tokens import CHUNK, encode, library_grids
from veduta.progress import Progress
from veduta.store.database import Store
from veduta.store.derivatives import list_derivatives
from veduta.store.embeddings import load_embeddings
from veduta.store.entities import get_entities
from veduta.store.photos import get_photos

MOST_LABELLED = 1500  # 150 kB of tokens each
# A text or a derived picture costs far more to embed than a photo does to train on.
MOST_CAPTIONS = 192
MOST_NAMES = 128
MOST_DERIVED = 32


@dataclass(frozen=True)
class Lessons:
    examples: list[Example]  # N
    meaning: np.ndarray  # (N, D)
    tokens: np.ndarray  # (N, 3, 64, W), float16
    attention: np.ndarray  # (N, 64)
    captions: np.ndarray  # (N,): a row of `texts`, or -1
    texts: np.ndarray  # (T, D)
    names: dict[int, np.ndarray]  # by entity id
    categories: dict[int, str | None]
    sources: np.ndarray  # (M,): the row of the photo that each derived picture was made from
    derived: np.ndarray  # (M, D)


def gather_lessons(store: Store, labelled: list[Example], progress: Progress) -> Lessons | None:
    """None when no photo has an entity or a caption."""
    examples = labelled[:MOST_LABELLED] + _captioned_only(store)
    if not examples:
        return None
    ids = [example.photo_id for example in examples]
    meaning = load_embeddings(store, store.model, ids)[1]
    grids = list(library_grids(store, ids, progress))

    written = [" ".join((photo.title or photo.description or "").split()) for photo in get_photos(store, ids)]
    captions = {
        text: row for row, text in enumerate(list(dict.fromkeys(filter(None, written)))[:MOST_CAPTIONS])
    }
    entities = get_entities(store, sorted({each for example in examples for each in example.shown}))
    named = sorted(entities, key=lambda entity: -entity.photos)[:MOST_NAMES]
    vectors = text_vectors(store, [*captions, *(entity.name for entity in named)], progress)
    vectors = vectors.reshape(-1, meaning.shape[1])

    rows = {each: row for row, each in enumerate(ids)}
    made = (each for each in reversed(list_derivatives(store)) if each.photo_id in rows)
    embedded = ((rows[each.photo_id], derivative_vector(store, each)) for each in made)
    derived = list(islice(((row, vector) for row, vector in embedded if vector is not None), MOST_DERIVED))
    return Lessons(
        examples=examples,
        meaning=meaning,
        tokens=np.concatenate([tokens for tokens, _ in grids]),
        attention=np.concatenate([attention for _, attention in grids]),
        captions=np.array([captions.get(text, -1) for text in written]),
        texts=vectors[: len(captions)],
        names={entity.id: vector for entity, vector in zip(named, vectors[len(captions) :], strict=True)},
        categories={entity.id: entity.category for entity in entities},
        sources=np.array([row for row, _ in derived], np.int64),
        derived=np.array([vector for _, vector in derived], np.float32).reshape(-1, meaning.shape[1]),
    )


def _captioned_only(store: Store) -> list[Example]:
    """Ids come from checksums, so the first by id are a fair and repeatable sample."""
    rows = store.db.execute(
        "SELECT id FROM photos WHERE NOT generated AND trim(coalesce(title, description, '')) != '' "
        "AND NOT EXISTS (SELECT 1 FROM links WHERE photo_id = photos.id) "
        "AND EXISTS (SELECT 1 FROM embeddings WHERE photo_number = number AND model = ?) ORDER BY id LIMIT ?",
        (store.model, MOST_CAPTIONS),
    )
    return [Example(row[0]) for row in rows]


def lesson_codes(model: Arrays, lessons: Lessons, rows: np.ndarray) -> np.ndarray:
    parts = (rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK))
    return encode(model, ((lessons.tokens[part], lessons.attention[part]) for part in parts))
