"""Each kind of evidence as a symmetric linear map, which carries the weight of seed genes to related genes."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from analytics.arrays import Array, Sparse, with_values
from analytics.network import Network

View: TypeAlias = Callable[[Array], Array]

RIDGE = 3.0


def over_network(network: Network) -> tuple[View, View]:
    """One step, and two steps that do not come back."""
    step = network.normalised.astype(np.float32)
    returning = with_values(step, step.data**2).sum(axis=1)[:, None]
    return partial(_spread, step), lambda seeds: step @ _spread(step, seeds) - returning * seeds


def over_sets(vectors: Sparse) -> View:
    """The cosine to each other gene."""
    itself = (np.diff(vectors.indptr) > 0).astype(np.float32)[:, None]
    return lambda seeds: vectors @ _spread(vectors, seeds) - itself * seeds


def _spread(matrix: Sparse, seeds: Array) -> Array:
    """matrixᵀ seeds. Most genes are no seeds, and their rows are passed over."""
    used = np.flatnonzero(seeds.any(axis=1))
    return np.asarray(matrix[used].T @ seeds[used] if len(used) < len(seeds) / 2 else matrix.T @ seeds)


def over_profiles(profiles: Array, disease_genes: Array) -> View:
    """A ridge regression of the seeds on the disease genes' profiles. It predicts how far a gene is above the mean."""
    centred = profiles - profiles[disease_genes].mean(axis=0)
    values, vectors = np.linalg.eigh(centred[disease_genes].T @ centred[disease_genes])
    whitened = (centred @ vectors / np.sqrt(values + RIDGE)).astype(np.float32)
    return lambda seeds: whitened @ (whitened.T @ seeds)
