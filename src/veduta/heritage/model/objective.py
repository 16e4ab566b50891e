"""The joint objective of the heritage network and RotatE, on one random batch at a time."""

import copy
from collections.abc import Iterator

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from veduta.heritage.model import losses, rotate
from veduta.heritage.model.graph import Graph
from veduta.heritage.model.network import BRANCH, LAYERS, HeritageNetwork
from veduta.heritage.model.training_set import TrainingSet
from veduta.pretrained.device import best_device

BATCH = 64
GRAPH_SIZE = 32
# A long residual would leave the space that the shipped restorer and generator were trained in.
PICTURE_PENALTY = 0.5
ENTITY_PENALTY = 5.0


class Objective(nn.Module):
    """The network with the heads that only training needs, and the `rows` of `data` that it may see."""

    def __init__(
        self, data: TrainingSet, rows: np.ndarray, graph: Graph, embedding: rotate.RotatE | None, seed: int
    ) -> None:
        super().__init__()
        self.data, self.rows, self.graph = data, rows, graph
        self.random, self.generator = np.random.default_rng(seed), torch.Generator().manual_seed(seed)
        taught = {each for row in rows for each in data.examples[row].shown}
        self.entity_ids = np.array(sorted(taught), int)
        self.shown, self.refused = self._mask("shown"), self._mask("refused")
        kinds = np.array([data.categories[each] or "" for each in self.entity_ids], str)
        self.rivals = kinds[:, None] == kinds
        # Each entity's row in the graph, where it has one.
        self.in_graph = np.isin(self.entity_ids, graph.entity_ids)
        self.nodes = np.searchsorted(graph.entity_ids, self.entity_ids) * self.in_graph

        size, width = data.embeddings.shape[1], data.tokens.shape[-1]
        names = [data.names.get(each, np.zeros(size)) for each in self.entity_ids]
        self.names = np.array(names, np.float32).reshape(-1, size)
        self.frozen_entities = (self.shown.T @ data.embeddings + self.names) / self.shown.sum(0)[:, None]

        self.network = HeritageNetwork(width, size)
        self.embedding = copy.deepcopy(embedding)
        self.rebuild = nn.Linear(BRANCH, width)
        self.classify = nn.Linear(LAYERS * BRANCH, max(1, len(self.entity_ids)))
        self.from_graph = nn.Parameter(torch.zeros(2 * GRAPH_SIZE, size))
        self.to_graph = nn.Parameter(torch.zeros(size, 2 * GRAPH_SIZE))
        self._centre()

    def losses(self) -> Iterator[tuple[str, Tensor]]:
        """Those that apply to one random batch, by name."""
        data, bridges, rows = self.data, self.network.bridges, self._batch()
        encoded = self.network(_tensor(data.tokens[rows]).float(), _tensor(data.attention[rows]))
        residuals = encoded.code @ self.network.residual
        pictures = bridges["picture"](_tensor(data.embeddings[rows]) + residuals)
        entity_residuals = self.entity_residuals()
        lengths = [each.square().sum() / max(len(each), 1) for each in (residuals, entity_residuals)]
        yield "residual", PICTURE_PENALTY * lengths[0] + ENTITY_PENALTY * lengths[1]
        yield "decoupling", losses.decoupling_loss(encoded.shape, encoded.culture)
        yield "reconstruction", F.mse_loss(self.rebuild(encoded.shape), encoded.plain)

        captions = _tensor(data.captions[rows])
        written = captions >= 0
        texts = bridges["text"](_tensor(data.texts)[captions[written]])
        yield "sample", losses.sample_loss(pictures[written], texts, captions[written])

        entities = bridges["entity"](_tensor(self.frozen_entities) + entity_residuals)
        if len(entities):
            shown, refused = _tensor(self.shown[rows]), _tensor(self.refused[rows])
            rival = shown.float() @ _tensor(self.rivals).float() > 0
            yield "saliency", losses.saliency_loss(encoded.bag, shown.float() @ shown.float().T > 0)
            yield "classification", losses.contrastive(self.classify(encoded.culture.flatten(1)), shown)
            yield "entity", losses.entity_loss(pictures, entities, shown, rival, refused)

        made, source = np.nonzero(data.sources[:, None] == rows)
        generated = bridges["generated"](_tensor(data.derived[made]))
        pairs = [(pictures[written], texts), (pictures[source], generated)]
        yield "unification", losses.unification_loss([pictures, texts, entities, generated], pairs)

        if self.embedding is not None:
            triples = self.graph.triples[self.random.integers(len(self.graph.triples), size=BATCH)]
            yield "graph", self.embedding.loss(_tensor(triples), self.generator)
            yield "relation", self._relation_loss(self.embedding, pictures @ self.to_graph, rows)

    def _relation_loss(self, embedding: rotate.RotatE, pictures: Tensor, rows: np.ndarray) -> Tensor:
        """H11 on facts about what the batch shows. An end with no photo stands for itself."""
        photo, entity = np.nonzero(self.shown[rows] & self.in_graph)
        photo_of = np.full(len(self.graph.entity_ids), -1)
        photo_of[self.nodes[entity]] = photo
        fact, side = np.nonzero(photo_of[self.graph.triples[:, [0, 2]]] >= 0)
        drawn = self.random.permutation(len(fact))[:BATCH]
        triples, side = self.graph.triples[fact[drawn]], side[drawn]
        near, far = np.where(side, triples[:, [2, 0]].T, triples[:, [0, 2]].T)
        phases = F.embedding(_tensor(triples[:, 1]), embedding.phases) * _tensor(1 - 2 * side)[:, None]
        ends = torch.cat([pictures, embedding.entities])
        others = np.where(photo_of[far] >= 0, photo_of[far], len(pictures) + far)
        shifts = self.random.integers(1, len(photo_of), (len(far), rotate.NEGATIVES))
        negatives = len(pictures) + (far[:, None] + shifts) % len(photo_of)
        own, other, false = (F.embedding(_tensor(each), ends) for each in (photo_of[near], others, negatives))
        return losses.relation_loss(own, phases, other, false)

    def entity_residuals(self) -> Tensor:
        if self.embedding is None:
            return self.from_graph.new_zeros(self.names.shape)
        nodes = F.embedding(_tensor(self.nodes), self.embedding.entities)
        return nodes * _tensor(self.in_graph)[:, None] @ self.from_graph

    def _batch(self) -> np.ndarray:
        """Each photo comes with another of its entity, without which the saliency scorer learns nothing."""
        if len(self.rows) <= BATCH:
            return self.random.permutation(self.rows)
        first = self.random.choice(self.rows, BATCH // 2, replace=False)
        mates = self.shown[first].astype(np.float32) @ self.shown[self.rows].T
        second = self.rows[(mates + self.random.random(mates.shape)).argmax(axis=1)]
        return self.random.permutation(np.union1d(first, second))

    def _mask(self, field: str) -> np.ndarray:
        """(N, E), false for the rows that are held out."""
        mask = np.zeros((len(self.data.examples), len(self.entity_ids)), bool)
        for row in self.rows:
            mask[row] = np.isin(self.entity_ids, getattr(self.data.examples[row], field))
        return mask

    @torch.no_grad()
    def _centre(self) -> None:
        data, network = self.data, self.network
        means = torch.from_numpy(data.tokens[self.rows[:256]]).mean(2, dtype=torch.float32)
        network.centre[:] = means.mean(0)
        network.spread[:] = (means - network.centre).square().mean((0, 2)).sqrt().clamp(min=0.1)[:, None]
        captions = data.captions[self.rows]
        for modality, vectors in {
            "picture": data.embeddings[self.rows],
            "generated": data.embeddings[self.rows],
            "text": data.texts[captions[captions >= 0]],
            "entity": self.frozen_entities,
        }.items():
            # Shrunk, so that a modality's only member does not become the zero vector.
            shift = network.get_parameter(f"bridges.{modality}.shift")
            shift[:] = torch.from_numpy(vectors.sum(0) / (len(vectors) + 0.5))


def total_loss(terms: dict[str, Tensor]) -> Tensor:
    def term(name: str) -> Tensor:
        return terms.get(name, terms["residual"].new_zeros(()))

    return (
        term("saliency")
        + losses.disentangling_loss(term("decoupling"), term("reconstruction"), term("classification"))
        + losses.alignment_loss(term("sample"), term("entity"), term("relation"))
        + term("graph")
        + 0.25 * term("unification")
        + term("residual")
    )


def _tensor(array: np.ndarray) -> Tensor:
    array = array.astype(np.float32) if array.dtype == np.float64 else array
    return torch.from_numpy(array).to(best_device())
