"""What the generator's recipes read from the training photos, and the two small tables made from it.

    python -m recipes.scenes DATA

writes weights/regions.safetensors (the probe that finds sky, buildings and people) and
weights/lights.safetensors (each light's words, and the skies of real photos in that light).
"""

import argparse
import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from safetensors.torch import load_file, save_file
from torch import Tensor

from veduta.pretrained.encoders import embed_pictures, embed_texts, extract_features
from veduta.promotion.relight.field import REGIONS, SIDE, blur, region, resized
from veduta.promotion.relight.lights import LIGHTS
from veduta.promotion.relight.prompts import PHRASES, embed_phrases
from veduta.promotion.relight.scene import matte_of
from veduta.promotion.relight.sky_gradient import measure_sky
from veduta.vision.colour import rgb_to_lab, to_tensor
from veduta.weights import shipped

RUN = Path("runs/anchored")
EXAMPLES = Path(__file__).with_name("region-examples.csv")
SKIES_PER_LIGHT = 12
SIZE = 48
REGION_WORDS = (
    "sky",
    "building",
    "trees",
    "lawn or pavement",
    "water",
    "people",
    "distant view",
    "rocks or vehicles",
)


@dataclass(frozen=True)
class Scenes:
    files: list[Path]
    rgb: Tensor  # (N, 3, SIZE, SIZE)
    regions: Tensor  # (N, len(REGIONS), 16, 16)
    meaning: Tensor  # (N, 768)


def read_scenes(data: Path) -> Scenes:
    files = _files(data)
    probe = load_file(shipped("regions"))
    regions = F.linear(_patches(files).float(), probe["weight"], probe["bias"]).softmax(2)
    rgb = _cached("rgb", files, lambda images: to_tensor(images, SIZE).numpy())
    return Scenes(files, rgb, regions.mT.unflatten(2, (16, 16)), _cached("meaning", files, embed_pictures))


def fit_regions(files: list[Path]) -> dict[str, Tensor]:
    """A logistic regression on the patches that lie close to one of the labelled groups of examples."""
    patches = _patches(files)
    number = {file.stem: index for index, file in enumerate(files)}
    centres, labels = [], []
    with EXAMPLES.open() as rows:
        for row in csv.DictReader(rows):
            places = [each.split(":") for each in row["patches"].split()]
            centres.append(torch.stack([patches[number[a], int(b)] for a, b in places]).float().mean(0))
            labels.append(REGIONS.index(row["region"]))
    patches = patches.flatten(0, 1)
    likeness = F.normalize(patches.float(), dim=1) @ F.normalize(torch.stack(centres), dim=1).T
    best, nearest = likeness.max(1)
    chosen = torch.cat([(best * (nearest == k)).topk(250).indices for k in range(len(labels))])
    chosen = chosen[best[chosen] > 0.5].unique()
    return _regression(patches[chosen].float(), torch.tensor(labels)[nearest[chosen]], 0.03)


def refit_regions(files: list[Path], probe: dict[str, Tensor]) -> dict[str, Tensor]:
    """Learn again from the probe's own tidied answers: the sky as cut to the pixel, the rest smoothed.

    The first probe lets buildings spill into the sky, and finds specks of sky in lawns.
    """
    patches = _patches(files)[::2].float()
    regions = F.linear(patches, **probe).softmax(2).mT.unflatten(2, (16, 16))
    skies = []
    for file, coarse in zip(files[::2], regions, strict=True):
        pixels = np.asarray(Image.open(file).resize((256, 256), Image.Resampling.BOX), np.float32) / 255
        matte = matte_of(pixels, coarse[None])
        skies.append(torch.from_numpy(matte.alpha) if matte else torch.zeros(256, 256))
    sky = F.avg_pool2d(torch.stack(skies)[:, None], 16)
    rest = (regions[:, 1:] + blur(regions[:, 1:], 1)).square() + 1e-9
    targets = torch.cat([sky, (1 - sky) * rest / rest.sum(1, keepdim=True)], 1)
    return _regression(patches.flatten(0, 1), targets.flatten(2).mT.flatten(0, 1), 0.002)


def _regression(inputs: Tensor, targets: Tensor, decay: float) -> dict[str, Tensor]:
    probe = torch.nn.Linear(inputs.shape[1], len(REGIONS))
    optimiser = torch.optim.LBFGS(probe.parameters(), max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = F.cross_entropy(probe(inputs), targets) + decay * probe.weight.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return dict(probe.state_dict())


def fit_lights(scenes: Scenes) -> dict[str, Tensor]:
    texts = embed_phrases([light.words[0] for light in LIGHTS.values()])
    regions = resized(scenes.regions, SIDE)
    stops, _ = measure_sky(rgb_to_lab(resized(scenes.rgb, SIDE)), regions)
    fit = scenes.meaning @ (texts - texts.mean(0)).T
    fit[region(regions, "sky").mean((1, 2, 3)) < 0.2] = -1
    best = fit.topk(SKIES_PER_LIGHT, 0).indices.T
    phrases = embed_phrases(PHRASES)
    table = {
        "texts": texts,
        "skies": stops[best],
        "phrases": phrases,
        # Compared along the directions in which photos differ, phrases lose most of their language.
        "directions": torch.linalg.svd(scenes.meaning - scenes.meaning.mean(0), full_matrices=False).Vh[:128],
        "regions": torch.from_numpy(embed_texts(REGION_WORDS)),
    }
    return {name: rows.half().contiguous() for name, rows in table.items()}


def _files(data: Path) -> list[Path]:
    return sorted((data / "open-photos" / "photos").glob("*.jpg"))


def _patches(files: list[Path]) -> Tensor:
    return _cached("patches", files, lambda images: extract_features(images).patches.astype(np.float16))


def _cached(name: str, files: list[Path], read: Callable[[list[Image.Image]], np.ndarray]) -> Tensor:
    path = RUN / f"{name}.npy"
    if not path.exists():
        RUN.mkdir(parents=True, exist_ok=True)
        chunks = [files[start : start + 64] for start in range(0, len(files), 64)]
        np.save(path, np.concatenate([read([Image.open(file) for file in chunk]) for chunk in chunks]))
    return torch.from_numpy(np.load(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    torch.manual_seed(0)
    save_file(refit_regions(_files(data), fit_regions(_files(data))), shipped("regions"))
    save_file(fit_lights(read_scenes(data)), shipped("lights"))


if __name__ == "__main__":
    main()
