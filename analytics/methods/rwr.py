"""Random walk with restart on the joined network (Li and Patra 2010)."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, indicator, largest_in_rows, once, ratio, scaled, sparse
from kg.analytics.methods.base import PAPER_GRID, Carriers, GeneRanker, Parameter, PhenotypeRanker, unless_empty
from kg.analytics.network import MAX_STEPS
from kg.analytics.queries import DiseaseQuery, GeneQuery

NEIGHBOURS = 5


class RandomWalk(PhenotypeRanker, GeneRanker):
    """p = (1-γ) Mᵀp + γ p₀.

    From a node with associations the walker crosses to the other network with probability λ; otherwise it follows
    an edge of its own, in proportion to the weights. P is cut to each phenotype's five nearest. A phenotype's walk
    restarts at the phenotype with probability η, and otherwise at its genes; an outsider's, at its five nearest.
    """

    name = "rwr"
    parameters = {  # noqa: RUF012
        "restart": Parameter(0.5, "the walker's chance of returning to the query", PAPER_GRID, lowest=0.01),
        "jump": Parameter(
            0.5, "the walker's chance of crossing between genes and phenotypes", PAPER_GRID, lowest=0.001
        ),
        "balance": Parameter(0.5, "the share of restarts at the phenotype, not at its genes", highest=1, lowest=0.001),
    }

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        return unless_empty(self.response(ratio(genes, genes.sum(axis=0)), hidden))

    def response(self, genes: Array, hidden: Array | None = None) -> Array:
        return self._walk(genes, np.zeros((len(self.knowledge.phenotypes), genes.shape[1])), hidden)[1]

    def score_genes(self, queries: GeneQuery) -> Array:
        return unless_empty(self._walk(*self._seeds(queries))[0])

    def carriers(self, query: GeneQuery, gene: int) -> Carriers:
        """A walker at the gene last came among the genes by a jump or a restart: credit that association."""
        knowledge, (restart, jump) = self.knowledge, (self.settings["restart"], self.settings["jump"])
        gene_seeds, phenotype_seeds = self._seeds(query)
        at_genes, at_phenotypes = (vector[:, 0] for vector in self._walk(gene_seeds, phenotype_seeds))
        staying = (1 - restart) * (1 - jump * knowledge.has_disease)
        moves = scaled(knowledge.network.matrix, ratio(staying, knowledge.network.strength))
        reach = term = indicator([gene], len(knowledge.genes))[:, 0]
        while np.abs(term).max() > self.accuracy.tolerance:
            term = moves @ term
            reach = reach + term
        leaving = (1 - restart) * jump * at_phenotypes
        if isinstance(query, DiseaseQuery):
            weights = query.members.toarray()[:, 0] * knowledge.genes_of.sum(axis=1)
            leaving += restart * gene_seeds.sum() * ratio(weights, weights.sum())
        credit = scaled(knowledge.associations, reach, ratio(leaving, knowledge.genes_of.sum(axis=1)))
        return Carriers(credit, moves[:, [gene]].toarray()[:, 0] * at_genes)

    def _seeds(self, queries: GeneQuery) -> tuple[Array, Array]:
        if isinstance(queries, DiseaseQuery):
            phenotypes = queries.members.toarray()
            genes = self.knowledge.associations @ phenotypes
        else:
            phenotypes = largest_in_rows(queries.similarity.T.toarray(), NEIGHBOURS).T.toarray()
            genes = np.zeros((len(self.knowledge.genes), len(queries)))
        to_genes = (1 - self.settings["balance"]) * genes.any(axis=0)
        return ratio(genes * to_genes, genes.sum(axis=0)), ratio(phenotypes * (1 - to_genes), phenotypes.sum(axis=0))

    def _walk(self, gene_seeds: Array, phenotype_seeds: Array, hidden: Array | None = None) -> tuple[Array, Array]:
        knowledge, dtype = self.knowledge, self.accuracy.dtype
        restart, jump = self.settings["restart"], self.settings["jump"]
        visible = np.ones((len(gene_seeds), 1)) if hidden is None else 1.0 - hidden
        totals = np.vstack([knowledge.associations.sum(axis=1)[:, None] * visible, knowledge.genes_of @ visible])
        within, across, strength = self._joined
        crossing = ratio((1 - restart) * jump, totals).astype(dtype)
        staying = ratio((1 - restart) * (1 - jump * (totals > 0)), strength).astype(dtype)
        reachable = (totals > 0).astype(dtype)
        arrived = (restart * np.vstack([gene_seeds, phenotype_seeds])).astype(dtype)
        visits, target = arrived.copy(), self.accuracy.tolerance * np.abs(arrived).sum(axis=0)
        for _ in range(MAX_STEPS):
            arrived = within @ (arrived * staying) + reachable * (across @ (arrived * crossing))
            visits += arrived
            if (np.abs(arrived).sum(axis=0) <= target).all():
                break
        return visits[: len(gene_seeds)], visits[len(gene_seeds) :]

    @once
    def _joined(self) -> tuple[Sparse, Sparse, Array]:
        """The edges within the two networks, those between them, and each node's weight within its own."""
        knowledge, dtype = self.knowledge, self.accuracy.dtype
        within = sp.block_diag([knowledge.network.matrix, _nearest(knowledge.similarity.matrix)], format="csr")
        across = sp.block_array([[None, knowledge.associations], [knowledge.genes_of, None]], format="csr")
        return sp.csr_array(within, dtype=dtype), sp.csr_array(across, dtype=dtype), within.sum(axis=1).reshape(-1, 1)


def _nearest(similarity: Sparse) -> Sparse:
    entries = similarity.tocoo()
    order = np.lexsort((-entries.data, entries.row))
    kept = order[np.arange(len(order)) - similarity.indptr[entries.row[order]] < NEIGHBOURS]
    directed = sparse(entries.row[kept], entries.col[kept], entries.data[kept], similarity.shape)
    return sp.csr_array(directed.maximum(directed.T))
