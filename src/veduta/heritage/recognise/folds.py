"""Which photos are held out from which training run."""

from collections import Counter

import numpy as np

from veduta.heritage.model.examples import Example

FOLDS = 3
ENOUGH_HELD_OUT = 200
SAME_PICTURE = 0.95  # cosine; a second scan or a slight crop would make any model look good


def held_out_rows(examples: list[Example], embeddings: np.ndarray, seed: int) -> list[np.ndarray]:
    """Up to FOLDS disjoint sets of rows, each an even share of every entity; fewer where that is plenty.

    Copies of one picture stay together, and each entity keeps a photo outside each set.
    """
    first_copy = (embeddings @ embeddings.T >= SAME_PICTURE).argmax(axis=1)
    for row, earlier in enumerate(first_copy):
        first_copy[row] = first_copy[earlier]
    originals = np.random.default_rng(seed).permutation(np.unique(first_copy)).tolist()
    originals.sort(key=lambda row: examples[row].shown)
    fold_of = np.zeros(len(examples), int)
    fold_of[originals] = np.arange(len(originals)) % FOLDS
    fold_of = fold_of[first_copy]

    folds: list[np.ndarray] = []
    for fold in range(FOLDS):
        taught = Counter(each for row in np.flatnonzero(fold_of != fold) for each in examples[row].shown)
        rows = [
            row
            for row in np.flatnonzero(fold_of == fold)
            if all(taught[each] for each in examples[row].shown) and not _only_refused(examples[row])
        ]
        if 0 < len(rows) < len(examples) and sum(map(len, folds)) < ENOUGH_HELD_OUT:
            folds.append(np.array(rows))
    return folds


def _only_refused(example: Example) -> bool:
    """Nobody has said what such a photo does show, so no answer on it can be marked right."""
    return bool(example.refused) and not example.shown
