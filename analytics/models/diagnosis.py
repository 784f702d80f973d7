"""Diagnosis: the probability that a patient's terms come from a known disease of each gene."""

from functools import lru_cache

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, binary, once, ratio, scaled, softmax, with_values
from kg.analytics.knowledge import Knowledge
from kg.analytics.memo import Arrays
from kg.analytics.models.weights import DiagnosisWeights
from kg.analytics.queries import PatientQuery
from kg.analytics.ranks import best_first
from kg.analytics.terms import Annotations, with_frequencies

CHANCE_MATCH = 0.3  # what a term counts for in a disease that has nothing like it
UNLISTED_TERMS = 5  # keeps a disease with one or two annotations from matching them too well
MATCHES = 500
DETECTED = 0.9  # how often a sign that is there is seen


class Diagnosis:
    """A term's ratio is how much more of a disease's annotations lie at it and its ancestors than of all diseases'.

    A disease scores Σ ln(CHANCE_MATCH + ratio) / √k over the patient's k terms: by its own annotations, and by those
    of similar diseases. A gene sums exp(score) over its diseases, and is also matched against their terms pooled.
    """

    def __init__(self, knowledge: Knowledge, annotations: Annotations, weights: DiagnosisWeights) -> None:
        self._knowledge, self._annotations, self._weights = knowledge, annotations, weights
        self.genes_of_diseases = binary(sp.csr_array(knowledge.associations[knowledge.disease_genes] @ knowledge.twins))
        self._logits = lru_cache(2)(
            self._compute_logits
        )  # a ranking asks for a query's probabilities, then its matches

    def probabilities(self, queries: PatientQuery) -> Array:
        """n × q. A column sums to 1, or to 0 if no term is informative."""
        disease_logits, gene_logits = self._logits(queries)
        by_own_diseases = self.genes_of_diseases @ softmax(disease_logits)
        probabilities = np.zeros((len(self._knowledge.genes), len(queries)))
        probabilities[self._knowledge.disease_genes] = softmax(np.log(by_own_diseases + 1e-300) + gene_logits)
        return np.asarray(probabilities * (self._informative(queries).sum(axis=1) > 0))

    def matches(self, query: PatientQuery) -> Array:
        """m: the probability of each of the likeliest diseases that shares a term, and 0 for the others."""
        probabilities, matches = softmax(self._logits(query)[0])[:, 0], np.zeros(len(self._knowledge.phenotypes))
        likeliest = best_first(probabilities, MATCHES)
        telling = (self._informative(query) @ self._annotations.closure).toarray()[0] * self._annotations.information
        matches[likeliest] = probabilities[likeliest] * (self._annotations.closed[likeliest] @ telling > 0)
        return matches

    def features(self, queries: PatientQuery) -> tuple[dict[str, Array], dict[str, Array]]:
        """Those of the m phenotypes, and of the r disease genes. Each has q columns, or one for all."""
        annotations, terms = self._annotations, self._informative(queries)
        used = np.unique(terms.indices)
        patients = scaled(terms[:, used], ratio(1.0, np.sqrt(terms.sum(axis=1))))
        above = scaled(annotations.closure[used], columns=annotations.information)
        above = scaled(above, ratio(1.0, above.sum(axis=1))).astype(np.float32)
        own, pooled = ((above @ self._ratios[name]).toarray() for name in ("diseases", "genes"))

        def matched(ratios: Array) -> Array:
            return np.asarray((patients @ np.log(CHANCE_MATCH + ratios)).T)

        counts = self._ratios["counts"]
        diseases = {
            "own terms": matched(own),
            "neighbours' terms": matched((self._neighbours @ own.T).T),
            "exact terms": (patients @ self._ratios["frequencies"][used].toarray()).T,
            "terms": np.log1p(counts)[:, None],
            "genes": np.log(np.maximum(self.genes_of_diseases.sum(axis=0), 1))[:, None],
        }
        genes = {
            "pooled terms": matched(pooled),
            "all terms": np.log1p(self.genes_of_diseases @ counts)[:, None],
            "diseases": np.log(self.genes_of_diseases.sum(axis=1))[:, None],
        }
        return diseases, genes

    def _compute_logits(self, queries: PatientQuery) -> tuple[Array, Array]:
        """An excluded term counts against a disease by the chance that it would have been seen."""
        diseases, genes = self.features(queries)
        logits = _weighted(diseases, self._weights.diseases)
        if queries.absent.nnz:
            used = np.flatnonzero(np.diff(queries.absent.indptr))
            frequencies = self._ratios["frequencies"][used].toarray()
            logits += (queries.absent[used].T @ np.log1p(-DETECTED * frequencies)).T
        return logits, _weighted(genes, self._weights.genes)

    def _informative(self, queries: PatientQuery) -> Sparse:
        """q × terms, without those that say nothing of a disease's signs, such as a mode of inheritance."""
        terms = scaled(binary(queries.present.T.tocsr()), columns=self._tells).copy()
        terms.eliminate_zeros()
        return terms

    @once
    def _tells(self) -> Array:
        return np.asarray(self._annotations.closure @ self._annotations.information > 0)

    @once
    def _neighbours(self) -> Sparse:
        similarity = self._knowledge.similarity.matrix
        squares = with_values(similarity, similarity.data**2)
        return scaled(squares, ratio(1.0, squares.sum(axis=1))).astype(np.float32)

    @once
    def _ratios(self) -> Arrays:
        """By term: its ratio in each disease and in each gene's diseases together, and its frequency in each."""
        annotations = self._annotations

        def by_term(direct: Sparse) -> Sparse:
            below, counts = sp.csr_array(direct @ annotations.closure), direct.sum(axis=1)
            usual = ratio(below.sum(axis=0), counts.sum()) + 1e-5
            return scaled(sp.csr_array(below.T), 1 / usual, 1 / (counts + UNLISTED_TERMS)).astype(np.float32)

        def compute() -> Arrays:
            direct = with_frequencies(annotations.direct)
            return {
                "diseases": by_term(direct),
                "genes": by_term(sp.csr_array(self.genes_of_diseases @ direct)),
                "frequencies": annotations.closed.T.tocsr().astype(np.float32),
                "counts": direct.sum(axis=1),
            }

        return self._knowledge.remember("diagnosis", (annotations.digest, self.genes_of_diseases), compute)


def _weighted(features: dict[str, Array], weights: dict[str, float]) -> Array:
    return np.asarray(sum(weights[name] * values for name, values in features.items()))
