"""What each part of recognition adds on Iowa: first candidate right without it, on the recognition splits.

python -m benchmarks.ablation DATA

Here the taught photos come with their captions and dates, and the buildings with their facts, so that
every loss has something to work on. The weights stay at their priors, so that rows differ in one thing.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from benchmarks.harness import arguments
from benchmarks.splits import COLLECTIONS, SEEDS, bare_library, print_means, read_labels, split
from veduta.heritage.model.features import photo_features, photo_tokens
from veduta.heritage.model.gathering import gather_training_set, read_examples, read_graph
from veduta.heritage.model.tokens import encode
from veduta.heritage.model.training import Trainer
from veduta.heritage.recognise.cached_descriptors import photo_descriptors
from veduta.heritage.recognise.calibration import Calibration
from veduta.heritage.recognise.descriptors import pool_views
from veduta.heritage.recognise.evidence import KINDS, TRAINED_KINDS, Gallery
from veduta.progress import silent
from veduta.store.embeddings import load_embeddings

PARTS = {
    "saliency scorer": ["saliency"],
    "biased attention (H1)": ["biased attention"],
    "decoupling (H4, H5)": ["decoupling", "reconstruction", "classification"],
    "sample level (H9)": ["sample"],
    "entity level (H10)": ["entity"],
    "relation level (H11)": ["relation"],
    "unification (H17)": ["unification"],
}


class AblatedTrainer(Trainer):
    """`without` names losses to leave out, or "biased attention"."""

    def __init__(self, graph, without):
        super().__init__(graph, seed=0)
        self.without = without

    def objective(self, data, rows):
        objective = super().objective(data, rows)
        losses = objective.losses
        objective.losses = lambda: ((name, loss) for name, loss in losses() if name not in self.without)
        if "biased attention" in self.without:
            objective.network.saliency_bias.zero_()
        # Other losses reach the scorer too, through H1, so leaving out its own would not switch it off.
        objective.network.scorer.requires_grad_("saliency" not in self.without)
        return objective


def accuracy(trials, lacking=()):
    return np.mean(
        [
            each.entity_ids[Calibration().which(each.lacking(lacking)).argmax()] in shown
            for each, shown in trials
        ]
    )


def one_split(store, taught, asked, described, single_looks):
    data = gather_training_set(store, taught, silent)
    graph = read_graph(store, {each for example in taught for each in example.shown})
    batches = list(photo_tokens(store, [example.photo_id for example in asked]))

    def train(without=()):
        return AblatedTrainer(graph, without).train(data, np.arange(len(taught)), "")

    def ask(model, seen=described, dated=False):
        gallery = Gallery(taught, [seen[example.photo_id] for example in taught], model)
        return [
            (gallery.compare(seen[example.photo_id], code, example.year if dated else None), example.shown)
            for example, code in zip(asked, encode(model, batches), strict=True)
        ]

    model, all_but_space = train(), [kind for kind in KINDS if kind != "space"]
    trials = ask(model)
    yield "everything", accuracy(trials)
    yield "everything, the shared space alone", accuracy(trials, all_but_space)
    yield "with the asked photo's date", accuracy(ask(model, dated=True))
    yield "without the second look", accuracy(ask(model, single_looks))
    yield "without all that is trained", accuracy(trials, TRAINED_KINDS)
    for kind in KINDS:
        if kind != "date":
            yield f"without the evidence: {kind}", accuracy(trials, [kind])
    for part, losses in PARTS.items():
        trials = ask(train(losses))
        yield f"trained without {part}", accuracy(trials)
        yield f"trained without {part}, the shared space alone", accuracy(trials, all_but_space)


def main():
    options, figures = arguments(__doc__).parse_args(), defaultdict(list)
    collection = options.data / COLLECTIONS["iowa"]
    with bare_library(collection / "photos", options.library) as library:
        store, (labelled, _) = library.store, read_labels(library, collection)
        library.add(metadata=collection / "metadata.csv")
        examples = {example.photo_id: example for example in read_examples(store)}
        ids, embeddings = load_embeddings(store, store.model, [photo.id for photo in labelled])
        described = dict(zip(ids, photo_descriptors(store, ids), strict=True))
        single_looks = dict(zip(ids, pool_views(embeddings, [photo_features(store, ids)]), strict=True))
        for seed in SEEDS:
            taught, asked = (
                [replace(examples[photo.id], shown=(library.entity(photo.entity).id,)) for photo in side]
                for side in split(labelled, seed)
            )
            for name, value in one_split(store, taught, asked, described, single_looks):
                figures[name].append(value)
    print_means(figures)


if __name__ == "__main__":
    main()
