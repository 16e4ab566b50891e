"""Reading from a library what the model is trained on, once and bounded in size."""

from collections.abc import Collection
from itertools import islice

import numpy as np

from veduta.heritage.model.cached_embeddings import derivative_vector, text_vectors
from veduta.heritage.model.examples import Example, middle_year
from veduta.heritage.model.features import photo_tokens
from veduta.heritage.model.graph import Graph, build_graph
from veduta.heritage.model.training_set import TrainingSet
from veduta.progress import Progress
from veduta.store.database import Store
from veduta.store.derivatives import list_derivatives
from veduta.store.embeddings import load_embeddings
from veduta.store.entities import get_entities
from veduta.store.facts import entity_edges, text_edges
from veduta.store.links import labels, sample_captioned_only
from veduta.store.photos import get_photos

MOST_EXAMPLES = 4000
ALWAYS_PER_ENTITY = 2
MOST_LABELLED = 1500  # 150 kB of tokens each
# A text or a derived picture costs far more to embed than a photo does to train on.
MOST_CAPTIONS = 192
MOST_NAMES = 128
MOST_DERIVED = 32
LONGEST_VALUE = 80  # characters; a longer object is a note, which no two entities share


def read_examples(store: Store) -> list[Example]:
    """As the links stand now. Any leading part of the list covers the entities as evenly as can be."""
    said: dict[str, tuple[list[int], list[int], float | None]] = {}
    for label in labels(store):
        if label.photo_id not in said:
            if len(said) >= MOST_EXAMPLES and label.turn > ALWAYS_PER_ENTITY:
                continue
            said[label.photo_id] = ([], [], middle_year(label.earliest, label.latest))
        shown, refused, _ = said[label.photo_id]
        (shown if label.shows else refused).append(label.entity_id)
    return [
        Example(each, tuple(shown), tuple(refused), year) for each, (shown, refused, year) in said.items()
    ]


def read_graph(store: Store, pictured: Collection[int]) -> Graph:
    return build_graph(entity_edges(store), text_edges(store, LONGEST_VALUE), pictured)


def gather_training_set(store: Store, labelled: list[Example], progress: Progress) -> TrainingSet | None:
    """None when no photo has an entity or a caption."""
    examples = labelled[:MOST_LABELLED] + [
        Example(each) for each in sample_captioned_only(store, MOST_CAPTIONS)
    ]
    if not examples:
        return None
    ids = [example.photo_id for example in examples]
    embeddings = load_embeddings(store, store.model, ids)[1]
    batches = list(photo_tokens(store, ids, progress))

    written = [" ".join((photo.title or photo.description or "").split()) for photo in get_photos(store, ids)]
    captions = {
        text: row for row, text in enumerate(list(dict.fromkeys(filter(None, written)))[:MOST_CAPTIONS])
    }
    entities = get_entities(store, sorted({each for example in examples for each in example.shown}))
    named = sorted(entities, key=lambda entity: -entity.photos)[:MOST_NAMES]
    vectors = text_vectors(store, [*captions, *(entity.name for entity in named)], progress)
    vectors = vectors.reshape(-1, embeddings.shape[1])

    rows = {each: row for row, each in enumerate(ids)}
    made = (each for each in reversed(list_derivatives(store)) if each.photo_id in rows)
    embedded = ((rows[each.photo_id], derivative_vector(store, each)) for each in made)
    derived = list(islice(((row, vector) for row, vector in embedded if vector is not None), MOST_DERIVED))
    return TrainingSet(
        examples=examples,
        embeddings=embeddings,
        tokens=np.concatenate([tokens for tokens, _ in batches]),
        attention=np.concatenate([attention for _, attention in batches]),
        captions=np.array([captions.get(text, -1) for text in written]),
        texts=vectors[: len(captions)],
        names={entity.id: vector for entity, vector in zip(named, vectors[len(captions) :], strict=True)},
        categories={entity.id: entity.category for entity in entities},
        sources=np.array([row for row, _ in derived], np.int64),
        derived=np.array([vector for _, vector in derived], np.float32).reshape(-1, embeddings.shape[1]),
    )
