"""The baseline that ignores the query."""

import numpy as np

from analytics.arrays import Array
from analytics.knowledge import Queries
from analytics.methods.base import GeneRanker, PhenotypeRanker


class Degree(PhenotypeRanker, GeneRanker):
    """A gene scores by its weighted degree, and a phenotype by the weight of its associations."""

    name = "degree"

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        return np.asarray(self.knowledge.genes_of @ (np.ones(genes.shape) if hidden is None else 1.0 - hidden))

    def score_genes(self, queries: Queries) -> Array:
        return np.repeat(self.knowledge.network.strength[:, None], len(queries), axis=1)
