"""Train the sky's networks: python -m recipes.sky OPEN_PHOTOS

The photos are labelled by the shipped weights, and then taken apart and put together again as composites. An
interrupted run resumes from its last checkpoint. It needs 12 GB of disk.
"""

import argparse
import math
import time
from pathlib import Path

import cv2
import torch
from safetensors.torch import load_file, save_file
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from recipes.sky.cutouts import load_cutouts
from recipes.sky.edges import Edges
from recipes.sky.segmentation import Segmentation
from veduta.weights import shipped

PARTS = {"segmentation": Segmentation, "edges": Edges}
CHECKPOINT = 250  # steps
WARM_UP = 150


def train(task: Segmentation | Edges, file: Path) -> None:
    """The averaged weights go to `file`, and what is needed to resume beside it."""
    network = task.network.to(memory_format=torch.channels_last)
    averaged = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.99), use_buffers=True)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=task.decay, fused=True)
    parts, start, losses = {"network": network, "averaged": averaged, "optimiser": optimiser}, 0, []
    if (checkpoint := file.with_suffix(".checkpoint")).exists():
        state = torch.load(checkpoint, weights_only=True)
        start = state["step"]
        for name, part in parts.items():
            part.load_state_dict(state[name])
    torch.manual_seed(start)
    for step in range(start + 1, task.steps + 1):
        pace = min(step / WARM_UP, 0.51 + 0.49 * math.cos(math.pi * step / task.steps))
        optimiser.param_groups[0]["lr"] = task.rate * pace
        (loss := task.loss(step)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        averaged.update_parameters(network)
        losses.append(loss.item())
        if step % CHECKPOINT == 0:
            torch.save({"step": step} | {name: part.state_dict() for name, part in parts.items()}, checkpoint)
            save_file({name: each.contiguous() for name, each in averaged.module.state_dict().items()}, file)
            print(
                f"{file.stem} {step}: {sum(losses) / len(losses):.4f}, {time.process_time():.0f} s",
                flush=True,
            )
            losses.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--run", type=Path, default=Path("runs/sky"))
    parser.add_argument("--only", choices=PARTS, help="train one network, and leave the weights as they are")
    options = parser.parse_args()
    cv2.setNumThreads(torch.get_num_threads())
    torch.manual_seed(0)
    cutouts, _ = load_cutouts(options.data / "photos", options.run)
    files = {name: options.run / f"{name}.safetensors" for name in PARTS}
    for name in [options.only] if options.only else PARTS:
        train(PARTS[name](cutouts, options.run), files[name])
    if not options.only:
        weights = {f"{name}.{key}": each for name in PARTS for key, each in load_file(files[name]).items()}
        save_file(
            {key: each.half() if each.ndim > 1 else each for key, each in weights.items()}, shipped("sky")
        )


if __name__ == "__main__":
    main()
