"""The chance that a patient's terms come from a known disease of each gene."""

from functools import lru_cache

import numpy as np
import scipy.sparse as sp

from analytics.arrays import Array, Sparse, once, ratio, scaled, softmax, with_values
from analytics.knowledge import Arrays, Knowledge, Queries
from analytics.ranks import best_first
from analytics.terms import Annotations, binary, with_frequencies

# From scripts/tune_diagnosis.py. They say how terms are matched, and nothing of particular genes.
DISEASE_WEIGHTS = {"own terms": 0.51, "neighbours' terms": 0.56, "exact terms": 1.16, "terms": -0.38, "genes": -0.57}
GENE_WEIGHTS = {"pooled terms": 0.41, "all terms": 0.44, "diseases": -0.17}
CHANCE_MATCH = 0.3  # what a term counts for in a disease that has nothing like it
UNLISTED_TERMS = 5  # keeps a disease with one or two annotations from matching them too well
MATCHES = 500
DETECTED = 0.9  # how often a sign that is there is seen


class Diagnosis:
    """A term's ratio is how much more of a disease's annotations lie at it and its ancestors than of all diseases'.

    A disease scores Σ ln(CHANCE_MATCH + ratio) / √k over the patient's k terms: by its own annotations, and by those
    of similar diseases. A gene sums exp(score) over its diseases, and is also matched against their terms pooled.
    """

    def __init__(self, knowledge: Knowledge, annotations: Annotations) -> None:
        self._knowledge, self._annotations = knowledge, annotations
        self.genes_of_diseases = binary(sp.csr_array(knowledge.associations[knowledge.disease_genes] @ knowledge.twins))
        self._logits = lru_cache(2)(self._compute_logits)  # a ranking asks for a query's chances, then its matches

    def chances(self, queries: Queries) -> Array:
        """n × q. A column sums to 1, or to 0 if no term is informative."""
        diseases, genes = self._logits(queries)
        chances = np.zeros((len(self._knowledge.genes), len(queries)))
        chances[self._knowledge.disease_genes] = softmax(
            np.log(self.genes_of_diseases @ softmax(diseases) + 1e-300) + genes
        )
        return np.asarray(chances * (self._informative(queries).sum(axis=1) > 0))

    def matches(self, query: Queries) -> Array:
        """m: the chance of each of the likeliest diseases that shares a term, and 0 for the others."""
        chances, matches = softmax(self._logits(query)[0])[:, 0], np.zeros(len(self._knowledge.phenotypes))
        likeliest = best_first(chances, MATCHES)
        telling = (self._informative(query) @ self._annotations.closure).toarray()[0] * self._annotations.information
        matches[likeliest] = chances[likeliest] * (self._annotations.closed[likeliest] @ telling > 0)
        return matches

    def features(self, queries: Queries) -> tuple[dict[str, Array], dict[str, Array]]:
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

    def _compute_logits(self, queries: Queries) -> tuple[Array, Array]:
        """An excluded term counts against a disease by the chance that it would have been seen."""
        diseases, genes = self.features(queries)
        logits = _weighted(diseases, DISEASE_WEIGHTS)
        if queries.excluded is not None and queries.excluded.nnz:
            used = np.flatnonzero(np.diff(queries.excluded.indptr))
            frequencies = self._ratios["frequencies"][used].toarray()
            logits += (queries.excluded[used].T @ np.log1p(-DETECTED * frequencies)).T
        return logits, _weighted(genes, GENE_WEIGHTS)

    def _informative(self, queries: Queries) -> Sparse:
        """q × terms, without those that say nothing of a disease's signs, such as a mode of inheritance."""
        assert queries.present is not None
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
