"""Naming pictures, from the library's examples as they stand and whatever `learn` has added."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from veduta.heritage.model.examples import Example, middle_year, read_examples
from veduta.heritage.model.saved import Arrays, load_part, part_digest, trained
from veduta.heritage.model.tokens import CHUNK, encode, grid_of, library_grids
from veduta.heritage.recognise.calibration import NAMED, Weighing
from veduta.heritage.recognise.descriptors import Sketch, library_sketches, sketch_images
from veduta.heritage.recognise.evidence import Gallery
from veduta.pretrained.encoders import embed_pictures, extract_features
from veduta.progress import Progress, silent
from veduta.store.database import Store
from veduta.store.photos import get_photos

CANDIDATES = 5


@dataclass(frozen=True)
class Candidate:
    entity: str
    entity_id: int
    confidence: float
    similar: str  # the id of its photo that is most like the picture


@dataclass(frozen=True)
class Naming:
    entity: str | None  # None is "unknown"
    entity_id: int | None
    confidence: float  # the first candidate's, named or not
    candidates: list[Candidate]
    similar: str | None  # the first candidate's


UNKNOWN = Naming(None, None, 0.0, [], None)


class Recogniser:
    """`saved` holds a weighing, and the network unless that was found worse than the frozen encoders."""

    def __init__(
        self, store: Store, examples: list[Example], saved: Arrays | None, progress: Progress
    ) -> None:
        self.store, self.model = store, trained(saved)
        self.weighing = Weighing(saved["weights"], saved["gate"]) if saved else Weighing()
        sketches = library_sketches(store, [example.photo_id for example in examples], progress)
        self.gallery = Gallery(examples, sketches, self.model)

    def name_images(self, images: Sequence[Image.Image], years: Sequence[float | None]) -> list[Naming]:
        whole = extract_features(images)
        sketches = sketch_images(images, embed_pictures(images, self.store.model), whole)
        codes = list(encode(self.model, [grid_of(whole)])) if self.model else [None] * len(images)
        return [self._name(*each, refused=[]) for each in zip(sketches, codes, years, strict=True)]

    def name_photos(
        self, photo_ids: Sequence[str], progress: Progress = silent, keep: bool = False
    ) -> Iterator[Naming]:
        """Photos of the library, with their dates as evidence; never a name that was refused for one."""
        for start in range(0, len(photo_ids), CHUNK):
            progress("Naming photos", start, len(photo_ids))
            ids = photo_ids[start : start + CHUNK]
            sketches = library_sketches(self.store, ids, keep=keep)
            grids = library_grids(self.store, ids)  # read only if there is a model
            codes = list(encode(self.model, grids)) if self.model else [None] * len(ids)
            for photo, sketch, code in zip(get_photos(self.store, ids), sketches, codes, strict=True):
                year = middle_year(photo.date.earliest, photo.date.latest) if photo.date else None
                refused = self.store.db.execute(
                    "SELECT entity_id FROM links WHERE photo_id = ? AND NOT shows", (photo.id,)
                )
                yield self._name(sketch, code, year, [row[0] for row in refused])

    def _name(
        self, sketch: Sketch, code: np.ndarray | None, year: float | None, refused: list[int]
    ) -> Naming:
        evidence = self.gallery.compare(sketch, code, year).without(refused)
        confidences = self.weighing.confidences(evidence) @ self.gallery.company(evidence.entity_ids)
        candidates = []
        for row in np.argsort(-confidences, kind="stable")[:CANDIDATES]:
            entity_id = int(evidence.entity_ids[row])
            for (name,) in self.store.db.execute("SELECT name FROM entities WHERE id = ?", (entity_id,)):
                candidates.append(
                    Candidate(name, entity_id, round(float(confidences[row]), 6), evidence.similar[row])
                )
        if not candidates:
            return UNKNOWN
        first = candidates[0]
        if first.confidence < NAMED:
            return Naming(None, None, first.confidence, candidates, first.similar)
        return Naming(first.entity, first.entity_id, first.confidence, candidates, first.similar)


_latest: dict[object, Recogniser] = {}


def current_recogniser(store: Store, progress: Progress = silent) -> Recogniser | None:
    """None while no photo has an entity. The last one is kept until the links or the model change."""
    examples = read_examples(store)
    if not any(example.shown for example in examples):
        return None
    state = (store, store.model, part_digest(store, "recognition"), tuple(examples))
    if (recogniser := _latest.get(state)) is None:
        recogniser = Recogniser(store, examples, load_part(store, "recognition"), progress)
        _latest.clear()
        _latest[state] = recogniser
    return recogniser


def identify_images(store: Store, images: Sequence[Image.Image]) -> list[Naming]:
    recogniser = current_recogniser(store)
    if recogniser is None or not images:
        return [UNKNOWN] * len(images)
    return recogniser.name_images(images, [None] * len(images))
