"""Everything that the network is trained on."""

from dataclasses import dataclass

import numpy as np

from veduta.heritage.model.examples import Example
from veduta.heritage.model.saved import Arrays
from veduta.heritage.model.tokens import CHUNK, encode


@dataclass(frozen=True)
class TrainingSet:
    examples: list[Example]  # N
    embeddings: np.ndarray  # (N, D): SigLIP's
    tokens: np.ndarray  # (N, 3, 64, W), float16
    attention: np.ndarray  # (N, 64)
    captions: np.ndarray  # (N,): a row of `texts`, or -1
    texts: np.ndarray  # (T, D)
    names: dict[int, np.ndarray]  # by entity id
    categories: dict[int, str | None]
    sources: np.ndarray  # (M,): the row of the photo that each derived picture was made from
    derived: np.ndarray  # (M, D)


def training_codes(model: Arrays, data: TrainingSet, rows: np.ndarray) -> np.ndarray:
    parts = (rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK))
    return encode(model, ((data.tokens[part], data.attention[part]) for part in parts))
