"""CIPHER (Wu et al. 2008), as rcNet's paper uses it."""

from typing import ClassVar

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, column_dots, in_blocks, once, ratio, scaled, spreads
from kg.analytics.memo import Arrays
from kg.analytics.methods.base import Carriers, CoherentRanker, GeneRanker, unless_empty
from kg.analytics.queries import GeneQuery

UNREACHED = 255


class Cipher(CoherentRanker, GeneRanker):
    """Gene i scores phenotype t by the Pearson correlation of t's row of P + I with i's closeness to all phenotypes.

    The closeness to phenotype j is Σ A[h,j] exp(-L(i,h)²), with L the number of edges on the shortest path. A gene
    set takes the weighted mean over its genes.
    """

    longest_path: ClassVar[int]

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        return unless_empty(self.response(ratio(genes, genes.sum(axis=0)), hidden))

    def response(self, genes: Array, hidden: Array | None = None) -> Array:
        rows = self.knowledge.disease_genes
        if hidden is None:
            closeness = self.knowledge.genes_of @ self.relevance(ratio(genes, self._spreads[:, None]))
        else:
            columns = (
                self._closeness_without(query, ~gone[rows]) for query, gone in zip(genes.T, hidden.T, strict=True)
            )
            closeness = np.column_stack(list(columns))
        closeness -= closeness.mean(axis=0)
        return ratio(self._profiles @ closeness, _row_spreads(self._profiles)[:, None])

    def relevance(self, genes: Array) -> Array:
        near = in_blocks(lambda block: self._nearness(block) @ genes[block], np.flatnonzero(genes.any(axis=1)), 1024)
        relevance = np.zeros(genes.shape)
        relevance[self.knowledge.disease_genes] = sum(near)
        return relevance

    def closeness(self, phenotypes: Array) -> Array:
        return np.asarray(self._profiles[phenotypes].T.toarray())

    def score_genes(self, queries: GeneQuery) -> Array:
        profiles = sp.csr_array(queries.similarity.T)
        seeds = sp.csr_array(self._genes_of.T @ queries.similarity)
        parts = in_blocks(
            lambda block: seeds[block].T @ self._decay[self._distances[block]],
            np.flatnonzero(np.diff(seeds.indptr)),
            256,
        )
        products = sum(parts, np.zeros((len(queries), len(self.knowledge.genes)))).T
        centred = products - np.outer(self._moments["sums"], profiles.mean(axis=1))
        return unless_empty(ratio(centred, np.outer(self._spreads, _row_spreads(profiles))), products)

    def carriers(self, query: GeneQuery, gene: int) -> Carriers:
        knowledge, profile = self.knowledge, query.similarity.toarray()[:, 0]
        nearness, adjacent = np.zeros((2, len(knowledge.genes)))
        nearness[knowledge.disease_genes] = self._nearness(np.array([gene]))[:, 0]
        adjacent[knowledge.network.matrix[[gene]].indices] = 1
        centred = profile - profile.mean()
        credit = scaled(knowledge.associations, nearness, ratio(centred, np.linalg.norm(centred) * self._spreads[gene]))
        return Carriers(credit, credit.sum(axis=1) * adjacent)

    def _closeness_without(self, query: Array, visible: Array) -> Array:
        def weighted(block: Array) -> Array:
            closeness = self._genes_of @ (self._nearness(block) * visible[:, None])
            return np.asarray(closeness @ ratio(query[block], _column_spreads(closeness)))

        return sum(in_blocks(weighted, np.flatnonzero(query)), np.zeros(len(self.knowledge.phenotypes)))

    def _nearness(self, genes: Array) -> Array:
        """r × len(genes): exp(-L²) to each disease gene."""
        return np.asarray(self._decay[self._distances[:, genes]])

    @once
    def _decay(self) -> Array:
        lengths = np.arange(UNREACHED + 1.0)
        return np.where(lengths <= self.longest_path, np.exp(-(lengths**2)), 0)

    @once
    def _genes_of(self) -> Sparse:
        return sp.csr_array(self.knowledge.associations[self.knowledge.disease_genes].T)

    @once
    def _profiles(self) -> Sparse:
        return sp.csr_array(self.knowledge.similarity.matrix + sp.eye_array(len(self.knowledge.phenotypes)))

    @once
    def _distances(self) -> Array:
        network, sources = self.knowledge.network, self.knowledge.disease_genes
        inputs = (network.digest, sources, self.longest_path)
        kept = self.knowledge.remember(
            "paths", inputs, lambda: _path_lengths(network.matrix, sources, self.longest_path)
        )
        return np.asarray(kept["lengths"])

    @property
    def _spreads(self) -> Array:
        return np.asarray(self._moments["spreads"])

    @once
    def _moments(self) -> Arrays:
        """The sum and the spread of each gene's closeness profile."""

        def of_block(block: Array) -> Array:
            closeness = self._genes_of @ self._nearness(block)
            return np.array([closeness.sum(axis=0), _column_spreads(closeness)])

        def compute() -> Arrays:
            moments = np.hstack(list(in_blocks(of_block, len(self.knowledge.genes))))
            return {"sums": moments[0], "spreads": moments[1]}

        return self.knowledge.remember(self.name, (self.knowledge.network.digest, self.knowledge.associations), compute)


class DirectNeighbours(Cipher):
    """Only a gene itself and its partners are close."""

    name = "cipher-dn"
    longest_path = 1


class ShortestPaths(Cipher):
    """Closeness falls with the length of the shortest path."""

    name = "cipher-sp"
    longest_path = 18  # the square of exp(-19²) is below the smallest double


def _column_spreads(matrix: Array) -> Array:
    return spreads(matrix.sum(axis=0), column_dots(matrix, matrix), len(matrix))


def _row_spreads(matrix: Sparse) -> Array:
    return spreads(matrix.sum(axis=1), matrix.multiply(matrix).sum(axis=1), matrix.shape[1])


def _path_lengths(network: Sparse, sources: Array, longest: int) -> Arrays:
    """len(sources) × n. One breadth-first search serves 64 sources, each as a bit of a word."""
    linked = np.flatnonzero(np.diff(network.indptr))

    def search(block: Array) -> Array:
        lengths = np.full((network.shape[0], 64), UNREACHED, np.uint8)
        frontier, seen = np.zeros((2, network.shape[0]), np.dtype("<u8"))
        frontier[block] = np.uint64(1) << np.arange(len(block), dtype=np.uint64)
        for length in range(longest + 1):
            lengths[np.unpackbits(frontier.view(np.uint8), bitorder="little").reshape(-1, 64).view(bool)] = length
            seen |= frontier
            if length == longest or not frontier.any() or not len(linked):
                break
            frontier[linked] = np.bitwise_or.reduceat(frontier[network.indices], network.indptr[linked])
            frontier &= ~seen
        return lengths.T[: len(block)]

    return {"lengths": np.vstack([np.empty((0, network.shape[0]), np.uint8), *in_blocks(search, sources, 64)])}
