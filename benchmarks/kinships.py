"""RotatE on Kinships, filtered, beside PyKEEN's at the same size, epochs, batch and filtered negatives.

python -m benchmarks.kinships        (needs `pip install pykeen`, which carries the data)
"""

import argparse

import torch
from pykeen.datasets import Kinships
from pykeen.evaluation import RankBasedEvaluator
from pykeen.losses import NSSALoss
from pykeen.models import RotatE as TheirRotatE
from pykeen.training import SLCWATrainingLoop

from veduta.heritage.model import rotate


@torch.no_grad()
def filtered_mrr(model, asked, known):
    """Of heads and tails; other true answers are left out of each ranking, and ties share their ranks."""
    count = len(model.entities)
    true = torch.zeros(count, len(model.phases), count, dtype=torch.bool)
    true[known[:, 0], known[:, 1], known[:, 2]] = True
    everyone = torch.arange(count).expand(len(asked), -1)
    heads, relations, tails = asked.T
    ranks = []
    for distances, answers, filtered in (
        (model.tail_distances(asked, everyone), tails, true[heads, relations]),
        (model.head_distances(asked, everyone), heads, true[:, relations, tails].T),
    ):
        own, others = distances.gather(1, answers[:, None]), distances.masked_fill(filtered, torch.inf)
        ranks.append(1 + (others < own).sum(1) + (others == own).sum(1) / 2)
    return torch.cat(ranks).reciprocal().mean().item()


def ours(splits, size, epochs):
    generator = torch.Generator().manual_seed(0)
    model = rotate.RotatE(splits[0], size, generator)
    rotate.train_rotate(model, splits[0], epochs, generator)
    return filtered_mrr(model, splits[2], torch.cat(splits))


def theirs(data, splits, size, epochs, loss, learning_rate):
    model = TheirRotatE(triples_factory=data.training, embedding_dim=size, loss=loss, random_seed=0)
    SLCWATrainingLoop(
        model=model,
        triples_factory=data.training,
        optimizer=torch.optim.Adam(model.parameters(), learning_rate),
        negative_sampler_kwargs={"num_negs_per_pos": rotate.NEGATIVES, "filtered": True},
        automatic_memory_optimization=False,
    ).train(data.training, num_epochs=epochs, batch_size=rotate.BATCH, use_tqdm=False)
    results = RankBasedEvaluator().evaluate(
        model, splits[2], batch_size=256, additional_filter_triples=splits[:2], use_tqdm=False
    )
    return results.get_metric("both.realistic.inverse_harmonic_mean_rank")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=32, help="complex numbers per entity")
    parser.add_argument("--epochs", type=int, default=20)
    options = parser.parse_args()
    data = Kinships()
    splits = [each.mapped_triples for each in (data.training, data.validation, data.testing)]
    common = (data, splits, options.size, options.epochs)
    print(f"{ours(*common[1:]):.3f}  veduta")
    print(f"{theirs(*common, None, rotate.LEARNING_RATE):.3f}  PyKEEN, its default loss")
    same_loss = NSSALoss(margin=rotate.MARGIN)
    print(f"{theirs(*common, same_loss, rotate.LEARNING_RATE):.3f}  PyKEEN, self-adversarial loss")


if __name__ == "__main__":
    main()
