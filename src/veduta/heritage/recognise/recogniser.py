"""Naming pictures by comparing them with a gallery of examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from veduta.heritage.model.tokens import encode, patch_tokens
from veduta.heritage.recognise.calibration import NAMED, Calibration
from veduta.heritage.recognise.descriptors import Descriptors, extract_descriptors
from veduta.heritage.recognise.evidence import Gallery
from veduta.pretrained.encoders import embed_pictures, extract_features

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


@dataclass(frozen=True)
class Recogniser:
    gallery: Gallery
    calibration: Calibration
    encoder: str  # the model that made the gallery's embeddings
    names: Mapping[int, str]  # by entity id

    def name_images(self, images: Sequence[Image.Image], years: Sequence[float | None]) -> list[Naming]:
        whole, model = extract_features(images), self.gallery.model
        described = extract_descriptors(images, embed_pictures(images, self.encoder), whole)
        codes = list(encode(model, [patch_tokens(whole)])) if model else [None] * len(images)
        return [self.name(*each, refused=[]) for each in zip(described, codes, years, strict=True)]

    def name(
        self, descriptors: Descriptors, code: np.ndarray | None, year: float | None, refused: list[int]
    ) -> Naming:
        evidence = self.gallery.compare(descriptors, code, year).without(refused)
        confidences = self.calibration.confidences(evidence) @ self.gallery.co_occurrence(evidence.entity_ids)
        candidates = []
        for row in np.argsort(-confidences, kind="stable")[:CANDIDATES]:
            entity_id, confidence = int(evidence.entity_ids[row]), round(float(confidences[row]), 6)
            if entity_id in self.names:  # unless it was removed meanwhile
                candidates.append(
                    Candidate(self.names[entity_id], entity_id, confidence, evidence.similar[row])
                )
        if not candidates:
            return UNKNOWN
        first = candidates[0]
        if first.confidence < NAMED:
            return Naming(None, None, first.confidence, candidates, first.similar)
        return Naming(first.entity, first.entity_id, first.confidence, candidates, first.similar)
