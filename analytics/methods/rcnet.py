"""Rank coherence in networks (Hwang et al. 2011).

    g̃ = (1-α)(I - αḠ)⁻¹ g        K = (1-β)(I - βP̄)⁻¹        Ā = A K

K is never formed: it is applied by propagation. Ā has a nonzero row only for the r disease genes.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, column_dots, in_blocks, indicator, once, ratio, spreads
from kg.analytics.errors import AnalysisError
from kg.analytics.memo import Arrays
from kg.analytics.methods.base import PAPER_GRID, CoherentRanker, Parameter, unless_empty
from kg.analytics.network import BULK, EXACT, Accuracy

# Above this many multiplications per step, a set-up is done in single precision, which is good to six digits.
LARGE_SET_UP = 1e9
MAX_RIDGE_SIZE = 15_000
FINEST = Accuracy(np.float64, 1e-13)  # the primal form of ridge divides the solver's error by κ


def _balances(alpha: float, beta: float) -> dict[str, Parameter]:
    return {
        "alpha": Parameter(alpha, "how far the query spreads over the gene network", PAPER_GRID),
        "beta": Parameter(beta, "how far a phenotype spreads over the similarity network", PAPER_GRID),
    }


class RankCoherence(CoherentRanker):
    """What the three forms of rcNet share: the two propagations."""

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

    def _remember(self, compute: Callable[[], Arrays], *more: Any) -> Arrays:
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
        scores = self._inverse @ self.kernel(self.knowledge.genes_of @ relevance, FINEST)
        for query, gone in _hidden_sets(hidden):
            rows = self._rows(gone, FINEST)
            turned = self._inverse @ rows
            scores[:, query] += turned @ np.linalg.solve(np.eye(len(gone)) - rows.T @ turned, rows.T @ scores[:, query])
        if hidden is not None:  # rounding must not tell a phenotype that lost its genes from one that never had any
            scores *= self.kernel(self.knowledge.genes_of @ (1.0 - hidden), FINEST) != 0
        return np.asarray(scores)

    @property
    def _is_dual(self) -> bool:
        return len(self.knowledge.disease_genes) <= len(self.knowledge.phenotypes)

    @once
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
                factor[block] = (self.knowledge.associations[genes] @ self._columns(block, FINEST)).T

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
        sums, squares = self._moments if hidden is None else self._moments_without(hidden)
        # A column about as faint as the solver's error has no shape to correlate.
        faint = (10 * max(self.accuracy.tolerance, self._accuracy_of_moments.tolerance)) ** 2 * self._moments[1].max()
        norms = spreads(sums, squares, len(genes)) * (squares > faint)
        mean = relevance.mean(axis=0)
        relevance -= mean
        scores = ratio(products - sums * mean, norms * np.sqrt(column_dots(relevance, relevance)))
        return unless_empty(scores, products)

    @property
    def _accuracy_of_moments(self) -> Accuracy:
        return self._set_up_accuracy(min(len(self.knowledge.disease_genes), len(self.knowledge.phenotypes)))

    @once
    def _moments(self) -> Array:
        """2 × m × 1: the sum, and the sum of squares, of each column of Ā."""

        def compute() -> Arrays:
            everyone, phenotypes = np.ones((len(self.knowledge.genes), 1)), len(self.knowledge.phenotypes)
            by_rows = len(self.knowledge.disease_genes) <= phenotypes
            moments = self._by_rows(everyone) if by_rows else self._by_columns(everyone, np.arange(phenotypes))
            return {"sums": moments[0, :, 0], "squares": moments[1, :, 0]}

        kept = self._remember(compute)
        return np.array([kept["sums"], kept["squares"]])[:, :, None]

    def _moments_without(self, hidden: Array) -> Array:
        moments = self._moments - self._by_rows(hidden)
        # Where the hidden genes made up nearly all of a column, the subtraction leaves noise: compute those anew.
        noise = 1e-2 if self._accuracy_of_moments is BULK else 1e-4
        doubtful = np.flatnonzero((moments[1] < noise * self._moments[1]).any(axis=1))
        if len(doubtful):
            moments[:, doubtful] = self._by_columns(~hidden, doubtful)
        return np.asarray(moments)

    def _by_rows(self, counted: Array) -> Array:
        """2 × m × q: the moments over the genes that each column of `counted` marks, at one solve a gene."""
        genes = np.intersect1d(np.flatnonzero(counted.any(axis=1)), self.knowledge.disease_genes)
        parts = in_blocks(lambda block: _sums(self._rows(block, self._accuracy_of_moments), counted[block]), genes)
        return sum(parts, np.zeros((2, len(self.knowledge.phenotypes), counted.shape[1])))

    def _by_columns(self, counted: Array, phenotypes: Array) -> Array:
        """The same for these phenotypes only, at one solve each."""
        genes = self.knowledge.disease_genes
        associations, counted = self.knowledge.associations[genes], counted[genes]
        parts = in_blocks(
            lambda block: _sums((associations @ self._columns(block, self._accuracy_of_moments)).T, counted), phenotypes
        )
        return np.concatenate(list(parts), axis=1)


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
            penalty = penalty - self._weighted_squares(knowledge.genes_of @ hidden.astype(float))
        return unless_empty(2 * products - penalty - knowledge.associations.sum(axis=1) @ relevance**2, products)

    @once
    def _penalty(self) -> Array:
        weights = self.knowledge.genes_of.sum(axis=1)[:, None]
        return np.asarray(self._remember(lambda: {"penalty": self._weighted_squares(weights)})["penalty"])

    def _weighted_squares(self, weights: Array) -> Array:
        """Σ_j weights[j] K[j,t]², for m × q weights."""
        # Always as in the set-up: what is left of a hidden association must not tell its phenotype from the others.
        accuracy = self._set_up_accuracy(int(np.count_nonzero(np.diff(self.knowledge.genes_of.indptr))))
        used = np.flatnonzero(weights.any(axis=1))
        return sum(
            in_blocks(lambda block: _sums(self._columns(block, accuracy), weights[block])[1], used),
            np.zeros(weights.shape),
        )


def _sums(values: Array, weights: Array) -> Array:
    """The weighted sums of each row of `values`, and of its squares. Leaving out gives weights that are mostly 0."""
    columns, by_query = values.T.astype(float, order="C"), sp.csr_array(weights.T)
    return np.array([(by_query @ columns).T, (by_query @ columns**2).T])


def _hidden_sets(hidden: Array | None) -> Iterator[tuple[int, Array]]:
    if hidden is not None:
        yield from ((int(query), np.flatnonzero(hidden[:, query])) for query in np.flatnonzero(hidden.any(axis=0)))
