"""Whether another model sees the light that was asked for: python -m benchmarks.lights DATA

Daylight photos of Oxford's landmarks are relit four ways, in words that the table of lights does not list.
A light is named outright when its label fits the picture best of the four labels, and told apart when its
picture fits the label best of the anchor's four pictures.
"""

import tempfile
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.harness import arguments
from benchmarks.judge import hear, see
from benchmarks.promotion import views
from veduta.promotion.generate.library_painter import library_painter
from veduta.promotion.relight.scene import Scene
from veduta.store.database import Store

ANCHORS = 16
PROMPTS = {
    "a photo taken on a sunny day": (
        "basking under a deep blue heaven",
        "on a radiant day at lunchtime",
        "in perfect picnic weather",
        "drenched in strong sunlight",
    ),
    "a photo taken at sunset": (
        "as the sun dips behind the rooftops",
        "the western sky burning red and gold",
        "in the dying glow of the day",
        "just as the sun is going down",
    ),
    "a photo taken at night": (
        "when the whole town is asleep",
        "with the moon high overhead",
        "at two in the morning",
        "floodlit against a black sky",
    ),
    "a photo taken in fog": (
        "half lost in a white haze",
        "with the towers fading into low cloud",
        "when you can hardly see across the street",
        "on a damp, misty November day",
    ),
}


def report(scenes):
    with tempfile.TemporaryDirectory() as empty:
        painters = [
            [library_painter(Store(Path(empty)), each) for each in prompts] for prompts in PROMPTS.values()
        ]
    labels = hear(list(PROMPTS))
    fits = np.stack(
        [
            see([row[index % len(row)].paint(scene, seed=index).image for row in painters]) @ labels.T
            for index, scene in enumerate(scenes)
        ]
    )
    named, apart = (fits.argmax(axis) == np.arange(len(PROMPTS)) for axis in (2, 1))
    for index, (label, row) in enumerate(zip(PROMPTS, painters, strict=True)):
        read = ", ".join(painter.prompt.light.name if painter.prompt.light else "no light" for painter in row)
        print(
            f"{label:30} named {named[:, index].mean():4.0%}  apart {apart[:, index].mean():4.0%}  ({read})"
        )
    print(f"{'all':30} named {named.mean():4.0%}  apart {apart.mean():4.0%}")


def main():
    scenes = map(Scene, views(arguments(__doc__).parse_args().data, 2 * ANCHORS))
    report(islice((scene for scene in scenes if not scene.is_night), ANCHORS))


if __name__ == "__main__":
    main()
