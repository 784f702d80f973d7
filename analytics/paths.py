"""The routes along which a score travels."""

import numpy as np

from kg.analytics.arrays import Array, with_values
from kg.analytics.network import Network

STEP_COST = 0.5  # a walk loses some of its weight at each step, whatever the edge


def strongest_paths(network: Network, target: int, sources: Array) -> list[list[int]]:
    """From each source to the target, the path with the largest product of normalised weights; empty if none."""
    from scipy.sparse.csgraph import dijkstra

    costs = with_values(network.normalised, STEP_COST - np.log(network.normalised.data))
    towards = dijkstra(costs, indices=[target], return_predecessors=True)[1][0]
    paths = []
    for source in sources:
        path = [int(source)]
        while towards[path[-1]] >= 0:
            path.append(int(towards[path[-1]]))
        paths.append(path if path[-1] == target else [])
    return paths
