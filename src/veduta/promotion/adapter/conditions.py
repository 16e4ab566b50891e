"""The joint encoder: taste and geography to v_cond (P1), and the entity condition c (H15)."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import torch
import torch.nn.functional as F
from torch import Tensor, nn

WIDTH = 96
EMBEDDING = 768  # the frozen SigLIP space
VISUAL = 128 + 5 + 1 + EMBEDDING  # a taste's colour, band energies, salient share and mean picture
SEEN = 12  # an anchor's own light: the mean and spread of L, a and b, in its sky and on its ground
ENTITY_TOKENS = 4
DROPOUT = 0.1
NEIGHBOURHOOD = 0.5  # the distance, in radii, over which an edge's weight falls by e


@dataclass(frozen=True)
class Conditions:
    """What is known for each of B pictures. Whatever is not known is zero."""

    visual: Tensor  # (B, VISUAL)
    words: Tensor  # (B, EMBEDDING): what the user says of their taste
    categories: Tensor  # (B, N, EMBEDDING): the nodes of the place's graph; zero rows are padding
    positions: Tensor  # (B, N, 2): east and north of the centre, in radii
    entity: Tensor  # (B, EMBEDDING): e
    description: Tensor  # (B, EMBEDDING): d
    seen: Tensor  # (B, SEEN)

    @classmethod
    def nothing(cls) -> Self:
        none = torch.zeros(1, EMBEDDING)
        visual, positions, seen = torch.zeros(1, VISUAL), torch.zeros(1, 1, 2), torch.zeros(1, SEEN)
        return cls(visual, none, none[None], positions, none, none, seen)

    @classmethod
    def together(cls, each: Sequence["Conditions"]) -> Self:
        columns = ([row for one in each for row in getattr(one, part.name)] for part in fields(cls))
        return cls(*(nn.utils.rnn.pad_sequence(column, batch_first=True) for column in columns))

    def to(self, device: torch.device) -> Self:
        return type(self)(*(getattr(self, part.name).to(device) for part in fields(self)))


@dataclass(frozen=True)
class Encoded:
    vector: Tensor  # (B, WIDTH): v_cond
    entity: Tensor  # (B, ENTITY_TOKENS, WIDTH): c
    nodes: Tensor  # (B, N, WIDTH)
    present: Tensor  # (B, N), bool
    gates: Tensor  # (B, 2): the mean weight that P1 gave to geography, and to taste


def edge_weights(categories: Tensor, positions: Tensor) -> Tensor:
    """(B, N, N): high between points that are close and of a like kind."""
    alike = (1 + categories @ categories.mT) / 2
    return alike * (-torch.cdist(positions, positions) / NEIGHBOURHOOD).exp()


def cross_gate(style: Tensor, geo: Tensor, by_style: nn.Module, by_geo: nn.Module) -> tuple[Tensor, Tensor]:
    """P1: σ(W_s E_style + b_s) ⊙ E_geo + σ(W_g E_geo + b_g) ⊙ E_style, and the two gates' means."""
    on_geo, on_style = by_style(style).sigmoid(), by_geo(geo).sigmoid()
    return on_geo * geo + on_style * style, torch.stack([on_geo.mean(1), on_style.mean(1)], 1)


class GraphAttention(nn.Module):
    """One GAT layer, with the log of each edge's weight added to its logit."""

    def __init__(self, heads: int = 4) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, WIDTH)
        self.ends = nn.Parameter(0.1 * torch.randn(2, heads, WIDTH // heads))

    def forward(self, nodes: Tensor, weights: Tensor, present: Tensor) -> Tensor:
        values = self.project(nodes).unflatten(2, self.ends.shape[1:])
        source, target = torch.einsum("bnhd,ehd->ebhn", values, self.ends)
        logits = F.leaky_relu(source[..., None] + target[..., None, :], 0.2) + (weights + 1e-9).log()[:, None]
        shares = logits.masked_fill(~present[:, None, None], -1e4).softmax(3)
        return nodes + F.elu(torch.einsum("bhnm,bmhd->bnhd", shares, values).flatten(2))


class JointEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.visual, self.words = nn.Linear(VISUAL, WIDTH), nn.Linear(EMBEDDING, WIDTH)
        self.node = nn.Linear(EMBEDDING + 2, WIDTH)
        self.graph = nn.ModuleList([GraphAttention(), GraphAttention()])
        self.seen = nn.Linear(SEEN, WIDTH, bias=False)
        self.no_style, self.no_place = (nn.Parameter(torch.randn(WIDTH)) for _ in range(2))
        self.by_style, self.by_geo = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.entity = nn.Sequential(
            nn.Linear(2 * EMBEDDING, WIDTH), nn.SiLU(), nn.Linear(WIDTH, ENTITY_TOKENS * WIDTH)
        )

    def forward(self, given: Conditions) -> Encoded:
        halves = torch.stack([given.visual.any(1), given.words.any(1)], 1) & self._kept(given.words)
        projected = torch.stack([self.visual(given.visual), self.words(given.words)], 1)
        style = _mean(projected, halves, self.no_style)

        present = given.categories.any(2) & self._kept(given.words)
        nodes = self.node(torch.cat([8 * given.categories, given.positions], 2))
        weights = edge_weights(given.categories, given.positions)
        for layer in self.graph:
            nodes = layer(nodes, weights, present)
        geo = _normed(_mean(nodes, present, self.no_place) + self.seen(given.seen))

        vector, gates = cross_gate(style, geo, self.by_style, self.by_geo)
        # H15: c = MLP([e; d]).
        said = torch.cat([given.entity * self._kept(given.words), given.description], 1)
        entity = self.entity(8 * said).unflatten(1, (-1, WIDTH))
        return Encoded(vector, _normed(entity), _normed(nodes), present, gates)

    def _kept(self, like: Tensor) -> Tensor:
        """In training each side is sometimes withheld, which teaches the null vectors."""
        if not self.training:
            return torch.ones_like(like[:, :1], dtype=torch.bool)
        return torch.rand_like(like[:, :1]) >= DROPOUT


def _mean(rows: Tensor, present: Tensor, null: Tensor) -> Tensor:
    count = present.sum(1, keepdim=True)
    return _normed(torch.where(count > 0, (rows * present[..., None]).sum(1) / count.clamp(min=1), null))


def _normed(rows: Tensor) -> Tensor:
    return F.layer_norm(rows, (WIDTH,))
