"""DINOv2's tokens in the form that the heritage network takes, and the network's answer as arrays."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from veduta.heritage.model.features import photo_features
from veduta.heritage.model.saved import Arrays
from veduta.pretrained.encoders import DinoFeatures
from veduta.progress import Progress, silent
from veduta.store.database import Store

CHUNK = 64
SIDE = 16

Grid = tuple[np.ndarray, np.ndarray]
"""Three layers of 8 × 8 tokens (N, 3, 64, W) as float16, and the attention on them (N, 64)."""


def grid_of(features: DinoFeatures) -> Grid:
    last = _quarter(features.patches.astype(np.float32)) / 4
    tokens = np.concatenate([features.earlier, last[:, None]], axis=1, dtype=np.float16)
    return tokens, _quarter(features.attention[..., None])[..., 0]


def library_grids(store: Store, photo_ids: Sequence[str], progress: Progress = silent) -> Iterator[Grid]:
    for start in range(0, len(photo_ids), CHUNK):
        progress("Reading photos", start, len(photo_ids))
        yield grid_of(photo_features(store, photo_ids[start : start + CHUNK]))


def encode(model: Arrays, grids: Iterable[Grid], culture_only: bool = False) -> np.ndarray:
    """Each picture's fused features (H7), or the culture branch's share of them."""
    import torch

    from veduta.heritage.model.network import HeritageNetwork
    from veduta.pretrained.device import best_device

    network, device = HeritageNetwork(len(model["scorer"]), model["residual"].shape[1]), best_device()
    network.load_state_dict({name: torch.tensor(model[name]) for name in network.state_dict()})
    network.eval().requires_grad_(False).to(device)
    codes = []
    for grid in grids:
        encoded = network(*(torch.from_numpy(each).to(device).float() for each in grid))
        codes.append((encoded.culture_code if culture_only else encoded.code).cpu().numpy())
    return np.concatenate(codes)


def _quarter(patches: np.ndarray) -> np.ndarray:
    """(N, 256, C) to (N, 64, C), by summing blocks of 2 × 2."""
    blocks = patches.reshape(len(patches), SIDE // 2, 2, SIDE // 2, 2, -1)
    return blocks.sum(axis=(2, 4)).reshape(len(patches), SIDE**2 // 4, -1)
