"""The adapter's parameters, arithmetic and time per step on SD 1.5's U-Net, with random weights."""

import argparse
import time
from dataclasses import replace

import numpy as np
import torch
from diffusers import UNet2DConditionModel
from torch.utils.flop_counter import FlopCounterMode

from veduta.promotion.adapter.conditions import MEANING, Conditions
from veduta.promotion.adapter.inputs import MOST_NODES
from veduta.promotion.adapter.network import Adapter


def build() -> tuple:
    """The adapter, and a step at 512 × 512 without it and with it."""
    unet = UNet2DConditionModel(
        sample_size=64, cross_attention_dim=768
    ).eval()  # the other defaults are SD 1.5's
    adapter = Adapter(unet).eval()
    graph = {"categories": torch.randn(1, MOST_NODES, MEANING), "positions": torch.randn(1, MOST_NODES, 2)}
    steering = adapter(replace(Conditions.nothing(), **graph))
    inputs = torch.randn(1, 4, 64, 64), torch.tensor([900]), torch.randn(1, 77, 768)
    return (
        adapter,
        lambda: unet(*inputs),
        lambda: unet(*inputs, cross_attention_kwargs={"steering": steering}),
    )


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=15, help="timed steps of each kind; 0 only counts")
    repeats = parser.parse_args().repeats
    with torch.device("meta"):
        adapter, *steps = build()
        counts = []
        for step in steps:
            with FlopCounterMode(display=False) as counter:
                step()
            counts.append(counter.get_total_flops())
    print(f"parameters: {sum(each.numel() for each in adapter.parameters()) / 1e6:.2f} M")
    print(f"arithmetic per step: {counts[1] / counts[0] - 1:+.2%}")
    if repeats:
        _, *steps = build()
        times = [[], []]
        for _ in range(repeats):
            for step, taken in zip(steps, times, strict=True):
                start = time.perf_counter()
                step()
                taken.append(time.perf_counter() - start)
        # Each step is compared with its neighbour, since a shared machine's speed drifts.
        low, middle, high = np.quantile(np.divide(times[1], times[0]) - 1, (0.25, 0.5, 0.75))
        print(f"time per step: {np.median(times[0]):.2f} s")
        print(f"with the adapter: median {middle:+.1%}, quartiles {low:+.1%} and {high:+.1%}")


if __name__ == "__main__":
    main()
