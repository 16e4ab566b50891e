"""The two stages of training. Only the adapter learns: backbone, encoders and rewards stay frozen."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from veduta.promotion.adapter.network import Adapter, Steering
from veduta.promotion.relight.schedule import sample_ddim
from veduta.promotion.rewards.equations import total_reward
from veduta.promotion.rewards.preference import reduced
from veduta.promotion.rewards.scores import rewards_of
from veduta.promotion.taste.style import Style
from veduta.promotion.tuning.backbones import SIDE, Backbone, Task
from veduta.promotion.tuning.examples import Example
from veduta.promotion.tuning.losses import (
    EXPLORATION,
    GEOGRAPHIC_WEIGHT,
    advantages,
    geographic_loss,
    patches_of,
    policy_loss,
)
from veduta.vision.colour import apply_map
from veduta.vision.sky.segmentation import Segmentation, segment


class Stages:
    def __init__(
        self, backbone: Backbone, adapter: Adapter, training: Sequence[Example], style: Style | None
    ) -> None:
        self.backbone, self.adapter, self.training = backbone, adapter, training
        self.style, self.grade = style, torch.tensor(style.grade)[None] if style else None
        self.baselines = torch.full((len(training),), torch.nan)
        self._views: dict[str, Tensor] = {}
        self._anchors: dict[str, Segmentation] = {}

    def first(self) -> Tensor:
        """The denoising loss plus P5."""
        _, examples = self._draw()
        task = self.backbone.task(examples, disturb=True)
        loss, estimate, times = self._denoising(task)
        with torch.no_grad():
            self._views |= {
                each.photo_id: patches_of(each.rgb)[0]
                for each in examples
                if each.photo_id not in self._views
            }
        names = {each.name for each in examples}
        views = [
            self._views[each.photo_id]
            for each in self.training
            if each.name in names and each.photo_id in self._views
        ]
        noise = times.cpu() / len(self.backbone.schedule)
        distance = geographic_loss(patches_of(task.decode(estimate)), torch.stack(views), noise)
        return loss + GEOGRAPHIC_WEIGHT * distance.mean().to(loss)

    def second(self) -> Tensor:
        """P10: REINFORCE for v_cond's encoder; for the rest, the rewards' gradient through one step."""
        chosen, examples = self._draw()
        task = self.backbone.task(examples, disturb=False)
        steering = self.adapter(task.conditions)
        vector = steering.encoded.vector
        action = (vector + EXPLORATION * torch.randn_like(vector)).detach()
        live = int(torch.randint(len(self.backbone.times), ()))
        reward = total_reward(self._rewards(task, examples, steering.with_vector(action), None, live))
        advantage = advantages(self.baselines, chosen, reward.detach().cpu()).to(vector)
        denoising, _, _ = self._denoising(task)
        return (policy_loss(vector, action, advantage) - reward).mean() + self.backbone.restraint * denoising

    @torch.no_grad()
    def evaluate(self, examples: Sequence[Example]) -> dict[str, float]:
        """Mean rewards, always from the same noise, so that only the adapter makes them differ."""
        self.adapter.eval()
        generator, parts = torch.Generator().manual_seed(0), []
        for start in range(0, len(examples), self.backbone.batch):
            some = examples[start : start + self.backbone.batch]
            task = self.backbone.task(some, disturb=False)
            parts.append(self._rewards(task, some, self.adapter(task.conditions), generator, None))
        self.adapter.train()
        rewards = {name: torch.cat([part[name] for part in parts]) for name in parts[0]}
        return {
            name: float(each.mean()) for name, each in (rewards | {"total": total_reward(rewards)}).items()
        }

    def _draw(self) -> tuple[Tensor, list[Example]]:
        chosen = torch.randperm(len(self.training))[: self.backbone.batch]
        return chosen, [self.training[index] for index in chosen]

    def _denoising(self, task: Task) -> tuple[Tensor, Tensor, Tensor]:
        """The loss, x̂0, and the times drawn."""
        schedule, noise = self.backbone.schedule, torch.randn_like(task.clean)
        times = torch.randint(len(schedule), (len(noise),), device=noise.device)
        noisy = schedule.add_noise(task.clean, noise, times)
        predicted = task.predict(noisy, times, self.adapter(task.conditions))
        loss = F.mse_loss(predicted, schedule.target(task.clean, noise, times))
        return loss, schedule.clean_estimate(noisy, predicted, times), times

    def _rewards(
        self,
        task: Task,
        examples: Sequence[Example],
        steering: Steering,
        generator: torch.Generator | None,
        live: int | None,
    ) -> dict[str, Tensor]:
        schedule, times = self.backbone.schedule, self.backbone.times
        noise = torch.randn(task.clean.shape, generator=generator).to(task.clean)
        start = schedule.add_noise(
            task.clean, noise, torch.full((len(noise),), times[0], device=noise.device)
        )
        state = sample_ddim(
            lambda noisy, now: task.predict(noisy, now, steering), start, schedule, times, live
        )
        pictures = task.decode(state)
        if self.grade is not None:
            pictures = apply_map(pictures, self.grade)
        anchors = Segmentation.together([self._anchor(each) for each in examples])
        rewards = rewards_of(segment(reduced(pictures, SIDE)), anchors, self.style)
        return {name: each.to(pictures.device) for name, each in rewards.items()}

    @torch.no_grad()
    def _anchor(self, example: Example) -> Segmentation:
        if example.photo_id not in self._anchors:
            self._anchors[example.photo_id] = segment(reduced(example.rgb, SIDE))
        return self._anchors[example.photo_id]
