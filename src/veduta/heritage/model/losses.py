"""The heritage paper's losses. Each returns a scalar, which is zero where there is nothing to compare."""

from collections.abc import Sequence
from itertools import permutations

import torch
import torch.nn.functional as F
from torch import Tensor

from veduta.heritage.model.rotate import distance, rotate, self_adversarial_loss

TEMPERATURE = 0.1
HARD_NEGATIVES = 32
_NEVER = -1e4


def cosines(first: Tensor, second: Tensor) -> Tensor:
    return F.normalize(first, dim=-1) @ F.normalize(second, dim=-1).T


def contrastive(logits: Tensor, positive: Tensor) -> Tensor:
    """InfoNCE where a row may have several right columns. Rows that have none are left out."""
    losses = logits.logsumexp(-1) - logits.masked_fill(~positive, _NEVER).logsumexp(-1)
    return _mean(losses[positive.any(-1)])


def saliency_loss(bags: Tensor, same_entity: Tensor) -> Tensor:
    """Multiple-instance: a photo is a bag of patches, and those should count that recur with its entity."""
    itself = torch.eye(len(bags), dtype=torch.bool, device=bags.device)
    return contrastive((cosines(bags, bags) / TEMPERATURE).masked_fill(itself, _NEVER), same_entity & ~itself)


def decoupling_loss(shape: Tensor, culture: Tensor) -> Tensor:
    """H4 on standardised branches (B, L, K): their mean squared correlation, summed over the layers."""
    first, second = ((z - z.mean(0)) / (z.var(0, correction=0) + 1e-6).sqrt() for z in (shape, culture))
    return (torch.einsum("bli,blj->lij", first, second) / len(shape)).square().mean((1, 2)).sum()


def disentangling_loss(decoupling: Tensor, reconstruction: Tensor, classification: Tensor) -> Tensor:
    """H5."""
    return decoupling + 0.5 * reconstruction + 0.5 * classification


def alignment_loss(sample: Tensor, entity: Tensor, relation: Tensor) -> Tensor:
    """H8."""
    return 0.5 * sample + entity + 0.1 * relation


def sample_loss(pictures: Tensor, texts: Tensor, captions: Tensor) -> Tensor:
    """H9, both ways. `captions` (B,) numbers the texts: pairs with equal captions are all positives."""
    logits, same = cosines(pictures, texts) / TEMPERATURE, captions[:, None] == captions
    return (contrastive(logits, same) + contrastive(logits.T, same)) / 2


def entity_loss(pictures: Tensor, entities: Tensor, shown: Tensor, rival: Tensor, refused: Tensor) -> Tensor:
    """H10, with the positive in the denominator. The masks are (B, E); `rival` marks the same category.

    The negatives are the refused entities, then the rivals, then whichever look most alike.
    """
    similarity = cosines(pictures, entities)
    precedence = similarity.detach() + 4 * rival + 8 * refused + 16 * shown
    chosen = precedence.topk(min(HARD_NEGATIVES + 1, len(entities))).indices
    named = contrastive(similarity.gather(1, chosen) / TEMPERATURE, shown.gather(1, chosen))
    return named + _mean(similarity[refused].relu())


def relation_loss(pictures: Tensor, phases: Tensor, others: Tensor, negatives: Tensor) -> Tensor:
    """H11: each picture (B, 2K), rotated, should meet the fact's other end and no negative (B, N, 2K)."""
    turned = rotate(pictures, phases)
    return _mean(self_adversarial_loss(distance(turned, others), distance(turned[:, None], negatives)))


def unification_loss(modalities: Sequence[Tensor], pairs: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
    """H17 per dimension: the KL between each two modalities as diagonal Gaussians, plus L2 within pairs."""
    # The floor on the variance keeps a modality with few members from dominating.
    gaussians = [(each.mean(0), each.var(0, correction=0) + 0.1) for each in modalities if len(each) > 1]
    divergences = [
        ((other / own).log() + (own + (mean - other_mean).square()) / other - 1).mean() / 2
        for (mean, own), (other_mean, other) in permutations(gaussians, 2)
    ]
    gaps = [_mean((first - second).square().mean(-1)) for first, second in pairs]
    return sum(divergences + gaps, modalities[0].new_zeros(()))


def _mean(losses: Tensor) -> Tensor:
    return losses.sum() / max(len(losses), 1)
