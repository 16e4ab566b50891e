"""Training runs of the heritage network, each with its own copy of the graph's embedding."""

import numpy as np
import torch

from veduta.heritage.model import rotate
from veduta.heritage.model.graph import Graph
from veduta.heritage.model.objective import BATCH, GRAPH_SIZE, Objective, total_loss
from veduta.heritage.model.saved import Arrays
from veduta.heritage.model.training_set import TrainingSet, training_codes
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
    def __init__(self, graph: Graph, seed: int, progress: Progress = silent) -> None:
        self.graph, self.seed, self.progress = graph, seed, progress
        self.start = self.latest = self._embed_graph() if len(graph.triples) else None

    def objective(self, data: TrainingSet, rows: np.ndarray) -> Objective:
        """A new network with its losses."""
        return Objective(data, rows, self.graph, self.start, self.seed).to(best_device())

    def train(self, data: TrainingSet, rows: np.ndarray, task: str) -> Arrays:
        """Train on those rows of the training set; returns what recognition, search and generation need."""
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            objective = self.objective(data, rows)
            optimiser = torch.optim.Adam(
                {"params": [parameter], "lr": SLOW_RATES.get(name.rpartition(".")[2], LEARNING_RATE)}
                for name, parameter in objective.named_parameters()
            )
            for _ in track(range(int(np.clip(8 * len(rows) // BATCH, 40, 120))), task, self.progress):
                optimiser.zero_grad()
                total_loss(dict(objective.losses())).backward()
                optimiser.step()
        self.latest = objective.embedding

        model = {name: value.cpu().numpy() for name, value in objective.network.state_dict().items()}
        codes = training_codes(model, data, rows)
        shown, embeddings = objective.shown[rows], data.embeddings[rows]
        return model | {
            "entity_ids": objective.entity_ids,
            "entity_names": objective.names,
            "entity_codes": shown.T @ codes / shown.sum(axis=0, dtype=np.float32)[:, None],
            "entity_residuals": objective.entity_residuals().detach().cpu().numpy(),
            "typical_code": codes.mean(axis=0),
            "picture_spread": np.array(np.linalg.norm(embeddings - embeddings.mean(axis=0), axis=1).mean()),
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
