"""Interactions between genes."""

import numpy as np

from kg.analytics.arrays import Array, Sparse, once, with_values
from kg.analytics.evidence.base import Clue, Evidence, strongest_seeds
from kg.analytics.evidence.features import Lift, Reach
from kg.analytics.evidence.relations import Relation, against_all_disease_genes, spread


class Interactions(Evidence):
    """A gene is likelier if it is near the seed genes in the network."""

    name = "network"
    verb = "interacts"

    def one_step(self) -> Relation:
        """To a gene's partners."""
        return against_all_disease_genes(lambda seeds: spread(self._step, seeds), self.knowledge.has_disease)

    def two_steps(self) -> Relation:
        """To the partners' partners, without the walks that come back."""
        step = self._step
        returning = with_values(step, step.data**2).sum(axis=1)[:, None]
        return against_all_disease_genes(
            lambda seeds: step @ spread(step, seeds) - returning * seeds, self.knowledge.has_disease
        )

    def described_genes(self) -> Array:
        return self.knowledge.network.degree > 0

    def clues(self, gene: int, seeds: Array) -> list[Clue]:
        """The seed genes among its partners, and the partner that leads to the most others."""
        step, partners = self._step, self._step[[gene]].toarray()[0]
        direct = strongest_seeds(partners * seeds, gene)
        clues = [Clue(self.knowledge.genes[gene], "directly", direct)] if direct else []
        further = seeds * ~np.isin(np.arange(len(seeds)), [gene, *direct])
        for between in strongest_seeds(partners * (step @ further), gene)[:1]:
            reached = strongest_seeds(step[[between]].toarray()[0] * further, gene)
            clues.append(Clue(self.knowledge.genes[between], f"through {self.knowledge.symbol(between)}", reached))
        return clues

    @once
    def _step(self) -> Sparse:
        return self.knowledge.network.normalised.astype(np.float32)

    features = (
        Lift(name, "one step", Reach.NEAR, one_step, follows_interactions=True),
        Lift(name, "two steps", Reach.NEAR, two_steps),
    )
