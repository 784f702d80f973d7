"""Why a gene set points to a phenotype: rcNet's subnetwork and its fold enrichment (its Figures 5 and 6)."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, binary, in_blocks, largest_in_rows, ratio
from kg.analytics.memo import Arrays
from kg.analytics.methods.base import CoherentRanker
from kg.analytics.ranks import best_first

TOP = 20


@dataclass(frozen=True)
class Subnetwork:
    """The genes and phenotypes that link a query to its target."""

    genes: Array  # the disease genes most relevant to the query, best first
    relevance: Array
    phenotypes: Array  # the associated phenotypes closest to the target, best first
    closeness: Array
    links: int  # k: the associations between the two
    expected: float
    z_score: float

    @property
    def fold_enrichment(self) -> float:
        """How many times more links there are than expected."""
        return self.links / self.expected if self.expected else 0.0


class Coherence:
    """Fold enrichment is k / (r·l·e), with e the density of A among the genes and phenotypes that have associations."""

    def __init__(self, method: CoherentRanker) -> None:
        self._method, self._knowledge = method, method.knowledge
        self._has_genes = np.diff(method.knowledge.genes_of.indptr) > 0
        inputs = (method.knowledge.similarity.digest, self._has_genes, method.settings.get("beta"))
        self._closest: Sparse = method.knowledge.remember("closest", inputs, self._find_closest)["closest"]
        self._is_closest = binary(self._closest)

    def subnetworks(self, genes: Array, phenotypes: Array, hidden: Array | None = None) -> list[Subnetwork]:
        """For each column of n × q `genes` and its phenotype. A `hidden` gene does not count as a disease gene."""
        relevance = self._method.relevance(genes)
        relevance = (relevance if hidden is None else relevance * ~hidden)[self._knowledge.disease_genes]
        return [
            self._subnetwork(column, int(phenotype)) for column, phenotype in zip(relevance.T, phenotypes, strict=True)
        ]

    def _subnetwork(self, relevance: Array, phenotype: int) -> Subnetwork:
        knowledge, closest = self._knowledge, self._closest
        order = best_first(relevance, TOP)
        order = order[relevance[order] > 0]
        genes = knowledge.disease_genes[order]
        links = self._is_closest @ np.bincount(knowledge.associations[genes].indices, minlength=closest.shape[1])
        others = np.delete(links, phenotype) if len(links) > 1 else links
        row = closest[[phenotype]]
        nearest = best_first(row.data)
        disease_genes, associated = len(knowledge.disease_genes), int(self._has_genes.sum())
        density = knowledge.associations.nnz / max(disease_genes * associated, 1)
        return Subnetwork(
            genes,
            relevance[order],
            row.indices[nearest],
            row.data[nearest],
            int(links[phenotype]),
            min(TOP, disease_genes) * min(TOP, associated) * density,
            float(ratio(links[phenotype] - others.mean(), others.std())),
        )

    def _find_closest(self) -> Arrays:
        """m × m: row t holds the closeness to t of the TOP phenotypes with associations."""
        blocks = in_blocks(
            lambda block: largest_in_rows(self._method.closeness(block).T * self._has_genes, TOP), len(self._has_genes)
        )
        return {"closest": sp.csr_array(sp.vstack(list(blocks)))}
