"""The Bayes factor of a gene set for each target, against sets drawn at random from the study's background."""

from functools import lru_cache

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, ratio
from kg.analytics.null import OUTSIDE, background_classes
from kg.analytics.queries import Background, GeneSetQuery


class BayesFactor:
    """If the set has to do with target t, gene g is 1 + θ K[g,t] times likelier to be in it than others of its class.

    So each gene has the likelihood ratio (1 + θ K[g,t]) / (1 + θ μ), where μ is the mean of K[·,t] in its class. The
    Bayes factor is their product, averaged over the `effects` θ. Its mean under the null is at most 1.

    A class is of genes that are alike in type and expression, and in whether they are annotated.
    """

    def __init__(self, strengths: Sparse, effects: tuple[float, ...], is_annotated: Array) -> None:
        self._strengths, self._effects, self._is_annotated = strengths, np.array(effects, np.float32), is_annotated
        self._null = lru_cache(8)(self._compute_null)

    def logarithms(self, query: GeneSetQuery) -> Array:
        """T natural logarithms."""
        classes, log_expected = self._null(query.background)
        shares, powers = self.loci(query)
        strengths = shares @ self._strengths
        power_of_entry = np.repeat(powers, np.diff(strengths.indptr))
        size = strengths.shape[1]
        observed = [
            np.bincount(strengths.indices, power_of_entry * np.log1p(effect * strengths.data), size)
            for effect in self._effects
        ]
        power_of_gene = shares.data * np.repeat(powers, np.diff(shares.indptr))
        in_each_class = np.bincount(classes[shares.indices], power_of_gene, log_expected.shape[1])
        log_ratios = np.array(observed, np.float32) - in_each_class.astype(np.float32) @ log_expected
        largest = log_ratios.max(axis=0)
        return np.asarray(largest + np.log(np.exp(log_ratios - largest).mean(axis=0)), float)

    def loci(self, query: GeneSetQuery) -> tuple[Sparse, Array]:
        """loci × n: each gene's share in its locus; and the power, at most 1, to which each locus's ratio is raised.

        A locus is one gene: the mean of its annotated genes if it has any. One that weighs less than the mean counts
        in proportion.
        """
        is_annotated = self._is_annotated[query.genes]
        stands_for_locus = is_annotated | (np.bincount(query.loci, is_annotated) == 0)[query.loci]
        genes, loci, weights = (values[stands_for_locus] for values in (query.genes, query.loci, query.weights))
        totals, order = np.bincount(loci, weights), np.argsort(loci)
        starts = np.concatenate([[0], np.cumsum(np.bincount(loci))]).astype(np.int32)
        parts = (weights / totals[loci]).astype(np.float32)[order], genes[order].astype(np.int32), starts
        means = totals / np.bincount(loci)
        powers = np.minimum(means / means.mean(), 1).astype(np.float32)
        return sp.csr_array(parts, shape=(len(totals), len(self._is_annotated))), powers

    def _compute_null(self, background: Background | None) -> tuple[Array, Array]:
        """Each gene's class; and effects × classes × T: ln(1 + θ μ)."""
        expression = background_classes(background, len(self._is_annotated))
        classes, genes = 2 * expression + self._is_annotated, np.flatnonzero(expression != OUTSIDE)
        sizes = np.bincount(classes[genes])
        weights = ratio(1.0, sizes).astype(np.float32)[classes[genes]]
        positions = classes[genes].astype(np.int32), genes.astype(np.int32)
        means = (sp.csr_array((weights, positions), shape=(len(sizes), len(classes))) @ self._strengths).toarray()
        return classes, np.log1p(self._effects[:, None, None] * means)
