"""Fit P8's encoder, after `recipes.preference`: python -m recipes.grade_reader OPEN_PHOTOS"""

import argparse
from pathlib import Path

import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from torch import Tensor

from recipes.preference import make_data, open_photos
from veduta.promotion.rewards.preference import SIDE, colour_evidence
from veduta.promotion.taste.grades import effect_of
from veduta.promotion.taste.preference import preference_model
from veduta.vision.colour import to_tensor
from veduta.weights import shipped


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
    parser.add_argument("--run", type=Path, default=Path("runs/preference"))
    options = parser.parse_args()
    _, *shards = make_data(options.data, options.run, 2)
    save_file(fit_reading(shards, open_photos(options.data)[1::2]), shipped("grade-reader"))


if __name__ == "__main__":
    main()
