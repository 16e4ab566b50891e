"""`tune`: train the adapter for a time, and keep it if held-out photos came out better."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import Accelerator
from filelock import FileLock, Timeout

from veduta.errors import VedutaError
from veduta.pretrained.device import best_device, fast_precision
from veduta.progress import Progress, silent
from veduta.promotion.adapter.files import load_adapter, tuned_file
from veduta.promotion.request import RADIUS
from veduta.promotion.taste.styles import load_style
from veduta.promotion.tuning.backbones import Backbone, BuiltIn, Stable
from veduta.promotion.tuning.examples import Example, library_examples
from veduta.promotion.tuning.record import Run, load_checkpoint, plot_rewards, save_checkpoint, save_whole
from veduta.promotion.tuning.stages import Stages
from veduta.store.database import Store
from veduta.weights import shipped

log = logging.getLogger(__name__)

FIRST_STAGE = 0.2  # of the time
CHECKS = 5  # how often the held-out photos are scored, and a checkpoint written
CLIP = 0.01  # low enough to even out the steps: single photos give gradients of very different sizes
ENCODER_RATE = 0.025  # of the rest's: REINFORCE's gradient is mostly noise


@dataclass(frozen=True)
class Tuned:
    before: dict[str, float]  # held-out realism, geography, preference (with a style) and total
    after: dict[str, float]
    kept: bool
    steps: list[int]  # in each stage
    photos: int
    held_out: int
    resumed: bool
    plot: Path


def tune(
    store: Store,
    style_name: str | None = None,
    minutes: float = 5,
    backbone_name: str | None = None,
    seed: int = 0,
    radius: float = RADIUS,
    progress: Progress = silent,
    clock: Callable[[], float] = time.monotonic,
) -> Tuned:
    store.open()  # a missing library is reported before any model is loaded
    style = load_style(store, style_name) if style_name else None
    file = tuned_file(store.models, style, backbone_name)
    checkpoint = file.with_suffix(".checkpoint")
    backbone: Backbone = Stable(backbone_name) if backbone_name else BuiltIn()
    training, held_out = library_examples(store, style, backbone.side, radius, progress)
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with (
            FileLock(file.with_suffix(".lock"), timeout=0),
            torch.random.fork_rng(devices=[]),
            torch.enable_grad(),
        ):
            start = file if file.is_file() else None if backbone_name else shipped("adapter")
            stages = Stages(backbone, load_adapter(backbone.unet, start).train(), training, style)
            resumed = checkpoint.is_file()
            run = _train(stages, held_out, 60 * minutes, seed, checkpoint, progress, clock)
            before, after = (
                {name: round(each[name], 4) for name in each if name != "seconds"}
                for each in (run.history[0], run.history[-1])
            )
            if kept := after["total"] > before["total"]:
                save_whole(stages.adapter.state_dict(), file)
            checkpoint.unlink(missing_ok=True)
    except Timeout as error:
        raise VedutaError("This style is being tuned already. Wait for that run to end.") from error
    plot_rewards(run, FIRST_STAGE * 60 * minutes, plot := file.with_suffix(".png"))
    return Tuned(before, after, kept, run.steps, len(training), len(held_out), resumed, plot)


def _train(
    stages: Stages,
    held_out: list[Example],
    seconds: float,
    seed: int,
    checkpoint: Path,
    progress: Progress,
    clock: Callable[[], float],
) -> Run:
    adapter, rate = stages.adapter, stages.backbone.rate
    groups = [
        [each for name, each in adapter.named_parameters() if name.startswith("encoder.") == side]
        for side in (False, True)
    ]
    optimiser = torch.optim.Adam([{"params": each} for each in groups], betas=(0.9, 0.99))
    if checkpoint.is_file():
        run = load_checkpoint(checkpoint, adapter, optimiser)
        log.info("Resuming an interrupted run, %.1f minutes in.", run.seconds / 60)
    else:
        run = Run(history=[stages.evaluate(held_out) | {"seconds": 0}])
    accelerator = Accelerator(cpu=best_device().type == "cpu", device_placement=False)
    optimiser = accelerator.prepare(optimiser)
    torch.manual_seed(seed + 1000 * sum(run.steps))
    began = clock() - run.seconds
    # However short the time, each stage gets a step.
    while run.seconds < seconds or not run.steps[1]:
        stage = int(run.steps[0] > 0 and run.seconds >= FIRST_STAGE * seconds)
        pace = min((sum(run.steps) + 1) / 5, 1, max(3 * (1 - run.seconds / seconds), 0.1))
        for group, share in zip(optimiser.param_groups, (1, ENCODER_RATE), strict=True):
            group["lr"] = rate * share * pace
        with fast_precision():
            loss = stages.second() if stage else stages.first()
        accelerator.backward(loss)
        for each in groups:
            accelerator.clip_grad_norm_(each, CLIP)
        optimiser.step()
        optimiser.zero_grad()
        run.steps[stage] += 1
        run.seconds = clock() - began
        if seconds > run.seconds > run.history[-1]["seconds"] + max(seconds / CHECKS, 45):
            run.history.append(stages.evaluate(held_out) | {"seconds": run.seconds})
            save_checkpoint(checkpoint, adapter, optimiser, run)
        try:
            progress(f"Tuning, stage {stage + 1}", min(int(run.seconds), int(seconds)), int(seconds))
        except BaseException:
            save_checkpoint(checkpoint, adapter, optimiser, run)
            raise
    run.history.append(stages.evaluate(held_out) | {"seconds": run.seconds})
    return run
