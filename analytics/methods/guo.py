"""Iterative scoring over both networks at once (Guo et al. 2011)."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from numpy.polynomial.chebyshev import chebpts1, chebvander

from analytics.arrays import Array, Sparse, column_dots, indicator, max_product, scaled, with_values
from analytics.knowledge import Arrays, Queries
from analytics.methods.base import Carriers, GeneRanker, Parameter, unless_empty
from analytics.methods.prince import on_best_association
from analytics.network import Network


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

    def score_genes(self, queries: Queries) -> Array:
        return unless_empty(self._over_genes(self._seeds(queries)))

    def carriers(self, query: Queries, gene: int) -> Carriers:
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

    def _seeds(self, queries: Queries, shifted: bool = False) -> Array:
        """terms × r × q: Σ_k C[j,k] Y T_k(S̄) e_t, for the disease genes. `shifted` starts from S̄ e_t."""
        dtype, outside = self.accuracy.dtype, queries.own < 0
        start = np.zeros(
            (len(self.knowledge.phenotypes) + 1, len(queries)), dtype
        )  # the last row is the outsider's own
        start[queries.own, np.arange(len(queries))] = 1
        similar, prior = self._similar_in_use, self._prior
        links, own_link, own_prior = self._outsiders(queries) if outside.any() else (None, None, None)

        def step(vectors: Array) -> Array:
            moved = np.asarray(similar @ vectors)
            if links is not None:
                moved[:-1] += links * vectors[-1]
                moved[-1] = column_dots(links, vectors[:-1]) + own_link * vectors[-1]
            return moved

        terms = _chebyshev_terms(step, step(start) if shifted else start, len(self._coefficients))
        priors = np.stack([prior @ term[:-1] + (0 if own_prior is None else own_prior * term[-1]) for term in terms])
        return np.asarray(np.tensordot(self._coefficients, priors, axes=1))

    def _outsiders(self, queries: Queries) -> tuple[Array, Array, Array]:
        """Each outsider's column of S̄, its own entry there, and its column of Y."""
        similarity = scaled(self._without_noise(queries.similarity), columns=(queries.own < 0).astype(float))
        strength = 1 + similarity.sum(axis=0)
        links = scaled(similarity, self._similar.strength**-0.5, strength**-0.5).toarray()
        prior = max_product(self.knowledge.associations[self.knowledge.disease_genes], similarity).toarray()
        dtype = self.accuracy.dtype
        return links.astype(dtype), (1 / strength).astype(dtype), prior.astype(dtype)

    def _over_genes(self, seeds: Array) -> Array:
        """Σ_j T_j(W) seeds[j], by Clenshaw's recurrence."""
        rows = self.knowledge.disease_genes
        current, previous = np.zeros((2, len(self.knowledge.genes), seeds.shape[2]), seeds.dtype)
        for order in range(len(seeds) - 1, -1, -1):
            following = self._doubled @ current
            if order == 0:
                following /= 2
            following -= previous
            following[rows] += seeds[order]
            current, previous = following, current
        return np.asarray(current)

    def _without_noise(self, similarity: Sparse) -> Sparse:
        cut = self.settings.get("cut", self.knowledge.similarity_cut)
        kept = with_values(similarity, similarity.data * (similarity.data >= cut)).copy()
        kept.eliminate_zeros()
        return kept

    @cached_property
    def _similar(self) -> Network:
        matrix = self._without_noise(self.knowledge.similarity.matrix)
        return Network(sp.csr_array(matrix + sp.eye_array(matrix.shape[0])))

    @cached_property
    def _similar_in_use(self) -> Sparse:
        """S̄, with an empty last row and column for an outsider."""
        matrix = self._similar.normalised.astype(self.accuracy.dtype, copy=True)
        matrix.resize(self._similar.size + 1, self._similar.size + 1)
        return matrix

    @cached_property
    def _prior(self) -> Sparse:
        associations = self.knowledge.associations[self.knowledge.disease_genes]
        return max_product(associations, self._similar.matrix).astype(self.accuracy.dtype)

    @cached_property
    def _doubled(self) -> Sparse:
        """2W."""
        network = self.knowledge.network
        looped = sp.csr_array(network.matrix + sp.eye_array(network.size))
        radius = self.knowledge.remember("radius", (network.digest,), lambda: _spectral_radius(looped))["radius"]
        return with_values(looped, (looped.data * (2 / radius)).astype(self.accuracy.dtype))

    @cached_property
    def _coefficients(self) -> Array:
        """C: (1-α) / (1 - αxy), interpolated at Chebyshev's points."""
        alpha, tolerance = self.settings["alpha"], self.settings.get("tolerance", self.accuracy.tolerance)
        decay = max(alpha / (1 + np.sqrt(1 - alpha**2)), 1e-3)
        count = int(np.ceil(np.log(tolerance) / np.log(decay))) + 1
        points = chebpts1(count)
        basis = np.linalg.inv(chebvander(points, count - 1))
        return np.asarray(basis @ ((1 - alpha) / (1 - alpha * np.outer(points, points))) @ basis.T, self.accuracy.dtype)


def _chebyshev_terms(multiply: Callable[[Array], Array], start: Array, count: int) -> list[Array]:
    terms = [start, multiply(start)]
    while len(terms) < count:
        following = multiply(terms[-1])
        following *= 2
        following -= terms[-2]
        terms.append(following)
    return terms[:count]


def _spectral_radius(matrix: Sparse) -> Arrays:
    from scipy.sparse.linalg import eigsh

    if matrix.shape[0] < 50:  # too small for ARPACK
        return {"radius": float(np.linalg.eigvalsh(matrix.toarray())[-1])}
    return {"radius": float(eigsh(matrix, k=1, which="LA", v0=np.ones(matrix.shape[0]))[0][0])}
