"""PRINCE (Vanunu et al. 2010)."""

from collections.abc import Callable

import numpy as np

from kg.analytics.arrays import Array, Sparse, in_blocks, indicator, max_product, scaled, sparse, with_values
from kg.analytics.methods.base import Carriers, GeneRanker, Parameter, unless_empty
from kg.analytics.queries import GeneQuery

MAX_KERNEL_CELLS = 200_000_000


class Prince(GeneRanker):
    """f = (1-α)(I - αḠ)⁻¹ y, where y[i] is the largest A[i,j] / (1 + exp(-15 s_j + ln 9999)) with s_j > 0."""

    name = "prince"
    parameters = {"alpha": Parameter(0.6, "how far the prior spreads over the gene network", (0.3, 0.6, 0.9))}  # noqa: RUF012

    def score_genes(self, queries: GeneQuery) -> Array:
        return unless_empty(self._propagate(self._prior(queries)))

    def bulk_scorer(self) -> Callable[[GeneQuery], Array]:
        """Only disease genes have a prior. Where they are fewer than the phenotypes, propagate from each of them."""
        knowledge, sources, size = self.knowledge, self.knowledge.disease_genes, len(self.knowledge.genes)
        if len(sources) > len(knowledge.phenotypes) or len(sources) * size > MAX_KERNEL_CELLS:
            return self.score_genes
        kernel, associations = np.empty((len(sources), size), self.accuracy.dtype), knowledge.associations[sources]

        def fill(block: Array) -> None:
            kernel[block] = self._propagate(indicator(sources[block], size)).T

        def score(queries: GeneQuery) -> Array:
            prior = max_product(associations, _confidence(queries)).astype(self.accuracy.dtype)
            return unless_empty((prior.T.tocsr() @ kernel).T)

        list(in_blocks(fill, len(sources)))
        return score

    def carriers(self, query: GeneQuery, gene: int) -> Carriers:
        knowledge, prior = self.knowledge, self._prior(query)
        reach = self._propagate(indicator([gene], len(knowledge.genes)))
        through = knowledge.network.normalised[[gene]].toarray()[0] * self._propagate(prior)[:, 0]
        matches = scaled(knowledge.associations, columns=_confidence(query).toarray()[:, 0])
        return Carriers(on_best_association(matches, (reach * prior)[:, 0]), self.settings["alpha"] * through)

    def _prior(self, queries: GeneQuery) -> Array:
        prior = max_product(self.knowledge.associations, _confidence(queries))
        return np.asarray(prior.astype(self.accuracy.dtype).toarray())

    def _propagate(self, seeds: Array) -> Array:
        return self.knowledge.network.propagate(seeds, self.settings["alpha"], self.accuracy)


def _confidence(queries: GeneQuery) -> Sparse:
    return with_values(queries.similarity, 1 / (1 + 9999 * np.exp(-15 * queries.similarity.data)))


def on_best_association(matches: Sparse, amounts: Array) -> Sparse:
    """Credit each gene's amount to the association that gave it its prior: its largest entry in `matches`."""
    genes = np.flatnonzero(amounts)
    return sparse(genes, matches[genes].argmax(axis=1) if len(genes) else [], amounts[genes], matches.shape)
