"""The noise schedule and the DDIM sampler, for any backbone."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

Denoiser = Callable[[Tensor, Tensor], Tensor]
"""From a noisy state and its times (B,) to the backbone's prediction."""


@dataclass(frozen=True)
class Schedule:
    kept: Tensor  # ᾱ for each time: the share of the signal's variance that is left
    prediction: str  # what the backbone predicts, in diffusers' words: epsilon, v_prediction or sample

    @classmethod
    def cosine(cls, prediction: str, length: int = 1000) -> Self:
        angles = torch.linspace(1 / length, 1, length) * math.pi / 2
        return cls(angles.cos().square().clamp(1e-6, 1 - 1e-6), prediction)

    def __len__(self) -> int:
        return len(self.kept)

    def trailing(self, steps: int) -> list[int]:
        """Times that start at full noise, as training does."""
        return [round(len(self) * (1 - step / steps)) - 1 for step in range(steps)]

    def add_noise(self, clean: Tensor, noise: Tensor, times: Tensor) -> Tensor:
        signal, spread = self._scales(times)
        return signal * clean + spread * noise

    def target(self, clean: Tensor, noise: Tensor, times: Tensor) -> Tensor:
        """What a perfect backbone would predict."""
        signal, spread = self._scales(times)
        return {"epsilon": noise, "v_prediction": signal * noise - spread * clean, "sample": clean}[
            self.prediction
        ]

    def clean_estimate(self, noisy: Tensor, predicted: Tensor, times: Tensor) -> Tensor:
        """x̂0, unclipped."""
        signal, spread = self._scales(times)
        if self.prediction == "epsilon":
            return (noisy - spread * predicted) / signal
        return signal * noisy - spread * predicted if self.prediction == "v_prediction" else predicted

    def _scales(self, times: Tensor) -> tuple[Tensor, Tensor]:
        kept = self.kept.to(times.device)[times].view(-1, 1, 1, 1)
        return kept.sqrt(), (1 - kept).sqrt()


def sample_ddim(
    denoise: Denoiser, state: Tensor, schedule: Schedule, times: list[int], live: int | None = None
) -> Tensor:
    """Walk `state` down the given times. A gradient flows through step number `live` alone."""
    clean = state
    for step, time in enumerate(times):
        now = torch.full((len(state),), time, device=state.device)
        with torch.set_grad_enabled(step == live):
            estimate = schedule.clean_estimate(state, denoise(state, now), now)
        # Later steps keep the live step's gradient, as if each moved the estimate by a constant.
        clean = estimate + (clean - clean.detach()) if live is not None and step > live else estimate
        if step + 1 < len(times):
            signal, spread = schedule._scales(now)
            noise = (state - signal * estimate.detach()) / spread
            state = schedule.add_noise(estimate.detach(), noise, torch.full_like(now, times[step + 1]))
    return clean
