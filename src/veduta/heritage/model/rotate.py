"""RotatE (Sun et al., 2019): entities are complex vectors, and a relation turns its head onto its tail."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

MARGIN = 6.0
NEGATIVES = 16
BATCH = 256
LEARNING_RATE = 0.02


def rotate(vectors: Tensor, phases: Tensor) -> Tensor:
    """h ∘ r. vectors: (..., 2K), real parts first. phases: (..., K), in radians."""
    real, imaginary = vectors.chunk(2, dim=-1)
    cos, sin = phases.cos(), phases.sin()
    return torch.cat([real * cos - imaginary * sin, real * sin + imaginary * cos], dim=-1)


def distance(first: Tensor, second: Tensor) -> Tensor:
    """The sum of the moduli of the K complex differences."""
    real, imaginary = (first - second).chunk(2, dim=-1)
    return (real.square() + imaginary.square() + 1e-12).sqrt().sum(-1)


def self_adversarial_loss(true: Tensor, false: Tensor, margin: float = MARGIN) -> Tensor:
    """Distances of true triples (B,) and of false ones (B, N) to losses (B,).

    The false triples that look truest weigh most; the weights themselves get no gradient.
    """
    weights = (-false).softmax(-1).detach()
    return F.softplus(true - margin) + (weights * F.softplus(margin - false)).sum(-1)


class RotatE(nn.Module):
    """Triples are rows of (head, relation, tail) numbers."""

    known: Tensor

    def __init__(self, triples: Tensor, size: int, generator: torch.Generator) -> None:
        super().__init__()
        entities, relations = int(triples[:, [0, 2]].max()) + 1, int(triples[:, 1].max()) + 1
        # At this spread two random entities start about one margin apart.
        spread = MARGIN / size
        self.entities = nn.Parameter((torch.rand(entities, 2 * size, generator=generator) * 2 - 1) * spread)
        self.phases = nn.Parameter((torch.rand(relations, size, generator=generator) * 2 - 1) * math.pi)
        self.register_buffer("known", self._keys(*triples.T).sort().values)

    def tail_distances(self, triples: Tensor, tails: Tensor) -> Tensor:
        """(B, N): each triple's distance with its tail replaced by each of `tails` (B, N)."""
        turned = rotate(F.embedding(triples[:, 0], self.entities), F.embedding(triples[:, 1], self.phases))
        return distance(turned[:, None], F.embedding(tails, self.entities))

    def head_distances(self, triples: Tensor, heads: Tensor) -> Tensor:
        turned = rotate(F.embedding(triples[:, 2], self.entities), -F.embedding(triples[:, 1], self.phases))
        return distance(turned[:, None], F.embedding(heads, self.entities))

    def loss(self, triples: Tensor, generator: torch.Generator) -> Tensor:
        """Half of the false triples have another head, and half another tail."""
        shape = (2, len(triples), NEGATIVES // 2)
        heads, tails = torch.randint(len(self.entities), shape, generator=generator).to(triples.device)
        false = torch.cat([self.head_distances(triples, heads), self.tail_distances(triples, tails)], dim=1)
        # In a small graph a "false" triple is often true, and would part two buildings of one architect.
        head, relation, tail = triples.T[..., None]
        keys = torch.cat([self._keys(heads, relation, tail), self._keys(head, relation, tails)], dim=1)
        true = self.known[torch.searchsorted(self.known, keys).clamp(max=len(self.known) - 1)] == keys
        own = self.tail_distances(triples, tail)[:, 0]
        return self_adversarial_loss(own, false.masked_fill(true, 100 * MARGIN)).mean()

    def _keys(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        return (heads * len(self.phases) + relations) * len(self.entities) + tails


def train_rotate(model: RotatE, triples: Tensor, epochs: int, generator: torch.Generator) -> None:
    # Phases span radians and entities a fraction of that, so each gets a step of its own size.
    optimiser = torch.optim.Adam(
        [
            {"params": [model.entities], "lr": LEARNING_RATE},
            {"params": [model.phases], "lr": 4 * LEARNING_RATE},
        ]
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.05, epochs)
    for _ in range(epochs):
        for batch in torch.randperm(len(triples), generator=generator).split(BATCH):
            optimiser.zero_grad()
            model.loss(triples[batch], generator).backward()
            optimiser.step()
        schedule.step()
