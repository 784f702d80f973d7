"""Interactions between genes."""

import numpy as np

from kg.analytics.arrays import Array, Sparse, once, with_values
from kg.analytics.evidence.base import Evidence
from kg.analytics.evidence.features import Lift, Reach
from kg.analytics.evidence.relations import Relation, against_all_disease_genes, spread
from kg.analytics.ranks import best_first

NAMED_PARTNERS = 3


class Interactions(Evidence):
    """A gene is likelier if it is near the seed genes in the network."""

    name = "network"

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

    def explain(self, gene: int, seeds: Array) -> str:
        carried = self._step[[gene]].toarray()[0] * seeds
        partners = [self.knowledge.symbol(seed) for seed in best_first(carried, NAMED_PARTNERS) if carried[seed]]
        return f"interacts with {', '.join(partners)}" if partners else ""

    @once
    def _step(self) -> Sparse:
        return self.knowledge.network.normalised.astype(np.float32)

    features = (
        Lift(name, "one step", Reach.NEAR, one_step, follows_interactions=True),
        Lift(name, "two steps", Reach.NEAR, two_steps),
    )
