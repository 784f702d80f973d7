"""How evidence relates genes: as a symmetric linear map, which carries the weight of seed genes to other genes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kg.analytics.arrays import Array, Sparse

RIDGE = 3.0


@dataclass(frozen=True)
class Relation:
    """A gene's lift is (carry(seeds) + floor) / expected. The floor keeps a gene that little reaches near 1."""

    carry: Callable[[Array], Array]  # from n × q to n × q
    floor: float
    expected: Array  # n × 1

    @property
    def least_lift(self) -> Array:
        """n × 1. A regression may predict less than nothing, so lifts are cut off here."""
        return self.floor / 2 / self.expected

    def lift(self, seeds: Array) -> Array:
        """n × q, for seeds whose columns sum to 1."""
        reached = self.carry(seeds) + np.float32(self.floor)
        np.maximum(reached, self.floor / 2, out=reached)
        reached /= self.expected
        return reached


def against_all_disease_genes(carry: Callable[[Array], Array], has_disease: Array) -> Relation:
    """The relation that expects what all disease genes alike would carry to a gene, so that hubs gain nothing."""
    even_seeds = (has_disease / has_disease.sum()).astype(np.float32)[:, None]
    background = np.maximum(carry(even_seeds), 0)
    floor = float(background.mean()) or 1.0  # if nothing reaches any gene, every lift is 1
    return Relation(carry, floor, background + floor)


def by_regression(profiles: Array, has_disease: Array) -> Relation:
    """A ridge regression of the seeds on the disease genes' profiles. It predicts how far a gene is above the mean."""
    centred = profiles - profiles[has_disease].mean(axis=0)
    variances, directions = np.linalg.eigh(centred[has_disease].T @ centred[has_disease])
    whitened = (centred @ directions / np.sqrt(variances + RIDGE)).astype(np.float32)
    floor = 2 / int(has_disease.sum())
    expected = np.full((len(profiles), 1), floor, np.float32)
    return Relation(lambda seeds: whitened @ (whitened.T @ seeds), floor, expected)


def spread(matrix: Sparse, seeds: Array) -> Array:
    """matrixᵀ seeds. Most genes are no seeds, and their rows are passed over."""
    used = np.flatnonzero(seeds.any(axis=1))
    return np.asarray(matrix[used].T @ seeds[used] if len(used) < len(seeds) / 2 else matrix.T @ seeds)


def shared_peaks(profiles: Array, has_disease: Array, gene: int, seeds: Array, count: int) -> Array:
    """The columns of the profiles in which both a gene and the seeds stand out most from the disease genes."""
    usual = profiles[has_disease].mean(axis=0)
    agreement = np.maximum(profiles[gene] - usual, 0) * np.maximum(seeds @ profiles - usual, 0)
    peaks = np.argsort(-agreement)[:count]
    return np.asarray(peaks[agreement[peaks] > agreement.max() / 3])
