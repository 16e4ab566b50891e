"""Training runs of the heritage network, each with its own copy of the graph's embedding."""

from collections.abc import Collection

import numpy as np
import torch

from veduta.heritage.model import rotate
from veduta.heritage.model.graph import Graph
from veduta.heritage.model.objective import BATCH, GRAPH_SIZE, Objective, total_loss
from veduta.heritage.model.saved import Arrays
from veduta.heritage.model.training_set import Lessons, lesson_codes
from veduta.pretrained.device import best_device
from veduta.progress import Progress, silent, track

GRAPH_STEPS = 600
LEARNING_RATE = 3e-3
# These start at zero and act on hundreds of dimensions at once; faster, they learn a few photos by heart.
SLOW_RATES = {
    "scorer": 2e-4,
    "residual": 3e-4,
    "shift": 1e-4,
    "up": 2e-4,
    "from_graph": 2e-4,
    "to_graph": 3e-4,
}


class Trainer:
    """For the ablation, `without` names losses to leave out, or "biased attention"."""

    def __init__(
        self, graph: Graph, seed: int, progress: Progress = silent, without: Collection[str] = ()
    ) -> None:
        self.graph, self.seed, self.without, self.progress = graph, seed, without, progress
        self.start = self.latest = self._embed_graph() if len(graph.triples) else None

    def train(self, lessons: Lessons, rows: np.ndarray, task: str) -> Arrays:
        """Train on those rows of the lessons; returns what recognition, search and generation need."""
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            objective = Objective(lessons, rows, self.graph, self.start, self.seed).to(best_device())
            if "biased attention" in self.without:
                objective.network.saliency_bias.zero_()
            optimiser = torch.optim.Adam(
                {"params": [parameter], "lr": self._rate(name.rpartition(".")[2])}
                for name, parameter in objective.named_parameters()
            )
            for _ in track(range(int(np.clip(8 * len(rows) // BATCH, 40, 120))), task, self.progress):
                optimiser.zero_grad()
                terms = {name: loss for name, loss in objective.losses() if name not in self.without}
                total_loss(terms).backward()
                optimiser.step()
        self.latest = objective.embedding

        model = {name: value.cpu().numpy() for name, value in objective.network.state_dict().items()}
        codes = lesson_codes(model, lessons, rows)
        shown, meaning = objective.shown[rows], lessons.meaning[rows]
        return model | {
            "entity_ids": objective.entity_ids,
            "entity_names": objective.names,
            "entity_codes": shown.T @ codes / shown.sum(axis=0, dtype=np.float32)[:, None],
            "entity_residuals": objective.entity_residuals().detach().cpu().numpy(),
            "typical_code": codes.mean(axis=0),
            "picture_spread": np.array(np.linalg.norm(meaning - meaning.mean(axis=0), axis=1).mean()),
        }

    def graph_arrays(self) -> Arrays | None:
        """The graph's embedding as the last run left it."""
        if self.latest is None:
            return None
        entities = self.latest.entities.detach().cpu().numpy()
        return {"entity_ids": self.graph.entity_ids, "entities": entities, "margin": np.array(rotate.MARGIN)}

    def _embed_graph(self) -> rotate.RotatE:
        """RotatE gets a head start, since it needs many more steps than the network."""
        self.progress("Embedding the graph", 0, 1)
        triples, generator = torch.from_numpy(self.graph.triples), torch.Generator().manual_seed(self.seed)
        model = rotate.RotatE(triples, GRAPH_SIZE, generator)
        rotate.train_rotate(model, triples, min(150, GRAPH_STEPS * rotate.BATCH // len(triples)), generator)
        return model

    def _rate(self, parameter: str) -> float:
        # Other losses reach the scorer too, through H1, so leaving out its own would not switch it off.
        if parameter == "scorer" and "saliency" in self.without:
            return 0
        return SLOW_RATES.get(parameter, LEARNING_RATE)
