"""Which known phenotypes a query resembles, and so which genes seed the search."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import (
    Array,
    Sparse,
    binary,
    compact,
    in_blocks,
    largest_in_rows,
    once,
    padded,
    pruned,
    ratio,
    row_shares,
    scaled,
    sparse,
    with_values,
)
from kg.analytics.evidence.features import Mode, Reach
from kg.analytics.memo import Arrays
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.queries import DiseaseQuery, GeneQuery, LaterDiseaseQuery, TermQuery
from kg.analytics.terms import Annotations

# Mondo names a group after a gene once that gene is known, so such a family would give the answer away.
FEWEST_GENES_OF_A_FAMILY = 3


class Resemblance:
    """A seed's weight is Σ cosine^power over its diseases among the query's nearest, by the root of their number.

    With families, a disease's siblings together weigh as much as its nearest phenotypes do.
    """

    def __init__(self, knowledge: FullKnowledge, uses_families: bool) -> None:
        self._knowledge, terms = knowledge, knowledge.terms
        self._annotations = terms.annotations if terms and terms.decide_similarity else None
        self._families = knowledge.families if uses_families and self._annotations else None
        associations = knowledge.associations
        self._has_genes = np.bincount(associations.indices, minlength=associations.shape[1]) > 0
        # n × m: how much of a phenotype's weight goes to each of its genes.
        self.shares = scaled(associations, ratio(1.0, np.sqrt(associations.sum(axis=1)))).astype(np.float32)

    def of(self, queries: GeneQuery) -> dict[Reach, Sparse]:
        """q × m for each reach: the weights of the phenotypes that have genes."""
        if isinstance(queries, DiseaseQuery):
            members = queries.members.T.tocsr().astype(np.float32)
            return {reach: sp.csr_array(members @ weights) for reach, weights in self.of_all.items()}
        return self._of_new(queries)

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
        inputs: tuple[object, ...] = (annotations.digest, self._has_genes[: annotations.direct.shape[0]])
        inputs += (self._families.parents, self._siblings) if self._families else ()
        kept = knowledge.remember("resemblance", inputs, lambda: self._of_annotated(annotations))
        if later is None:
            return {reach: kept[reach.name] for reach in Reach}
        of_later = self._of_each(later)
        return {reach: padded(_stacked([kept[reach.name], of_later[reach]]), columns=len(later)) for reach in Reach}

    def _of_annotated(self, annotations: Annotations) -> Arrays:
        def of_block(block: Array) -> dict[Reach, Sparse]:
            cosines = annotations.cosines_by_frequency(annotations.direct[block])
            cosines[np.arange(len(block)), block] = 1  # also for a phenotype that has no terms
            return self._nearest(cosines, self._families.parents[block] if self._families else None)

        blocks = list(in_blocks(of_block, annotations.direct.shape[0]))
        return {reach.name: _stacked([block[reach] for block in blocks]) for reach in Reach}

    def _of_each(self, queries: GeneQuery) -> dict[Reach, Sparse]:
        blocks = list(in_blocks(lambda block: self._of_new(queries[block]), len(queries)))
        return {reach: _stacked([block[reach] for block in blocks]) for reach in Reach}

    def _of_new(self, queries: GeneQuery) -> dict[Reach, Sparse]:
        parents = queries.parents.T.tocsr() if self._families and isinstance(queries, LaterDiseaseQuery) else None
        return self._nearest(self._cosines(queries), parents)

    def _cosines(self, queries: GeneQuery) -> Array:
        if self._annotations and isinstance(queries, TermQuery):
            return self._annotations.cosines_by_frequency(queries.present.T.tocsr())
        return np.asarray(queries.similarity.T.toarray(), np.float32)

    def _nearest(self, cosines: Array, parents: "Sparse | None") -> dict[Reach, Sparse]:
        weights = {Reach.FAMILY: compact(sparse([], [], [], cosines.shape))}
        if parents is not None:
            weights[Reach.FAMILY] = compact(row_shares(sp.csr_array(parents @ self._siblings)))
        for reach in (Reach.NEAR, Reach.WIDE):
            nearest = largest_in_rows(cosines, reach.phenotypes)
            powers = nearest.data.astype(np.float32) ** reach.power
            weights[reach] = with_values(nearest, powers * self._has_genes[nearest.indices])
            weights[reach].eliminate_zeros()
            if parents is not None:
                weights[reach] = sp.csr_array(row_shares(weights[reach]) + weights[Reach.FAMILY])
        return weights

    @once
    def _siblings(self) -> Sparse:
        """Families × m: the share of each member that has a gene."""
        assert self._families
        members = self._families.members
        size = members.shape[1]  # without any later phenotypes
        gene_counts = np.diff(sp.csr_array(members @ self._knowledge.genes_of[:size]).indptr)
        return row_shares(pruned(scaled(members, gene_counts >= FEWEST_GENES_OF_A_FAMILY, self._has_genes[:size]), 1))


def _stacked(parts: list[Sparse]) -> Sparse:
    return sp.csr_array(sp.vstack(parts, format="csr"))
