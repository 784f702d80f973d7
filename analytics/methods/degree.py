"""The baseline that ignores the query."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.methods.base import GeneRanker, PhenotypeRanker
from kg.analytics.queries import GeneQuery


class Degree(PhenotypeRanker, GeneRanker):
    """A gene scores by its weighted degree, and a phenotype by the weight of its associations."""

    name = "degree"

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        return np.asarray(self.knowledge.genes_of @ (np.ones(genes.shape) if hidden is None else 1.0 - hidden))

    def score_genes(self, queries: GeneQuery) -> Array:
        return np.repeat(self.knowledge.network.strength[:, None], len(queries), axis=1)
