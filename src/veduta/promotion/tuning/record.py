"""What a tuning run leaves on disk: a checkpoint to resume from, and a plot."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn


@dataclass
class Run:
    seconds: float = 0.0
    steps: list[int] = field(default_factory=lambda: [0, 0])  # in each stage
    history: list[dict[str, float]] = field(default_factory=list)  # held-out rewards, with their "seconds"


def save_whole(tensors: dict[str, Tensor], file: Path, metadata: dict[str, str] | None = None) -> None:
    """A crash leaves the old file or the new one, never half of either."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".draft")
    save_file({name: each.contiguous() for name, each in tensors.items()}, draft, metadata)
    draft.replace(file)


def save_checkpoint(file: Path, adapter: nn.Module, optimiser: Any, run: Run) -> None:
    """In safetensors, where Accelerate's own checkpoints would pickle the optimiser."""
    moments = optimiser.state_dict()["state"]
    state = {f"{index}/{name}": value for index, each in moments.items() for name, value in each.items()}
    save_whole(adapter.state_dict() | state, file, {"run": json.dumps(asdict(run))})


def load_checkpoint(file: Path, adapter: nn.Module, optimiser: torch.optim.Optimizer) -> Run:
    tensors, state = load_file(file), optimiser.state_dict()
    for key in [each for each in tensors if "/" in each]:
        index, name = key.split("/")
        state["state"].setdefault(int(index), {})[name] = tensors.pop(key)
    adapter.load_state_dict(tensors)
    optimiser.load_state_dict(state)
    with safe_open(file, "pt") as opened:
        return Run(**json.loads(opened.metadata()["run"]))


def plot_rewards(run: Run, second_stage: float, file: Path) -> None:
    from matplotlib.figure import Figure

    names = [name for name in run.history[0] if name != "seconds"]
    figure = Figure(figsize=(3.2 * len(names), 3), layout="constrained")
    minutes = [each["seconds"] / 60 for each in run.history]
    for axes, name in zip(figure.subplots(1, len(names)), names, strict=True):
        axes.axvspan(0, second_stage / 60, color="0.93")
        axes.plot(minutes, [each[name] for each in run.history], marker="o", color="#1f5f8b")
        axes.set(title=f"Held-out {name}", xlabel="minutes (stage 1 shaded)")
    figure.savefig(file, dpi=110)
