"""What `tune` gains on held-out photos: by style and seed, or with --ablation without each part in turn.

Time is counted in processor time, so that a busy machine trains as far as an idle one. Three measures are
not optimised. Two compare generated pictures with the photographer's held-out photos, which the style has
never seen: the earth mover's distance between their pixels' L, a and b, and the judge's cosine with their
mean. The third is the judge's cosine between a picture and its own anchor.
"""

import time
from contextlib import nullcontext
from itertools import chain, product
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from PIL import Image
from scipy.stats import wasserstein_distance
from skimage.color import rgb2lab

from benchmarks.harness import arguments
from benchmarks.judge import see
from benchmarks.promotion import PHOTOGRAPHERS, oxford, style_photos
from veduta.progress import silent
from veduta.promotion.adapter.files import tuned_file
from veduta.promotion.generate.library_painter import library_painter
from veduta.promotion.relight.scene import Scene
from veduta.promotion.request import RADIUS
from veduta.promotion.taste.styles import load_style
from veduta.promotion.tuning.examples import library_examples
from veduta.promotion.tuning.job import tune
from veduta.vision.regions import region

# What is replaced, under veduta.promotion, and by what.
ABLATIONS = {
    "gate": ("adapter.conditions.cross_gate", lambda style, geo, *_: ((style + geo) / 2, None)),
    "P2": ("adapter.network.LowRankDelta.forward", lambda *_: 0),
    "P3": ("adapter.network.adapt_features", lambda features, *_: features),
    "P4": ("adapter.network.BIAS_FROM", np.inf),
    "P5": ("tuning.stages.GEOGRAPHIC_WEIGHT", 0),
    "stage 2": ("tuning.stages.Stages.second", lambda stages: stages.first()),
}


def without(part):
    return patch(f"veduta.promotion.{ABLATIONS[part][0]}", ABLATIONS[part][1]) if part else nullcontext()


def pixels(image):
    return rgb2lab(image.convert("RGB").resize((48, 48), Image.Resampling.NEAREST)).reshape(-1, 3)


def paint(store, style, examples):
    """The anchors, and what `generate` makes of each."""
    anchors, made = [Image.open(store.thumbnail(each.photo_id)) for each in examples], []
    for example, anchor in zip(examples, anchors, strict=True):
        painter = library_painter(store, style=style, place=example.conditions)
        made.append(painter.paint(Scene(anchor)).image)
    return anchors, made


def unoptimised(anchors, made, theirs):
    real, seen, mean = np.concatenate([pixels(each) for each in theirs]), see(made), see(theirs).mean(0)
    return {
        "colour distance": np.mean([sum(map(wasserstein_distance, pixels(each).T, real.T)) for each in made]),
        "like the photographer": (seen @ mean).mean() / np.linalg.norm(mean),
        "like the anchor": (seen * see(anchors)).sum(1).mean(),
    }


@torch.no_grad()
def print_gates(store, style):
    """A landscape is a photo that is mostly plants, water, distance and open ground, with little built."""
    painter = library_painter(store, style=style)
    adapter = painter.tuned or painter.shipped
    examples = list(chain(*library_examples(store, style, 32, RADIUS, silent, most=400)))
    kinds = {
        "landmarks": [each for each in examples if each.name],
        "landscapes": [
            each
            for each in examples
            if not each.name and region(each.regions, "building", "person", "other").mean() < 0.3
        ],
    }
    for kind, some in kinds.items():
        geography, taste = torch.cat([adapter(each.conditions).encoded.gates for each in some]).mean(0)
        print(f"  gate on {len(some)} {kind}: geography {geography:.3f}, taste {taste:.3f}")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--styles", nargs="+", default=PHOTOGRAPHERS)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--ablation", action="store_true")
    parser.add_argument("--out", type=Path, help="a folder for the held-out pictures")
    options = parser.parse_args()
    with oxford(options) as library:
        for name in options.styles:
            measure(library.store, name, options)


def measure(store, name, options):
    style = load_style(store, name)
    file = tuned_file(store.models, style, None)
    file.unlink(missing_ok=True)
    _, held_out = library_examples(store, style, 32, RADIUS, silent)
    theirs = [Image.open(each) for each in style_photos(options.data, name)[1]]

    def judged(title):
        anchors, made = paint(store, style, held_out)
        for number, image in enumerate(made if options.out else ()):
            options.out.mkdir(parents=True, exist_ok=True)
            image.save(options.out / f"{name}-{number:02}-{title}.jpg")
        return unoptimised(anchors, made, theirs)

    untuned = judged("untuned")
    for seed, part in product(options.seeds, [None, *ABLATIONS] if options.ablation else [None]):
        with without(part):
            tuned = tune(store, name, options.minutes, seed=seed, clock=time.process_time)
        before, after = tuned.before, tuned.after
        if part is None:  # `generate` runs only the whole adapter
            before, after = before | untuned, after | judged(f"seed-{seed}")
        changes = ", ".join(f"{key} {before[key]:.4f} → {after[key]:.4f}" for key in before)
        print(f"{name}, seed {seed}, without {part}: steps {tuned.steps}, {changes}", flush=True)
        if part is None:
            print_gates(store, style)
        file.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
