"""Fit the models behind P6, P7 and P8: python -m recipes.rewards OPEN_PHOTOS

Real and generated pictures come from the same photos, get the same mild grades, and pass through the same
resize and codec, so that the probe can learn neither subject, taste nor codec. Every tenth photo is held out.
"""

import argparse
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
import torch.nn.functional as F
from numpy.random import Generator
from PIL import Image
from safetensors.torch import load_file, save_file
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from torch import Tensor

from recipes.faults import FAULTS
from recipes.grades import random_grade
from recipes.preference import make_data, open_photos
from veduta.pretrained.device import fast_precision
from veduta.promotion.generate.painters import library_painter
from veduta.promotion.relight.lights import LIGHTS
from veduta.promotion.relight.scene import Scene
from veduta.promotion.rewards.judges import SIDE, colour_evidence, layout_features, probe_features
from veduta.promotion.taste.grades import effect_of
from veduta.promotion.taste.preference import preference_model
from veduta.store.database import Store
from veduta.vision.colour import to_tensor
from veduta.weights import shipped

WORKING_SIDE = 2 * SIDE
REGIONS = 16

Examples = Iterator[tuple[int, Tensor]]  # a photo's number, and a picture (1, 3, H, W) made from it


def real(images: list[Image.Image], random: Generator) -> Examples:
    for number, image in enumerate(images):
        yield number, to_tensor([image], WORKING_SIDE)


def faulty(images: list[Image.Image], random: Generator) -> Examples:
    for number, rgb in real(images, random):
        yield number, FAULTS[number % len(FAULTS)](rgb, random).clamp(0, 1)


def relit(images: list[Image.Image], random: Generator) -> Examples:
    """The built-in generator's own pictures, most of them stronger than it would make by default."""
    with TemporaryDirectory() as empty:
        painters = [library_painter(Store(Path(empty)), name) for name in LIGHTS]
    for number in range(0, len(images), 9):
        scene = Scene(images[number].reduce(2), fine=False)
        for choice in random.choice(len(painters), 2, replace=False):
            painting = painters[choice].paint(scene, seed=number, strength=random.uniform(1, 2))
            if painting.light:
                yield number, to_tensor([painting.image], WORKING_SIDE)


def delivered(rgb: Tensor, random: Generator) -> Image.Image:
    if random.random() < 0.5:
        rgb = rgb.lerp(random_grade(random)(rgb.flatten(2)).view_as(rgb), random.uniform(0.5, 1))
    file = io.BytesIO()
    Image.fromarray((rgb[0].permute(1, 2, 0) * 255).round().byte().numpy()).save(file, "JPEG", quality=90)
    return Image.open(file)


@torch.no_grad()
def features_of(examples: Examples, random: Generator) -> dict[str, Tensor]:
    parts = []
    while batch := list(islice(examples, 16)):
        pixels = to_tensor([delivered(rgb, random) for _, rgb in batch], SIDE)
        with fast_precision():
            parts.append((torch.tensor([number for number, _ in batch]), probe_features(pixels)))
    return dict(zip(("photo", "features"), map(torch.cat, zip(*parts, strict=True)), strict=True))


@torch.no_grad()
def fit_regions(images: list[Image.Image]) -> Tensor:
    with fast_precision():
        patches = torch.cat([layout_features(batch) for batch in to_tensor(images, SIDE).split(16)])
    centres = KMeans(REGIONS, n_init=1, random_state=0).fit(patches.flatten(0, 1).numpy()).cluster_centers_
    return F.normalize(torch.from_numpy(centres), dim=1)


@torch.no_grad()
def fit_reading(shards: list[Path], images: list[Image.Image]) -> dict[str, Tensor]:
    """P8: ridge regression from one photo's evidence to the grade that the model reads in its whole set."""
    model = preference_model()
    sets = torch.cat([load_file(shard)["evidence"].float() for shard in shards])
    effects = effect_of(model.decode(model.hidden(sets))[0]).repeat_interleave(sets.shape[1], 0)
    evidence = ((sets - sets.mean((0, 1))) / model.spread).flatten(0, 1)
    ridge = evidence.T.cov() + 0.5 * torch.eye(evidence.shape[1])
    reading = torch.linalg.solve(ridge, evidence.T @ effects / len(evidence)) / model.spread[:, None]
    return {"reading": reading.contiguous(), "ordinary": colour_evidence(to_tensor(images, SIDE)).mean(0)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--run", type=Path, default=Path("runs/rewards"))
    options = parser.parse_args()
    options.run.mkdir(parents=True, exist_ok=True)
    kinds = {}
    for seed, make in enumerate((real, faulty, relit)):
        if not (file := options.run / f"{make.__name__}.safetensors").exists():
            torch.manual_seed(seed)
            random = np.random.default_rng(seed)
            save_file(features_of(make(open_photos(options.data), random), random), file)
        kinds[make.__name__] = load_file(file)

    features, photo = (
        torch.cat([kind[name] for kind in kinds.values()]).numpy() for name in ("features", "photo")
    )
    names = np.concatenate([[name] * len(kind["photo"]) for name, kind in kinds.items()])
    is_real, held_out = names == "real", photo % 10 == 0
    mean, spread = features.mean(0), features.std(0)
    standard = (features - mean) / spread
    probe = LogisticRegression(C=0.01, class_weight="balanced", max_iter=300)
    logits = probe.fit(standard[~held_out], is_real[~held_out]).decision_function(standard)
    for name in list(kinds)[1:]:
        judged = held_out & (is_real | (names == name))
        print(f"held out, real against {name}: AUC {roc_auc_score(is_real[judged], logits[judged]):.3f}")

    if not (regions := options.run / "regions.safetensors").exists():
        save_file({"centres": fit_regions(open_photos(options.data)[1::4])}, regions)
    weight = probe.coef_[0] / spread
    weights = {"weight": weight, "bias": probe.intercept_ - weight @ mean}
    tensors = {name: torch.tensor(values, dtype=torch.float32) for name, values in weights.items()}
    _, *shards = make_data(options.data, options.run.with_name("preference"), 2)
    tensors |= load_file(regions) | fit_reading(shards, open_photos(options.data)[1::2])
    save_file(tensors, shipped("rewards"))


if __name__ == "__main__":
    main()
