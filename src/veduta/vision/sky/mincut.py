"""Parting a picture in two along the cheapest line: Boykov and Jolly's graph cut."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

STEPS = 200  # capacities are whole numbers: this many to a cost of 1
NEIGHBOURS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
LINK = 1 / (1 + 2**0.5)  # a straight border crosses one straight link and two diagonal ones for each pixel


def cheapest_cut(rgb: np.ndarray, leaning: np.ndarray, faint: float) -> np.ndarray:
    """Which pixels lie inside.

    A positive `leaning` is what it costs to leave a pixel out, a negative one to take it in, and an infinite
    one decides. A pixel's length of border costs 1 across a flat area, about half of that along a colour
    step of `faint`, and next to nothing along a clear edge.
    """
    height, width = leaning.shape
    free = np.isfinite(leaning)
    rows, columns = np.nonzero(free)
    nodes, source, sink = np.arange(len(rows), dtype=np.int32), len(rows), len(rows) + 1
    node_at = np.zeros((height, width), np.int32)
    node_at[free] = nodes
    pull, colours = leaning[free], rgb[free]
    starts, ends, costs = [], [], []
    for down, across in NEIGHBOURS:
        beside = (rows + down).clip(0, height - 1), (columns + across).clip(0, width - 1)
        length = float(np.hypot(down, across))
        cost = LINK / length / (1 + np.square((colours - rgb[beside]) / (length * faint)).sum(1))
        cost *= (beside[0] == rows + down) & (beside[1] == columns + across)  # the frame is no border
        linked = free[beside]
        pull += np.where(linked, 0, np.sign(leaning[beside]) * cost)
        starts.append(nodes[linked])
        ends.append(node_at[beside][linked])
        costs.append(cost[linked])
    starts.append(np.where(pull > 0, source, nodes))
    ends.append(np.where(pull > 0, nodes, sink))
    capacities = np.rint(STEPS * np.concatenate([*costs, np.abs(pull)])).astype(np.int32)
    graph = csr_array((capacities, (np.concatenate(starts), np.concatenate(ends))), (sink + 1, sink + 1))
    graph.eliminate_zeros()
    spare = (graph - maximum_flow(graph, source, sink).flow) > 0
    inside = leaning > 0
    inside[free] = np.isin(nodes, breadth_first_order(spare, source, return_predecessors=False), kind="table")
    return inside
