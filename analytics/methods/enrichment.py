"""Tests of a gene set against each disease, with its subtypes and its leads from GWAS."""

import math
from abc import abstractmethod

import numpy as np

from kg.analytics.arrays import Array, Sparse, once, sparse
from kg.analytics.enrichment.bayes import BayesFactor
from kg.analytics.enrichment.knowledge import FullGroupedKnowledge, GroupedKnowledge
from kg.analytics.enrichment.targets import Targets, related_genes
from kg.analytics.errors import AnalysisError
from kg.analytics.methods.base import PhenotypeRanker, unless_empty
from kg.analytics.models.fitted import FittedWeights
from kg.analytics.queries import GeneSetQuery
from kg.analytics.ranks import false_discovery_rates

# From a study in which a disease's genes are only twice as likely as others, to a list of nothing else.
EFFECTS_OF_KNOWN_GENES = (2, 6, 30, 200, 1500, 10_000)
EFFECTS_OF_RELATED_GENES = (0.01, 0.1, 1)
DAMPING = 3.0
SMALLEST_P_VALUE = 1e-300


class SetTest(PhenotypeRanker):
    """A method whose score gives a p-value, in the same order."""

    knowledge_type = GroupedKnowledge
    knowledge: GroupedKnowledge
    can_hide = False

    @abstractmethod
    def test(self, query: GeneSetQuery) -> Array:
        """A score for each of the `targets`."""

    @abstractmethod
    def p_values(self, scores: Array) -> Array:
        """Those of the scores."""

    def significance(self, scores: Array) -> tuple[Array, Array]:
        """The p-values and false discovery rates, for the scores of all the targets."""
        p_values, rates = np.maximum(self.p_values(scores), SMALLEST_P_VALUE), np.ones(len(scores))
        rates[p_values < 1] = false_discovery_rates(p_values[p_values < 1], len(scores))
        return p_values, rates

    def has_evidence(self, genes: Array) -> bool:
        """Whether any of these genes leads to any target."""
        return bool(self.targets.strengths[genes].nnz or self.related[genes].nnz)

    @once
    def targets(self) -> Targets:
        """What is tested."""
        return Targets.of(self.knowledge)

    @property
    @abstractmethod
    def related(self) -> Sparse:
        """n × T: how well a gene fits a target that does not have it, as far as this method counts that."""

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        if hidden is not None:
            raise AnalysisError(f"The method {self.name} cannot hide associations: choose learned or rcnet-corr.")
        hierarchy, scores = self.knowledge.hierarchy, np.zeros((len(self.knowledge.phenotypes), genes.shape[1]))
        diseases = hierarchy.numbers_of(self.knowledge.phenotypes)
        has_evidence = np.array([self.has_evidence(np.flatnonzero(weights)) for weights in genes.T])
        for column in np.flatnonzero(has_evidence):
            tested = self.test(GeneSetQuery.of_weights(genes[:, column]))
            of_all = np.full(hierarchy.above.shape[0], tested.min())
            of_all[self.targets.numbers] = tested
            scores[:, column] = of_all[diseases]
        return unless_empty(scores, has_evidence[None, :])


class Enrichment(SetTest):
    """log₁₀ of a Bayes factor: that of the target's known genes, times that of the other genes that are related to it.

    The second is damped from e^x to (1 + x/DAMPING)^DAMPING. Many genes of one pathway are related to all of its
    diseases, and would otherwise outweigh the genes that a disease really has.
    """

    name = "enrichment"

    @property
    def weights(self) -> dict[str, FittedWeights]:
        knowledge = self.knowledge
        return {"discovery": knowledge.discovery_weights} if isinstance(knowledge, FullGroupedKnowledge) else {}

    @property
    def missing_evidence(self) -> list[str]:
        return self.knowledge.missing_evidence if isinstance(self.knowledge, FullGroupedKnowledge) else []

    def test(self, query: GeneSetQuery) -> Array:
        of_known, of_related = (factor.logarithms(query) for factor in self._factors)
        damped = np.minimum(of_related, DAMPING * np.log1p(np.maximum(of_related, 0) / DAMPING))
        return np.asarray((of_known + damped) / np.log(10))

    def p_values(self, scores: Array) -> Array:
        """As for a one-sided likelihood-ratio test, in which √(2 ln ratio) is a standard normal score.

        The Bayes factor is an average, and so less than the largest likelihood ratio, which errs on the safe side.
        """
        p_values, is_above_one = np.ones(len(scores)), scores > 0
        p_values[is_above_one] = [math.erfc(root) / 2 for root in np.sqrt(np.log(10) * scores[is_above_one]).tolist()]
        return p_values

    @property
    def related(self) -> Sparse:
        return self._related

    @once
    def _related(self) -> Sparse:
        return related_genes(self.knowledge, self.targets)

    @once
    def _factors(self) -> tuple[BayesFactor, BayesFactor]:
        return (
            BayesFactor(self.targets.strengths, EFFECTS_OF_KNOWN_GENES, self.targets.is_annotated),
            BayesFactor(self.related, EFFECTS_OF_RELATED_GENES, self.targets.is_annotated),
        )


class Fisher(SetTest):
    """-log₁₀ p of Fisher's one-sided exact test within the background. It ignores weights, loci and networks."""

    name = "fisher"

    def test(self, query: GeneSetQuery) -> Array:
        from scipy.stats import hypergeom

        strengths, sizes, population = self.targets.strengths, self.targets.sizes, len(self.knowledge.genes)
        if query.background is not None:
            population = len(query.background.genes)
            sizes = np.bincount(strengths[query.background.genes].indices, minlength=len(sizes))
        overlaps = np.bincount(strengths[query.genes].indices, minlength=len(sizes))
        tables, which = np.unique(overlaps * (population + 1) + sizes * (overlaps > 0), return_inverse=True)
        overlap, size = np.divmod(tables, population + 1)
        p_values = hypergeom.sf(overlap - 1, population, size, len(query.genes))
        return np.asarray(np.abs(np.log10(np.maximum(p_values, SMALLEST_P_VALUE)))[which])

    def p_values(self, scores: Array) -> Array:
        return np.asarray(10.0**-scores)

    @property
    def related(self) -> Sparse:
        return self._nothing

    @once
    def _nothing(self) -> Sparse:
        return sparse([], [], [], self.targets.strengths.shape)
