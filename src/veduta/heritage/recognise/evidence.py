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
from veduta.heritage.recognise.descriptors import Descriptors

TRAINED_KINDS = ("saliency", "space", "name")  # zero without a trained model
# "structure" is the vote of DINOv2's class token, "meaning" that of SigLIP's embedding. These names
# are the keys of the weights that `learn` reports.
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
    likeness: np.ndarray  # (K, 2): by patch tokens and by the class token, whether it is that entity at all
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

    def __init__(
        self, examples: Sequence[Example], described: Sequence[Descriptors], model: Arrays | None
    ) -> None:
        self.examples, self.model = examples, model
        members = defaultdict(list)
        for row, example in enumerate(examples):
            for entity_id in example.shown:
                members[entity_id].append(row)
        self.members = {entity_id: np.array(rows) for entity_id, rows in members.items()}
        self.named = np.array([bool(example.shown) for example in examples])
        self.years = np.array([example.year for example in examples], float)
        self.siglip = Probe(np.stack([each.embedding for each in described]))
        self.dino = Probe(np.stack([each.class_token for each in described]))
        self.centre = np.mean([each.tokens.mean(axis=0) for each in described], axis=0)
        self.tokens = np.stack(
            [np.rint(self._tokens(each) * _LEVELS).clip(-127, 127).astype(np.int8) for each in described]
        )
        self.weights = np.stack([self._weights(each) for each in described], axis=1)
        self.anchors, self.names = self._learned_entities(model) if model else ({}, {})

    def compare(self, picture: Descriptors, code: np.ndarray | None, year: float | None) -> Evidence:
        """`code` is the network's for this picture, if there is a model."""
        cosines = self.dino.vectors @ picture.class_token
        order = np.argsort(-cosines - self.siglip.vectors @ picture.embedding, kind="stable")
        rows = np.r_[order[self.named[order]][:SHORTLIST], order[~self.named[order]][: SHORTLIST // 4]]
        matched, rematched = self._match(picture, rows)
        shown, refused = defaultdict(list), defaultdict(list)
        for place, row in enumerate(rows):
            for entity_id in self.examples[row].shown:
                shown[entity_id].append(place)
            for entity_id in self.examples[row].refused:
                refused[entity_id].append(place)

        votes = self.dino(picture.class_token), self.siglip(picture.embedding)
        nearness = np.exp(-np.square((self.years - (np.nan if year is None else year)) / YEARS) / 2) + 0.02
        shared = centred = np.zeros_like(picture.embedding)
        if self.model and code is not None:
            shared = into_shared(self.model, "picture", with_residual(self.model, picture.embedding, code))
            centred = picture.embedding - self.siglip.centre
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
            likeness.append([best, cosines[own].max()])
            doubt.append(np.exp((best - matched[refused[entity_id]].max(initial=best)) / SOFTNESS))
            similar.append(self.examples[rows[places[matched[places].argmax()]]].photo_id)
        return Evidence(np.array(list(shown)), np.array(kinds), np.array(likeness), np.array(doubt), similar)

    def co_occurrence(self, entity_ids: np.ndarray) -> np.ndarray:
        """(K, K): how often a photo of the row's entity shows the column's too, as a hall its campus."""
        shares = np.eye(len(entity_ids))
        place = {entity_id: index for index, entity_id in enumerate(entity_ids.tolist())}
        for entity_id, row in place.items():
            own = self.members[entity_id]
            for other, count in Counter(each for photo in own for each in self.examples[photo].shown).items():
                if other != entity_id and other in place:
                    shares[row, place[other]] = count / (len(own) + 1)
        return shares

    def _match(self, picture: Descriptors, rows: np.ndarray) -> list[np.ndarray]:
        """Patch similarity to those examples: weighed by DINOv2's attention, and by the learned saliency."""
        own, theirs = self._tokens(picture) / _LEVELS, self.tokens[rows].astype(np.float32)
        cosines = (theirs.reshape(-1, own.shape[1]) @ own.T).reshape(len(rows), -1, len(own))
        best, reverse = cosines.max(axis=1), cosines.max(axis=2)
        weights = zip(self._weights(picture), self.weights[:, rows], strict=True)
        return [patch_similarity(best, ours, reverse, others) for ours, others in weights]

    def _tokens(self, picture: Descriptors) -> np.ndarray:
        return unit(picture.tokens - self.centre)

    def _weights(self, picture: Descriptors) -> np.ndarray:
        frozen = picture.attention**1.25
        weights = np.stack([frozen, learned_saliency(self.model, picture.tokens, frozen)])
        return weights / weights.sum(axis=1, keepdims=True)

    def _learned_entities(self, model: Arrays) -> tuple[dict[int, np.ndarray], dict[int, np.ndarray]]:
        """Each entity in the shared space, from its present photos; and the embeddings of their names."""
        trained = model["entity_ids"].tolist()
        names = dict(zip(trained, model["entity_names"], strict=True))
        residuals = dict(zip(trained, model["entity_residuals"], strict=True))
        vectors = [
            (self.siglip.vectors[rows].sum(axis=0) + names.get(each, 0)) / len(rows) + residuals.get(each, 0)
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
