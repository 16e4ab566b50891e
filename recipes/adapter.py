"""Train the shipped adapter on the frozen backbone, after `recipes.anchored` and `recipes.preference`.

    python -m recipes.adapter DATA

Made-up photographers stand in for users, and each photo's regions for a map. In a photo's own light the
target is what the preference model's colour map leaves of the true grade; in other lights it is the
backbone's own, so that a taste does not disturb a prompt.
"""

import argparse
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

from recipes.anchored import examples
from recipes.grades import random_grade
from recipes.scenes import RUN, Scenes, read_scenes
from veduta.pretrained.device import best_device, fast_precision
from veduta.promotion.adapter.conditions import Conditions
from veduta.promotion.adapter.files import load_adapter
from veduta.promotion.adapter.inputs import with_anchor, with_regions, with_taste
from veduta.promotion.relight import field as L
from veduta.promotion.relight.backbone import SCHEDULE, TEXT_SIZE, anchored_backbone, describe_scene
from veduta.promotion.relight.ground import refine
from veduta.promotion.relight.lights import light_table
from veduta.promotion.rewards.preference import SIDE
from veduta.promotion.taste.preference import colour_statistics, preference_model
from veduta.promotion.taste.style import Descriptors, Style, Texture
from veduta.promotion.taste.texture import band_energies
from veduta.promotion.tuning.losses import GEOGRAPHIC_WEIGHT, geographic_loss, patches_of
from veduta.promotion.tuning.record import Run, load_checkpoint, save_checkpoint, save_whole
from veduta.vision.colour import apply_map, rgb_to_lab, to_linear, to_tensor
from veduta.vision.regions import REGIONS
from veduta.weights import shipped

OWN, LIT = 5, 3  # examples a step
HELD_OUT = 60  # the last photos


@dataclass(frozen=True)
class Example:
    """A photo in its own light, for a made-up photographer."""

    conditions: Conditions
    clean: Tensor
    scene: Tensor
    rgb: Tensor  # at the size that DINOv2 is shown


def photographer(scenes: Scenes, pool: np.ndarray, random: np.random.Generator) -> Example:
    grade, (anchor, *taught) = random_grade(random), random.choice(pool, 9, replace=False).tolist()
    graded = grade(scenes.rgb[taught].flatten(2)).unflatten(2, scenes.rgb.shape[2:])
    hidden = preference_model().hidden(colour_statistics(graded)[None])
    colour_map, _ = preference_model().decode(hidden)
    photo = to_tensor([Image.open(scenes.files[anchor])], SIDE)
    rgb, regions = L.resized(photo, L.SIDE), L.resized(scenes.regions[[anchor]], L.SIDE)
    true, mapped = grade(rgb.flatten(2)).view_as(rgb), apply_map(rgb, colour_map)
    left = ((to_linear(true) + 0.03) / (to_linear(mapped) + 0.03)).log()
    clean = torch.zeros(1, L.FIELD_SIZE, L.SIDE, L.SIDE)
    clean[:, L.GAIN] = L.blur(torch.einsum("gc,bchw->bghw", L.GAIN_TO_RGB.inverse(), left), 2)

    picture = F.normalize(scenes.embeddings[taught].mean(0), dim=0).numpy()
    texts = light_table()["phrases"].numpy()
    descriptors = Descriptors(
        hidden[0].numpy(),
        band_energies(Image.open(scenes.files[taught[0]])),
        random.uniform(0.1, 0.4, 1),
        picture,
        random.choice(texts) if random.random() < 0.4 else None,
    )
    known = replace(Conditions.nothing(), entity=scenes.embeddings[[anchor]] * (random.random() < 0.5))
    known = with_taste(known, Style("", colour_map[0].numpy(), Texture(), descriptors))
    lab = rgb_to_lab(rgb)
    return Example(
        with_anchor(known, lab, regions), clean / L.FIELD_UNITS, describe_scene(lab, regions), photo
    )


def batch_losses(
    adapter: torch.nn.Module | None, scenes: Scenes, pool: np.ndarray, seed: int, lit: int
) -> tuple[Tensor, Tensor]:
    """The denoising loss, and P5 on the photos in their own light."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    drawn = [photographer(scenes, pool, random) for _ in range(OWN)]
    known = [each.conditions for each in drawn]
    parts = [
        torch.cat([each.clean for each in drawn]),
        torch.cat([each.scene for each in drawn]),
        torch.zeros(OWN, L.LIGHT_SIZE),
        torch.zeros(OWN, TEXT_SIZE),
    ]
    if lit:
        others = examples(scenes, light_table()["texts"], lit)
        parts = [torch.cat(pair) for pair in zip(parts, others, strict=True)]
        regions = others[1][:, 3 : 3 + len(REGIONS)] / 2
        known += [with_regions(each, found[None]) for each, found in zip(known, regions, strict=False)]
    clean, scene, light, text = (each.to(best_device()) for each in parts)
    conditions = replace(Conditions.together(known), description=text)
    times = torch.tensor(random.choice(SCHEDULE.trailing(4), len(clean)), device=clean.device)
    # Sampling starts from what the backbone paints, which in a photo's own light is next to nothing.
    noisy = SCHEDULE.add_noise(clean * light[:, L.REPAINT, None, None, None], torch.randn_like(clean), times)
    photos = torch.cat([each.rgb for each in drawn])
    with fast_precision():
        painted = anchored_backbone()(
            noisy, times, scene, light, text, steering=adapter and adapter(conditions)
        )
        made = patches_of(refine(photos, painted[:OWN].cpu() * L.FIELD_UNITS))
        distance = geographic_loss(made, patches_of(photos), times[:OWN].cpu() / len(SCHEDULE))
    return F.smooth_l1_loss(painted, clean, beta=0.2), distance.mean().to(painted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=300)
    options = parser.parse_args()
    scenes = read_scenes(options.data)
    training, held_out = np.split(np.arange(len(scenes.files)), [-HELD_OUT])
    adapter = load_adapter(anchored_backbone().unet, None).train()
    optimiser = torch.optim.AdamW(adapter.parameters(), weight_decay=0.1)
    checkpoint = RUN / "adapter.checkpoint"
    run = load_checkpoint(checkpoint, adapter, optimiser) if checkpoint.exists() else Run()
    for step in range(run.steps[0] + 1, options.steps + 1):
        optimiser.param_groups[0]["lr"] = 1e-3 * min(step / 20, 1 - (step - 1) / options.steps)
        optimiser.zero_grad()
        denoising, geographic = batch_losses(adapter, scenes, training, step, LIT)
        (denoising + GEOGRAPHIC_WEIGHT * geographic).backward()
        torch.nn.utils.clip_grad_norm_(adapter.parameters(), 1)
        optimiser.step()
        if step % 50 == 0:
            save_checkpoint(checkpoint, adapter, optimiser, Run(steps=[step, 0]))
            print(f"step {step}: {time.process_time():.0f} s", flush=True)
    with torch.no_grad():
        for name, each in (("without", None), ("with", adapter.eval())):
            losses = [batch_losses(each, scenes, held_out, 10**6 + index, 0) for index in range(24)]
            denoising, geographic = torch.tensor(losses).mean(0)
            print(f"held out, {name} the adapter: denoising loss {denoising:.4f}, P5 {geographic:.4f}")
    save_whole({name: value.half() for name, value in adapter.state_dict().items()}, shipped("adapter"))


if __name__ == "__main__":
    main()
