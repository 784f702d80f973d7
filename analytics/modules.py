"""Disease modules by PageRank-Nibble (Andersen, Chung and Lang 2006), and the functions that they are rich in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, Sparse, ratio
from kg.analytics.network import Network
from kg.analytics.ranks import best_first, false_discovery_rates

TELEPORT = 0.15
PUSH_THRESHOLD = 1e-6


@dataclass(frozen=True)
class Module:
    """A subnetwork around a seed gene. Low conductance means that few edges leave it."""

    seed: int
    genes: Array
    conductance: float


def approximate_pagerank(
    network: Network, seed: int, teleport: float = TELEPORT, threshold: float = PUSH_THRESHOLD
) -> Array:
    """Personalised PageRank of the lazy walk, by pushes. All nodes with a residual over the threshold push at once."""
    rank, residual = np.zeros((2, network.size))
    residual[seed] = 1
    limit = np.where(network.degree > 0, threshold * network.strength / network.matrix.data.mean(), np.inf)
    while len(active := np.flatnonzero(residual >= limit)):
        pushed = residual[active]
        rank[active] += teleport * pushed
        residual[active] = (1 - teleport) * pushed / 2
        residual += (residual[active] / network.strength[active]) @ network.matrix[active]
    return rank


def nibble(network: Network, seed: int, min_size: int, max_size: int) -> Module | None:
    """The sweep cut of least conductance among those of an allowed size. It always holds the seed."""
    if not network.degree[seed]:
        return None
    density = ratio(approximate_pagerank(network, seed), network.strength)
    density[seed] = np.inf
    order = best_first(density, max_size)
    order = order[density[order] > 0]
    volume = np.cumsum(network.strength[order])
    inside = 2 * np.cumsum(np.tril(network.matrix[order][:, order].toarray()).sum(axis=1))
    smaller_side = np.minimum(volume, network.strength.sum() - volume)
    conductance = np.where(smaller_side > 1e-9 * volume, ratio(np.maximum(volume - inside, 0), smaller_side), 1)
    if len(order) < min_size:
        return None
    size = min_size + int(conductance[min_size - 1 :].argmin())
    return Module(seed, order[:size], float(conductance[size - 1]))


def enrichment(genes: Array, members: Sparse) -> pd.DataFrame:
    """Hypergeometric tests of a module against each column of n × functions `members`. Its rows are the background."""
    from scipy.stats import hypergeom

    count = members.shape[1]
    sizes, overlaps = (
        np.bincount(members.indices, minlength=count),
        np.bincount(members[genes].indices, minlength=count),
    )
    tested = np.flatnonzero(overlaps > 1)
    p_values = np.asarray(hypergeom.sf(overlaps[tested] - 1, members.shape[0], sizes[tested], len(genes)))
    rates = false_discovery_rates(p_values, int(np.count_nonzero(sizes)))
    columns = {
        "function": tested,
        "overlap": overlaps[tested],
        "size": sizes[tested],
        "p_value": p_values,
        "fdr": rates,
    }
    return pd.DataFrame(columns).sort_values(["p_value", "function"], ignore_index=True)
