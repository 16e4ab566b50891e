"""A picture reduced to what recognition compares: two embeddings, and its most salient patches.

DINOv2 looks twice, the second time only where it looked hardest the first. In archives a building is
often a tenth of the frame, and this second look is worth more than anything that is trained.
"""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors import SafetensorError
from safetensors.numpy import load, save

from veduta.heritage.model.features import photo_features
from veduta.heritage.model.shared_space import unit
from veduta.heritage.model.tokens import SIDE
from veduta.pretrained.encoders import DinoFeatures, extract_features
from veduta.progress import Progress, silent
from veduta.store.database import Store
from veduta.store.embeddings import load_embeddings

PATCHES = 64
CHUNK = 16


@dataclass(frozen=True)
class Sketch:
    meaning: np.ndarray  # (D,): SigLIP's, unit
    summary: np.ndarray  # (W,): DINOv2's of both looks, unit
    levels: np.ndarray  # (PATCHES, W), int8
    scale: np.ndarray  # (W,)
    attention: np.ndarray  # (PATCHES,)

    @property
    def tokens(self) -> np.ndarray:
        return self.levels * self.scale


def salient_box(attention: np.ndarray, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """(left, top, right, bottom) around the middle three quarters of the sharpened attention."""
    mass = attention.reshape(SIDE, SIDE) ** 2 / np.square(attention).sum()
    ends = []
    for profile, length in zip((mass.sum(axis=0), mass.sum(axis=1)), size, strict=True):
        low, high = np.interp([0.12, 0.88], np.r_[0, profile.cumsum()], np.linspace(0, 1, SIDE + 1))
        ends.append((int(max(0, low - 0.03) * length), int(np.ceil(min(1, high + 0.03) * length))))
    (left, right), (top, bottom) = ends
    return left, top, right, bottom


def sketch_images(images: Sequence[Image.Image], meaning: np.ndarray, whole: DinoFeatures) -> list[Sketch]:
    boxes = [salient_box(each, image.size) for image, each in zip(images, whole.attention, strict=True)]
    close = extract_features([image.crop(box) for image, box in zip(images, boxes, strict=True)])
    return sketch_looks(meaning, [whole, close])


def sketch_looks(meaning: np.ndarray, looks: Sequence[DinoFeatures]) -> list[Sketch]:
    sketches = []
    for row, summary in enumerate(unit(np.sum([unit(look.class_token) for look in looks], axis=0))):
        attention = np.concatenate([look.attention[row] for look in looks])
        chosen = np.argsort(-attention, kind="stable")[:PATCHES]
        tokens = np.concatenate([look.patches[row] for look in looks], dtype=np.float32)[chosen]
        scale = np.abs(tokens).max(axis=0).clip(1e-6) / 127
        levels = np.rint(tokens / scale).astype(np.int8)
        sketches.append(Sketch(meaning[row], summary, levels, scale, attention[chosen]))
    return sketches


def library_sketches(
    store: Store, photo_ids: Sequence[str], progress: Progress = silent, keep: bool = True
) -> list[Sketch]:
    """In the order asked; each photo needs an embedding under the library's model. `keep` caches new ones."""
    meaning = dict(zip(photo_ids, load_embeddings(store, store.model, photo_ids)[1], strict=True))
    files = {each: _file(store, each) for each in photo_ids}
    found = {each: sketch for each in photo_ids if (sketch := _load(files[each], meaning[each]))}
    missing = [each for each in photo_ids if each not in found]
    for start in range(0, len(missing), CHUNK):
        progress("Looking closer", start, len(missing))
        ids = missing[start : start + CHUNK]
        images = [Image.open(store.thumbnail(each)) for each in ids]
        made = sketch_images(images, np.stack([meaning[each] for each in ids]), photo_features(store, ids))
        for each, sketch in zip(ids, made, strict=True):
            found[each] = sketch
            if keep:
                files[each].parent.mkdir(parents=True, exist_ok=True)
                files[each].write_bytes(save({k: v for k, v in vars(sketch).items() if k != "meaning"}))
    return [found[each] for each in photo_ids]


def trim_sketches(store: Store, needed: Collection[str]) -> None:
    """Drop the cached sketches of all other photos, and of earlier versions of these."""
    folder, names = store.cache / "sketches", {_file(store, each).name for each in needed}
    for entry in os.scandir(folder) if folder.is_dir() else []:
        if entry.name not in names:
            Path(entry).unlink(missing_ok=True)


def _file(store: Store, photo_id: str) -> Path:
    """By checksum, since a retouched file keeps its id."""
    row = store.db.execute("SELECT checksum FROM photos WHERE id = ?", (photo_id,)).fetchone()
    return store.cache / "sketches" / (row[0] if row else photo_id)


def _load(file: Path, meaning: np.ndarray) -> Sketch | None:
    try:
        return Sketch(meaning, **load(file.read_bytes()))
    except (OSError, SafetensorError):  # absent, or cut short by a crash
        return None
