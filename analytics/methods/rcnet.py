"""Rank coherence in networks (Hwang et al. 2011).

    g̃ = (1-α)(I - αḠ)⁻¹ g        K = (1-β)(I - βP̄)⁻¹        Ā = A K

K is never formed: it is applied by propagation. Ā has a nonzero row only for the r disease genes.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from analytics.arrays import Array, column_dots, in_blocks, indicator, ratio
from analytics.knowledge import AnalysisError, Arrays
from analytics.methods.base import PAPER_GRID, CoherentRanker, Parameter, unless_empty
from analytics.network import BULK, EXACT, Accuracy

# Above this many multiplications per step, a set-up is done in single precision, which is good to six digits.
LARGE_SET_UP = 1e9
MAX_RIDGE_SIZE = 15_000


def _balances(alpha: float, beta: float) -> dict[str, Parameter]:
    return {
        "alpha": Parameter(alpha, "how far the query spreads over the gene network", PAPER_GRID),
        "beta": Parameter(beta, "how far a phenotype spreads over the similarity network", PAPER_GRID),
    }


class RankCoherence(CoherentRanker):
    def relevance(self, genes: Array) -> Array:
        """g̃, n × q."""
        return self.knowledge.network.propagate(genes, self.settings["alpha"], self.accuracy)

    def closeness(self, phenotypes: Array) -> Array:
        return self._columns(phenotypes, BULK)

    def kernel(self, phenotypes: Array, accuracy: Accuracy | None = None) -> Array:
        """K times m × q."""
        return self.knowledge.similarity.propagate(phenotypes, self.settings["beta"], accuracy or self.accuracy)

    def response(self, genes: Array, hidden: Array | None = None) -> Array:
        return self._projected(self.relevance(genes), hidden)

    def _projected(self, relevance: Array, hidden: Array | None) -> Array:
        """Āᵀ g̃."""
        return self.kernel(self.knowledge.genes_of @ (relevance if hidden is None else relevance * ~hidden))

    def _rows(self, genes: Array, accuracy: Accuracy) -> Array:
        """m × len(genes): these rows of Ā, transposed."""
        return self.kernel(self.knowledge.associations[genes].T.toarray(), accuracy)

    def _columns(self, phenotypes: Array, accuracy: Accuracy) -> Array:
        """These columns of K."""
        return self.kernel(indicator(phenotypes, len(self.knowledge.phenotypes)), accuracy)

    def _set_up_accuracy(self, solves: int) -> Accuracy:
        return BULK if solves * self.knowledge.similarity.matrix.nnz > LARGE_SET_UP else EXACT

    def _remember(self, compute: Any, *more: Any) -> Arrays:
        inputs = (self.knowledge.similarity.digest, self.knowledge.associations, self.settings["beta"], *more)
        return self.knowledge.remember(self.name, inputs, compute)


class Ridge(RankCoherence):
    """p = (ĀᵀĀ + κI)⁻¹ Āᵀ g̃, solved as Āᵀ(ĀĀᵀ + κI)⁻¹ g̃ where there are fewer disease genes than phenotypes."""

    name = "rcnet"
    parameters = {  # noqa: RUF012
        **_balances(0.1, 0.5),
        "kappa": Parameter(1e-5, "the ridge penalty", lowest=1e-9, highest=1e6),
    }

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        return unless_empty(self.response(genes, hidden))

    def response(self, genes: Array, hidden: Array | None = None) -> Array:
        # The small penalty magnifies any error, so this method always works in double precision.
        relevance = self.knowledge.network.propagate(genes, self.settings["alpha"], EXACT)
        relevance = relevance if hidden is None else relevance * ~hidden
        return self._by_genes(relevance, hidden) if self._is_dual else self._by_phenotypes(relevance, hidden)

    def _by_genes(self, relevance: Array, hidden: Array | None) -> Array:
        rows, inverse = self.knowledge.disease_genes, self._inverse
        dual = inverse @ relevance[rows]
        for query, gone in _hidden_sets(None if hidden is None else hidden[rows]):
            dual[:, query] -= inverse[gone].T @ np.linalg.solve(inverse[np.ix_(gone, gone)], dual[gone, query])
            dual[gone, query] = 0
        return self.kernel(self.knowledge.associations[rows].T @ dual, EXACT)

    def _by_phenotypes(self, relevance: Array, hidden: Array | None) -> Array:
        scores = self._inverse @ self.kernel(self.knowledge.genes_of @ relevance, EXACT)
        for query, gone in _hidden_sets(hidden):
            rows = self._rows(gone, EXACT)
            turned = self._inverse @ rows
            scores[:, query] += turned @ np.linalg.solve(np.eye(len(gone)) - rows.T @ turned, rows.T @ scores[:, query])
        return np.asarray(scores)

    @property
    def _is_dual(self) -> bool:
        return len(self.knowledge.disease_genes) <= len(self.knowledge.phenotypes)

    @cached_property
    def _inverse(self) -> Array:
        return np.asarray(self._remember(self._invert, self.settings["kappa"])["inverse"])

    def _invert(self) -> Arrays:
        from scipy.linalg import inv

        genes, phenotypes = self.knowledge.disease_genes, len(self.knowledge.phenotypes)
        if min(len(genes), phenotypes) > MAX_RIDGE_SIZE:
            raise AnalysisError(f"rcnet is limited to {MAX_RIDGE_SIZE:,} disease genes or targets: use rcnet-corr.")
        factor = np.empty(sorted((len(genes), phenotypes)))

        def fill(block: Array) -> None:
            if self._is_dual:
                factor[block] = self._rows(genes[block], EXACT).T
            else:
                factor[block] = (self.knowledge.associations[genes] @ self._columns(block, EXACT)).T

        list(in_blocks(fill, len(factor)))
        gram = factor @ factor.T
        factor.resize(0, refcheck=False)
        gram[np.diag_indices_from(gram)] += self.settings["kappa"]
        return {"inverse": np.ascontiguousarray(inv(gram.T, overwrite_a=True, check_finite=False).T)}


class Correlation(RankCoherence):
    """The Pearson correlation of Ā[:,t] and g̃ over all n genes; 0 for a constant column."""

    name = "rcnet-corr"
    parameters = _balances(0.9, 0.9)

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        relevance = self.relevance(genes)
        products = self._projected(relevance, hidden)
        sums, squares = (np.asarray(moment[:, None], dtype=products.dtype) for moment in self._moments)
        if hidden is not None:
            sums, squares = self._moments_without(hidden)
        variances = squares - sums**2 / len(genes)
        spreads = np.sqrt(np.where(variances > 1e-12 * squares, variances, 0))
        mean = relevance.mean(axis=0)
        relevance -= mean
        scores = ratio(products - sums * mean, spreads * np.sqrt(column_dots(relevance, relevance)))
        return unless_empty(scores, products)

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        """The sum, and the sum of squares, of each column of Ā."""
        kept = self._remember(self._compute_moments)
        return kept["sums"], kept["squares"]

    def _compute_moments(self) -> Arrays:
        knowledge = self.knowledge
        genes, phenotypes = knowledge.disease_genes, len(knowledge.phenotypes)
        accuracy = self._set_up_accuracy(min(len(genes), phenotypes))
        if len(genes) <= phenotypes:
            squares = sum(
                in_blocks(lambda block: _row_squares(self._rows(block, accuracy)), genes), np.zeros(phenotypes)
            )
        else:
            squares = np.concatenate(list(in_blocks(lambda block: self._squares(block, accuracy), phenotypes)))
        return {"sums": self.kernel(knowledge.genes_of.sum(axis=1)[:, None], EXACT)[:, 0], "squares": squares}

    def _squares(self, phenotypes: Array, accuracy: Accuracy, visible: Array | float = 1.0) -> Array:
        return _row_squares((visible * (self.knowledge.associations @ self._columns(phenotypes, accuracy))).T)

    def _moments_without(self, hidden: Array) -> tuple[Array, Array]:
        knowledge = self.knowledge
        sums = self.kernel(knowledge.genes_of @ (1.0 - hidden), EXACT)
        gone = np.intersect1d(np.flatnonzero(hidden.any(axis=1)), knowledge.disease_genes)
        whole = self._moments[1][:, None]
        removed = in_blocks(lambda block: self._rows(block, self.accuracy) ** 2 @ hidden[block], gone)
        squares = whole - sum(removed, np.zeros(sums.shape))
        # Where the hidden genes made up nearly all of a column, the subtraction leaves noise: compute those anew.
        noise = 1e-3 if self._set_up_accuracy(len(knowledge.disease_genes)) is BULK else 1e-5
        for query in range(hidden.shape[1]):
            doubtful = np.flatnonzero((squares[:, query] < noise * whole[:, 0]) & (sums[:, query] != 0))
            if len(doubtful):
                squares[doubtful, query] = self._squares(doubtful, EXACT, ~hidden[:, [query]])
        return sums, np.where(sums != 0, squares, 0)


class Laplacian(RankCoherence):
    """-Σ A[i,j] (K[j,t] - g̃[i])², which is 2(Āᵀg̃)[t] - Σ_j d_j K[j,t]² - Σ_i e_i g̃[i]², for A's sums d and e."""

    name = "rcnet-lap"
    parameters = _balances(0.5, 0.1)

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        knowledge = self.knowledge
        relevance = self.relevance(genes)
        relevance = relevance if hidden is None else relevance * ~hidden
        products = self._projected(relevance, None)
        penalty = self._penalty
        if hidden is not None:
            penalty = penalty - self._weighted_squares(knowledge.genes_of @ hidden.astype(float), self.accuracy)
        return unless_empty(2 * products - penalty - knowledge.associations.sum(axis=1) @ relevance**2, products)

    @cached_property
    def _penalty(self) -> Array:
        weights = self.knowledge.genes_of.sum(axis=1)[:, None]
        accuracy = self._set_up_accuracy(int(np.count_nonzero(weights)))
        return np.asarray(self._remember(lambda: {"penalty": self._weighted_squares(weights, accuracy)})["penalty"])

    def _weighted_squares(self, weights: Array, accuracy: Accuracy) -> Array:
        """Σ_j weights[j] K[j,t]², for m × q weights."""
        used = np.flatnonzero(weights.any(axis=1))
        return sum(
            in_blocks(lambda block: self._columns(block, accuracy) ** 2 @ weights[block], used), np.zeros(weights.shape)
        )


def _row_squares(matrix: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))


def _hidden_sets(hidden: Array | None) -> Iterator[tuple[int, Array]]:
    if hidden is not None:
        yield from ((int(query), np.flatnonzero(hidden[:, query])) for query in np.flatnonzero(hidden.any(axis=0)))
