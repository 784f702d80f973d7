"""The phenotypes that the discovery model finds likeliest for each gene on its own."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, in_blocks
from kg.analytics.models.discovery import Discovery
from kg.analytics.models.knowledge import FullKnowledge

KEPT_PHENOTYPES = 190  # for each gene, about
SAMPLED_PHENOTYPES = 800


def affinities(knowledge: FullKnowledge) -> Sparse:
    """n × m: a phenotype's probability for the gene, times m. Only each gene's highest are kept.

    The whole matrix would take a gigabyte, so a sample of phenotypes first tells where each gene's highest begin.
    """
    model, size = Discovery(knowledge), len(knowledge.phenotypes)

    def logits(phenotypes: Array) -> Array:
        return model.single_gene_logits(knowledge.queries(phenotypes))

    step = -(-size // SAMPLED_PHENOTYPES)
    sample = np.hstack(list(in_blocks(logits, np.arange(0, size, step))))
    place = -min(-(-KEPT_PHENOTYPES // step), sample.shape[1])
    least_kept = np.partition(sample, place, axis=1)[:, [place]]
    largest = sample.max(axis=1, keepdims=True)  # keeps the exponentials small

    def highest(phenotypes: Array) -> tuple[Array, Array, Array, Array]:
        values = logits(phenotypes)
        genes, columns = np.nonzero(values > least_kept)
        odds = np.exp(values - largest)
        return genes.astype(np.int32), phenotypes[columns].astype(np.int32), odds[genes, columns], odds.sum(axis=1)

    *parts, totals = zip(*in_blocks(highest, size), strict=True)
    genes, phenotypes, odds = map(np.concatenate, parts)
    return sp.csr_array((odds * size / np.sum(totals, axis=0)[genes], (genes, phenotypes)), shape=(len(sample), size))
