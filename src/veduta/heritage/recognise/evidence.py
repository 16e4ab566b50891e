"""Comparing a picture with the examples: for each entity that it might show, several kinds of evidence.

Entities come from the examples alone, never from the trained model, so a model cannot outlive a merge,
a correction or a removal with a wrong name.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from veduta.heritage.model.examples import Example
from veduta.heritage.model.saved import Arrays
from veduta.heritage.model.shared_space import into_shared, unit, with_residual
from veduta.heritage.recognise.descriptors import Sketch

TRAINED_KINDS = ("saliency", "space", "name")  # zero without a trained model
KINDS = ("patches", "structure", "meaning", "count", "date", *TRAINED_KINDS)

SHORTLIST = 96
SOFTNESS = 0.02  # patch similarities this far apart count e times as much
RIDGE = 0.5
YEARS = 15
_LEVELS = 256  # unit tokens are kept in eight bits; their entries stay under a half


@dataclass(frozen=True)
class Evidence:
    """On one picture, for K entities."""

    entity_ids: np.ndarray  # (K,)
    kinds: np.ndarray  # (K, len(KINDS)): which entity it is
    likeness: np.ndarray  # (K, 2): by patches and by structure, whether it is that entity at all
    doubt: np.ndarray  # (K,): in (0, 1], below 1 where a refused photo is nearer than any confirmed one
    similar: list[str]  # the id of each entity's most similar photo

    def without(self, entity_ids: Sequence[int]) -> "Evidence":
        rows = np.flatnonzero(~np.isin(self.entity_ids, entity_ids))
        arrays = (self.entity_ids[rows], self.kinds[rows], self.likeness[rows], self.doubt[rows])
        return Evidence(*arrays, [self.similar[row] for row in rows])

    def lacking(self, kinds: Sequence[str]) -> "Evidence":
        return replace(self, kinds=self.kinds * ~np.isin(KINDS, kinds))


def patch_similarity(
    best: np.ndarray, own: np.ndarray, reverse: np.ndarray, theirs: np.ndarray
) -> np.ndarray:
    """How well salient patches find matches in the other picture, both ways."""
    return ((best.clip(0) ** 2 * own).sum(axis=1) + (reverse.clip(0) ** 2 * theirs).sum(axis=1)) / 2


class Probe:
    """Ridge regression on centred embeddings, as one vote per example: an entity scores its votes' sum."""

    def __init__(self, vectors: np.ndarray) -> None:
        self.vectors, self.centre = vectors, vectors.mean(axis=0)
        centred = vectors - self.centre
        penalty = RIDGE * max(float(np.square(centred).sum(axis=1).mean()), 0.05)
        if len(vectors) < vectors.shape[1]:  # the same answer, from the smaller system
            votes = np.linalg.solve(centred @ centred.T + penalty * np.eye(len(vectors)), centred)
        else:
            votes = np.linalg.solve(centred.T @ centred + penalty * np.eye(vectors.shape[1]), centred.T).T
        self.votes = votes.astype(np.float32)

    def __call__(self, vector: np.ndarray) -> np.ndarray:
        return self.votes @ (vector - self.centre)


class Gallery:
    """The examples, ready to be compared with. At least one must show an entity."""

    def __init__(self, examples: Sequence[Example], sketches: Sequence[Sketch], model: Arrays | None) -> None:
        self.examples, self.model = examples, model
        members = defaultdict(list)
        for row, example in enumerate(examples):
            for entity_id in example.shown:
                members[entity_id].append(row)
        self.members = {entity_id: np.array(rows) for entity_id, rows in members.items()}
        self.named = np.array([bool(example.shown) for example in examples])
        self.years = np.array([example.year for example in examples], float)
        self.meaning = Probe(np.stack([sketch.meaning for sketch in sketches]))
        self.structure = Probe(np.stack([sketch.summary for sketch in sketches]))
        self.centre = np.mean([sketch.tokens.mean(axis=0) for sketch in sketches], axis=0)
        self.tokens = np.stack(
            [np.rint(self._tokens(each) * _LEVELS).clip(-127, 127).astype(np.int8) for each in sketches]
        )
        self.weights = np.stack([self._weights(sketch) for sketch in sketches], axis=1)
        self.anchors, self.names = self._learned_entities(model) if model else ({}, {})

    def compare(self, sketch: Sketch, code: np.ndarray | None, year: float | None) -> Evidence:
        """`code` is the network's for this picture, if there is a model."""
        structure = self.structure.vectors @ sketch.summary
        order = np.argsort(-structure - self.meaning.vectors @ sketch.meaning, kind="stable")
        rows = np.r_[order[self.named[order]][:SHORTLIST], order[~self.named[order]][: SHORTLIST // 4]]
        matched, rematched = self._match(sketch, rows)
        shown, refused = defaultdict(list), defaultdict(list)
        for place, row in enumerate(rows):
            for entity_id in self.examples[row].shown:
                shown[entity_id].append(place)
            for entity_id in self.examples[row].refused:
                refused[entity_id].append(place)

        votes = self.structure(sketch.summary), self.meaning(sketch.meaning)
        nearness = np.exp(-np.square((self.years - (np.nan if year is None else year)) / YEARS) / 2) + 0.02
        shared = centred = np.zeros_like(sketch.meaning)
        if self.model and code is not None:
            shared = into_shared(self.model, "picture", with_residual(self.model, sketch.meaning, code))
            centred = sketch.meaning - self.meaning.centre
        kinds, likeness, doubt, similar = [], [], [], []
        for entity_id, places in shown.items():
            own, best = self.members[entity_id], matched[places].max()
            patches = _soft_maximum(matched[places])
            kinds.append(
                [
                    patches,
                    votes[0][own].sum(),
                    votes[1][own].sum(),
                    np.log(len(own)),
                    _date_evidence(nearness, own),
                    _soft_maximum(rematched[places]) - patches,
                    self.anchors[entity_id] @ shared if entity_id in self.anchors else 0,
                    self.names[entity_id] @ centred if entity_id in self.names else 0,
                ]
            )
            likeness.append([best, structure[own].max()])
            doubt.append(np.exp((best - matched[refused[entity_id]].max(initial=best)) / SOFTNESS))
            similar.append(self.examples[rows[places[matched[places].argmax()]]].photo_id)
        return Evidence(np.array(list(shown)), np.array(kinds), np.array(likeness), np.array(doubt), similar)

    def company(self, entity_ids: np.ndarray) -> np.ndarray:
        """(K, K): how often a photo of the row's entity shows the column's too, as a hall its campus."""
        shares = np.eye(len(entity_ids))
        place = {entity_id: index for index, entity_id in enumerate(entity_ids.tolist())}
        for entity_id, row in place.items():
            own = self.members[entity_id]
            for other, count in Counter(each for photo in own for each in self.examples[photo].shown).items():
                if other != entity_id and other in place:
                    shares[row, place[other]] = count / (len(own) + 1)
        return shares

    def _match(self, sketch: Sketch, rows: np.ndarray) -> list[np.ndarray]:
        """Patch similarity to those examples: weighed by DINOv2's attention, and by the learned saliency."""
        own, theirs = self._tokens(sketch) / _LEVELS, self.tokens[rows].astype(np.float32)
        cosines = (theirs.reshape(-1, own.shape[1]) @ own.T).reshape(len(rows), -1, len(own))
        best, reverse = cosines.max(axis=1), cosines.max(axis=2)
        weights = zip(self._weights(sketch), self.weights[:, rows], strict=True)
        return [patch_similarity(best, ours, reverse, others) for ours, others in weights]

    def _tokens(self, sketch: Sketch) -> np.ndarray:
        return unit(sketch.tokens - self.centre)

    def _weights(self, sketch: Sketch) -> np.ndarray:
        frozen = sketch.attention**1.25
        weights = np.stack([frozen, learned_saliency(self.model, sketch.tokens, frozen)])
        return weights / weights.sum(axis=1, keepdims=True)

    def _learned_entities(self, model: Arrays) -> tuple[dict[int, np.ndarray], dict[int, np.ndarray]]:
        """Each entity in the shared space, from its present photos; and the embeddings of their names."""
        trained = model["entity_ids"].tolist()
        names = dict(zip(trained, model["entity_names"], strict=True))
        residuals = dict(zip(trained, model["entity_residuals"], strict=True))
        vectors = [
            (self.meaning.vectors[rows].sum(axis=0) + names.get(each, 0)) / len(rows) + residuals.get(each, 0)
            for each, rows in self.members.items()
        ]
        return dict(zip(self.members, into_shared(model, "entity", np.stack(vectors)), strict=True)), names


def learned_saliency(model: Arrays | None, tokens: np.ndarray, attention: np.ndarray) -> np.ndarray:
    """DINOv2's attention (P,) on the tokens (P, W), corrected by the trained scorer; not normalised."""
    if model is None:
        return attention
    scores = tokens @ model["scorer"]
    return attention * np.exp(scores - scores.max())


def _soft_maximum(similarities: np.ndarray) -> float:
    return SOFTNESS * float(np.logaddexp.reduce(similarities / SOFTNESS))


def _date_evidence(nearness: np.ndarray, own: np.ndarray) -> float:
    """The log of how much likelier the year is among an entity's dated photos than among all."""
    dated = ~np.isnan(nearness)
    if not dated[own].any():
        return 0.0
    return float(np.log((np.nansum(nearness[own]) / nearness[dated].mean() + 1) / (dated[own].sum() + 1)))
