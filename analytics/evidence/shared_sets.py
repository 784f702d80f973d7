"""What the kinds of evidence have in common that put genes into sets."""

import numpy as np

from kg.analytics.arrays import Array, compact, ratio, scaled, unit_rows
from kg.analytics.evidence.base import Clue, Evidence, strongest_seeds
from kg.analytics.evidence.facts import NamedSets
from kg.analytics.evidence.relations import Relation, against_all_disease_genes, spread
from kg.analytics.memo import Arrays
from kg.analytics.ranks import best_first

LARGEST_SET = 1000
SMOOTHING = 0.3
NAMED_SETS = 3


def set_vectors(sets: NamedSets, largest: int = LARGEST_SET) -> Arrays:
    """A vector for each gene, in whose cosines a shared set counts by the inverse of its size."""
    sizes = sets.members.sum(axis=0)
    used = np.flatnonzero((sizes >= 2) & (sizes <= largest))
    vectors = unit_rows(scaled(sets.members[:, used], columns=sizes[used] ** -0.5))
    return {"vectors": compact(vectors), "ids": [sets.ids[at] for at in used], "names": [sets.names[at] for at in used]}


class SharedSets(Evidence):
    """Two genes are related by the cosine of their `set_vectors`."""

    def shared(self) -> Relation:
        """With the seed genes."""
        return against_all_disease_genes(self._cosines, self.knowledge.has_disease)

    def near_disease_genes(self) -> Array:
        """How much more a gene shares with disease genes than with all genes, as a logarithm."""
        has_disease = self.knowledge.has_disease
        seeds = np.column_stack([has_disease, np.ones(len(has_disease))]).astype(np.float32)
        shared = np.maximum(self._cosines(seeds), 0)
        with_disease_genes, with_all = (ratio(shared, shared.mean(axis=0)) + SMOOTHING).T
        return np.asarray(np.log(with_disease_genes / with_all))

    def described_genes(self) -> Array:
        return np.asarray(np.diff(self.data["vectors"].indptr) > 0)

    def clues(self, gene: int, seeds: Array) -> list[Clue]:
        """A set is passed over if it only repeats the seed genes of a stronger one, as a term's parents do."""
        own = self.data["vectors"][[gene]]
        members, others = self.data["vectors"][:, own.indices].tocsc(), seeds * (np.arange(len(seeds)) != gene)
        carried, clues = own.data * (others @ members), list[Clue]()
        for at in best_first(carried, 5 * NAMED_SETS).tolist():
            shared_with = strongest_seeds(members[:, [at]].toarray()[:, 0] * others, gene)
            if set(shared_with) - {seed for clue in clues for seed in clue.seeds}:
                clues.append(Clue(self.data["ids"][own.indices[at]], self.data["names"][own.indices[at]], shared_with))
        return clues[:NAMED_SETS]

    def _cosines(self, seeds: Array) -> Array:
        """To all genes but itself."""
        vectors = self.data["vectors"]
        to_itself = self.described_genes().astype(np.float32)[:, None]
        return np.asarray(vectors @ spread(vectors, seeds) - to_itself * seeds)
