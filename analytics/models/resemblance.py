"""Which known phenotypes a query resembles, and so which genes seed the search."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import (
    Array,
    Sparse,
    binary,
    in_blocks,
    largest_in_rows,
    once,
    padded,
    ratio,
    scaled,
    with_values,
)
from kg.analytics.evidence.features import Mode, Reach
from kg.analytics.memo import Arrays
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.queries import DiseaseQuery, GeneQuery, TermQuery
from kg.analytics.terms import Annotations


class Resemblance:
    """A seed's weight is Σ cosine^power over its diseases among the query's nearest, by the root of their number."""

    def __init__(self, knowledge: FullKnowledge) -> None:
        self._knowledge, terms = knowledge, knowledge.terms
        self._annotations = terms.annotations if terms and terms.decide_similarity else None
        associations = knowledge.associations
        self._has_genes = np.bincount(associations.indices, minlength=associations.shape[1]) > 0
        # n × m: how much of a phenotype's weight goes to each of its genes.
        self.shares = scaled(associations, ratio(1.0, np.sqrt(associations.sum(axis=1)))).astype(np.float32)

    def of(self, queries: GeneQuery) -> dict[Reach, Sparse]:
        """q × m for each reach: the weights of the phenotypes that have genes."""
        if isinstance(queries, DiseaseQuery):
            members = queries.members.T.tocsr().astype(np.float32)
            return {reach: sp.csr_array(members @ weights) for reach, weights in self.of_all.items()}
        return self._nearest(self._cosines(queries))

    def seeds(self, weights: Sparse) -> Array:
        """n × q, for q × m weights of phenotypes. Each column sums to 1, or is empty."""
        seeds = sp.csr_array(self.shares @ weights.T)
        return np.asarray(scaled(seeds, columns=ratio(np.float32(1), seeds.sum(axis=0))).toarray())

    def modes(self, queries: GeneQuery) -> Array:
        """q × Mode: 1 for each mode of inheritance that is stated; for a group, the share of members that state it."""
        terms = self._knowledge.terms
        if isinstance(queries, DiseaseQuery):
            return np.asarray(queries.members.T @ self.modes_of_all, np.float32)
        if isinstance(queries, TermQuery) and terms:
            return np.asarray((binary(queries.present).T @ terms.mode_of_term).toarray() > 0, np.float32)
        return np.zeros((len(queries), len(Mode)), np.float32)

    @once
    def modes_of_all(self) -> Array:
        """m × Mode."""
        knowledge = self._knowledge
        if knowledge.terms is None:
            return np.zeros((len(knowledge.phenotypes), len(Mode)), np.float32)
        later = [] if knowledge.later is None else [self.modes(knowledge.later)]
        return np.vstack([knowledge.terms.modes, *later]).astype(np.float32)

    @once
    def of_all(self) -> dict[Reach, Sparse]:
        """m × m for each reach: `of` each phenotype."""
        knowledge, annotations, later = self._knowledge, self._annotations, self._knowledge.later
        if annotations is None:
            return self._of_each(knowledge.queries(np.arange(len(knowledge.phenotypes))))
        inputs = (annotations.digest, self._has_genes[: annotations.direct.shape[0]])
        kept = knowledge.remember("resemblance", inputs, lambda: self._of_annotated(annotations))
        if later is None:
            return {reach: kept[reach.name] for reach in Reach}
        of_later = self._of_each(later)
        return {reach: padded(_stacked([kept[reach.name], of_later[reach]]), columns=len(later)) for reach in Reach}

    def _of_annotated(self, annotations: Annotations) -> Arrays:
        def of_block(block: Array) -> dict[Reach, Sparse]:
            cosines = annotations.cosines_by_frequency(annotations.direct[block])
            cosines[np.arange(len(block)), block] = 1  # also for a phenotype that has no terms
            return self._nearest(cosines)

        blocks = list(in_blocks(of_block, annotations.direct.shape[0]))
        return {reach.name: _stacked([block[reach] for block in blocks]) for reach in Reach}

    def _of_each(self, queries: GeneQuery) -> dict[Reach, Sparse]:
        blocks = list(in_blocks(lambda block: self._nearest(self._cosines(queries[block])), len(queries)))
        return {reach: _stacked([block[reach] for block in blocks]) for reach in Reach}

    def _cosines(self, queries: GeneQuery) -> Array:
        if self._annotations and isinstance(queries, TermQuery):
            return self._annotations.cosines_by_frequency(queries.present.T.tocsr())
        return np.asarray(queries.similarity.T.toarray(), np.float32)

    def _nearest(self, cosines: Array) -> dict[Reach, Sparse]:
        weights = {}
        for reach in Reach:
            nearest = largest_in_rows(cosines, reach.phenotypes)
            powers = nearest.data.astype(np.float32) ** reach.power
            weights[reach] = with_values(nearest, powers * self._has_genes[nearest.indices])
            weights[reach].eliminate_zeros()
        return weights


def _stacked(parts: list[Sparse]) -> Sparse:
    return sp.csr_array(sp.vstack(parts, format="csr"))
