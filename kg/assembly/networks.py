"""From a snapshot's edges to the matrix of a network."""

from collections.abc import Mapping

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, ratio, sparse, undirected
from kg.store.schema import NETWORK_WORDS
from kg.store.snapshot import Snapshot


def mixed_network(
    snapshot: Snapshot, kind: str, weights: Mapping[str, float], levelled: bool = False
) -> tuple[Sparse, Array]:
    """The weighted sum over all nodes, and which the networks name. `levelled` gives each a mean weight of 1."""
    size = snapshot.count(NETWORK_WORDS[kind]["label"])
    total, named = sparse([], [], [], (size, size)), np.zeros(size, bool)
    for name, weight in weights.items():
        edges = snapshot.network(kind, name)
        # Sorted, or the sum's last bits, and so the checksum of a result, would follow Neo4j's order of the edges.
        scale = ratio(len(edges["weight"]), np.sort(edges["weight"]).sum()) if levelled else 1
        total = sp.csr_array(total + undirected(edges["a"], edges["b"], weight * scale * edges["weight"], size))
        named[edges["a"]] = named[edges["b"]] = True
    return total, named


def restricted(matrix: Sparse, rows: Array, columns: Array) -> Sparse:
    """These rows and columns, with small sorted indices."""
    part = matrix[rows][:, columns]
    part.sort_indices()
    return sp.csr_array((part.data, part.indices.astype(np.int32), part.indptr.astype(np.int32)), shape=part.shape)
