"""Iterative scoring over both networks at once (Guo et al. 2011)."""

from collections.abc import Callable, Iterator

import numpy as np
import scipy.sparse as sp
from numpy.polynomial.chebyshev import chebpts1, chebvander

from kg.analytics.arrays import (
    Array,
    Sparse,
    column_dots,
    indicator,
    max_product,
    once,
    padded,
    pruned,
    scaled,
    with_values,
)
from kg.analytics.memo import Arrays
from kg.analytics.methods.base import Carriers, GeneRanker, Parameter, unless_empty
from kg.analytics.methods.prince import on_best_association
from kg.analytics.network import Network
from kg.analytics.queries import DiseaseQuery, GeneQuery

Product = Callable[[Array], Array]


class Guo(GeneRanker):
    """The fixed point of F = α W F S̄ + (1-α) Y.

    W = (G + I) / ρ(G + I), S = P without entries under the cut, plus I, and Y[i,t] = max_j A[i,j] S[t,j].

    The fixed point is Σ_k (1-α) α^k W^k Y S̄^k. Both spectra lie in [-1, 1], so the same sum in Chebyshev polynomials,
    Σ C[j,k] T_j(W) Y T_k(S̄), needs under half the terms, and one column of it needs no n × m matrix.

    A query from outside is one more phenotype, joined to the others by its similarities.
    """

    name = "guo"
    parameters = {  # noqa: RUF012
        "alpha": Parameter(0.6, "how far the prior spreads over both networks", (0.3, 0.6, 0.9), highest=0.99),
        "cut": Parameter(None, "the least similarity that counts: 0.5, or 0 if it comes from HPO terms", highest=1),
        "tolerance": Parameter(None, "the error at which the iteration stops", lowest=1e-15, highest=0.1),
    }

    def score_genes(self, queries: GeneQuery) -> Array:
        return unless_empty(self._over_genes(self._seeds(queries)))

    def carriers(self, query: GeneQuery, gene: int) -> Carriers:
        knowledge, seeds = self.knowledge, self._seeds(query)
        size, rows = len(knowledge.genes), knowledge.disease_genes
        reach = _chebyshev_terms(lambda vector: self._doubled @ vector / 2, indicator([gene], size), len(seeds))
        amounts = np.zeros(size)
        amounts[rows] = sum(term[rows, 0] * seed[:, 0] for term, seed in zip(reach, seeds, strict=True))
        # Evidence from further away than the query's neighbours goes to the gene's strongest association.
        matches = scaled(knowledge.associations, columns=query.similarity.toarray()[:, 0] + 1e-9)
        before = self._over_genes(self._seeds(query, shifted=True))[:, 0]
        through = self.settings["alpha"] * self._doubled[[gene]].toarray()[0] / 2 * before
        through[gene] = 0
        return Carriers(on_best_association(matches, amounts), through)

    def _seeds(self, queries: GeneQuery, shifted: bool = False) -> Array:
        """terms × r × q: Σ_k C[j,k] Y T_k(S̄) e_t, for the disease genes. `shifted` starts from S̄ e_t."""
        # The last row is the outsider's own.
        start = np.zeros((len(self.knowledge.phenotypes) + 1, len(queries)), self.accuracy.dtype)
        step: Product
        prior: Product
        if isinstance(queries, DiseaseQuery):
            start[:-1] = queries.members.toarray()
            step, prior = self._similar_in_use.dot, self._prior.dot
        else:
            start[-1] = 1
            step, prior = self._with_outsiders(queries)
        terms = _chebyshev_terms(step, step(start) if shifted else start, len(self._coefficients))
        # A small product for each gene: one large one would start BLAS's threads, which fight with the blocks'.
        return np.asarray(self._coefficients @ np.stack([prior(term) for term in terms], axis=1)).swapaxes(0, 1)

    def _with_outsiders(self, queries: GeneQuery) -> tuple[Product, Product]:
        """The products with S̄ and with Y, in which each column has its own outsider."""
        similarity = self._without_noise(queries.similarity)
        dtype, added, before = self.accuracy.dtype, similarity.toarray(), self._similar.strength[:, None]
        # Its links add to its neighbours' row sums too, or the spectrum of S̄ would leave [-1, 1].
        after = np.vstack([before + added, 1 + added.sum(axis=0)])
        damping = np.sqrt(np.vstack([before, [[1.0]]]) / after).astype(dtype)
        links = (added / np.sqrt(before)).astype(dtype)
        own_prior = max_product(self._associations, similarity).toarray().astype(dtype)

        def step(vectors: Array) -> Array:
            vectors = damping * vectors
            moved = self._similar_in_use @ vectors
            moved[:-1] += links * vectors[-1]
            moved[-1] = column_dots(links, vectors[:-1]) + vectors[-1]
            return np.asarray(damping * moved)

        return step, lambda vectors: self._prior @ vectors + own_prior * vectors[-1]

    def _over_genes(self, seeds: Array) -> Array:
        """Σ_j T_j(W) seeds[j], by Clenshaw's recurrence."""
        rows = self.knowledge.disease_genes
        current, previous = np.zeros((2, len(self.knowledge.genes), seeds.shape[2]), seeds.dtype)
        current[rows] = seeds[-1]
        for order in range(len(seeds) - 2, -1, -1):
            following = self._doubled @ current
            if order == 0:
                following /= 2
            following -= previous
            following[rows] += seeds[order]
            current, previous = following, current
        return np.asarray(current)

    def _without_noise(self, similarity: Sparse) -> Sparse:
        return pruned(similarity, self.settings.get("cut", self.knowledge.similarity_cut))

    @once
    def _similar(self) -> Network:
        matrix = self._without_noise(self.knowledge.similarity.matrix)
        return Network(sp.csr_array(matrix + sp.eye_array(matrix.shape[0])))

    @once
    def _similar_in_use(self) -> Sparse:
        """S̄, with an empty last row and column for an outsider."""
        return padded(self._similar.normalised.astype(self.accuracy.dtype), rows=1, columns=1)

    @once
    def _associations(self) -> Sparse:
        return self.knowledge.associations[self.knowledge.disease_genes]

    @once
    def _prior(self) -> Sparse:
        """Y for the disease genes, with an empty last column."""
        return padded(max_product(self._associations, self._similar.matrix).astype(self.accuracy.dtype), columns=1)

    @once
    def _doubled(self) -> Sparse:
        """2W."""
        network = self.knowledge.network
        looped = sp.csr_array(network.matrix + sp.eye_array(network.size))
        radius = self.knowledge.remember("radius", (network.digest,), lambda: _spectral_radius(looped))["radius"]
        return with_values(looped, (looped.data * (2 / radius)).astype(self.accuracy.dtype))

    @once
    def _coefficients(self) -> Array:
        """C: (1-α) / (1 - αxy), interpolated at Chebyshev's points."""
        alpha, tolerance = self.settings["alpha"], self.settings.get("tolerance", self.accuracy.tolerance)
        decay = max(alpha / (1 + np.sqrt(1 - alpha**2)), 1e-3)
        count = int(np.ceil(np.log(tolerance) / np.log(decay))) + 1 if alpha else 1
        points = chebpts1(count)
        basis = np.linalg.inv(chebvander(points, count - 1))
        return np.asarray(basis @ ((1 - alpha) / (1 - alpha * np.outer(points, points))) @ basis.T, self.accuracy.dtype)


def _chebyshev_terms(multiply: Product, start: Array, count: int) -> Iterator[Array]:
    previous = current = start
    yield start
    for order in range(1, count):
        following = multiply(current)
        if order > 1:
            following *= 2
            following -= previous
        previous, current = current, following
        yield current


def _spectral_radius(matrix: Sparse) -> Arrays:
    from scipy.sparse.linalg import eigsh

    if matrix.shape[0] < 50:  # too small for ARPACK
        return {"radius": float(np.linalg.eigvalsh(matrix.toarray())[-1])}
    return {"radius": float(eigsh(matrix, k=1, which="LA", v0=np.ones(matrix.shape[0]))[0][0])}
