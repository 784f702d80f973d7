"""The values of features for pairs of a gene and a phenotype. The two directions read the same pairs."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, in_blocks, once, ratio, row_shares
from kg.analytics.evidence import KINDS
from kg.analytics.evidence.features import Feature, Lift, Mode, Reach, Trait
from kg.analytics.evidence.relations import Relation
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.models.resemblance import Resemblance
from kg.analytics.queries import GeneQuery, LikenessQuery

SMALLEST_MEAN_LIFT = 1e-9


class FeatureValues:
    """For those of the `wanted` features whose evidence the knowledge has."""

    def __init__(self, knowledge: FullKnowledge, wanted: Iterable[Feature]) -> None:
        self.knowledge = knowledge
        self.features = [feature for feature in wanted if feature.kinds <= set(knowledge.evidence)]
        reaches = {feature.reach for feature in self.features if isinstance(feature, Lift)}
        self.resemblance = Resemblance(knowledge, Reach.FAMILY in reaches)
        modes = self.resemblance.modes_of_all
        self.evidence = {kind: KINDS[kind](data, knowledge, modes) for kind, data in knowledge.evidence.items()}

    @once
    def relations(self) -> dict[Lift, Relation]:
        """The relation behind each lift. Lifts that differ only in their reach share one."""
        relation_of = cache(lambda method, kind: method(self.evidence[kind]))
        return {lift: relation_of(lift.relation, lift.kind) for lift in self.features if isinstance(lift, Lift)}

    @once
    def traits(self) -> dict[Trait, Array]:
        """Each trait's n values."""
        traits = (feature for feature in self.features if isinstance(feature, Trait))
        return {trait: np.asarray(trait.values(self.evidence[trait.kind]), np.float32) for trait in traits}

    @once
    def is_described(self) -> Array:
        """Which genes have a partner, a function or a profile that could relate them to others."""
        return np.asarray(np.any([evidence.described_genes() for evidence in self.evidence.values()], axis=0))

    def seeds(self, queries: GeneQuery) -> dict[Reach, Array]:
        """n × q for each reach."""
        if isinstance(queries, LikenessQuery):
            return self._seeds_like(ratio(queries.genes, queries.genes.sum(axis=0)).astype(np.float32))
        return {reach: self.resemblance.seeds(weights) for reach, weights in self.resemblance.of(queries).items()}

    def log_lifts(self, seeds: dict[Reach, Array]) -> Iterator[tuple[Lift, Array]]:
        """The n × q logarithm of each lift, one at a time, as each is large."""
        for lift, relation in self.relations.items():
            values = relation.lift(seeds[lift.reach])
            yield lift, np.log(values, out=values)

    def trait_factors(self, queries: GeneQuery) -> dict[Trait, Array]:
        """For each trait, the q numbers by which the queries multiply it."""
        modes = self.resemblance.modes(queries)
        return {trait: _factor(trait, modes) for trait in self.traits}

    def sums_over_sets(self, genes: Array, hidden: Array | None) -> Iterator[tuple[Feature, Array]]:
        """m × q for each feature of gene sets: its sum over the n × q weights `genes`. A `hidden` gene is no seed."""
        genes, lifts = genes.astype(np.float32), list(self.relations)
        visible = None if hidden is None else (~hidden).astype(np.float32)
        seed_totals = self._all_seed_totals if visible is None else self._seed_totals(visible)

        def of_lift(lift: Lift) -> Array:
            # The relation is symmetric, so what the seeds carry to the set is what the set carries to the seeds.
            relation = self.relations[lift]
            weighted = genes / relation.expected
            at_seeds = relation.carry(weighted) if visible is None else relation.carry(weighted) * visible
            at_phenotypes = self.resemblance.of_all[lift.reach] @ (self.resemblance.shares.T @ at_seeds)
            return np.asarray(ratio(at_phenotypes, seed_totals[lift.reach]) + relation.floor * weighted.sum(axis=0))

        yield from zip(lifts, in_blocks(lambda block: of_lift(lifts[block[0]]), len(lifts), size=1), strict=True)
        for trait, values in self.traits.items():
            if trait.is_for_gene_sets:
                yield trait, np.outer(_factor(trait, self.resemblance.modes_of_all), values @ genes)

    def means_over_sets(self, genes: Array, hidden: Array | None) -> Iterator[tuple[Feature, Array]]:
        """The same as means over each set, and the lifts as logarithms."""
        shares = ratio(genes, genes.sum(axis=0))
        for feature, means in self.sums_over_sets(shares, hidden):
            if isinstance(feature, Lift):
                least = np.maximum(self.relations[feature].least_lift.T @ shares, SMALLEST_MEAN_LIFT)
                means = np.log(np.maximum(means, least, dtype=np.float32))
            yield feature, means

    def _seeds_like(self, genes: Array) -> dict[Reach, Array]:
        """The wide seeds also have the genes of diseases like theirs."""
        diseases = row_shares(self.knowledge.genes_of).astype(np.float32) @ genes
        similar = sp.csr_array(diseases.T) @ self.resemblance.of_all[Reach.NEAR]
        wide = genes + self.resemblance.seeds(sp.csr_array(similar)) * (self.knowledge.has_disease @ genes)
        return {Reach.NEAR: genes, Reach.WIDE: ratio(wide, wide.sum(axis=0)), Reach.FAMILY: np.zeros_like(genes)}

    def _seed_totals(self, visible: Array) -> dict[Reach, Array]:
        """m × q for each reach: the weight of each phenotype's seeds among the n × q `visible` genes."""
        shares = self.resemblance.shares.T @ visible
        return {reach: weights @ shares for reach, weights in self.resemblance.of_all.items()}

    @once
    def _all_seed_totals(self) -> dict[Reach, Array]:
        return self._seed_totals(np.ones((len(self.knowledge.genes), 1), np.float32))


def _factor(trait: Trait, modes: Array) -> Array:
    """For each row of `modes`, whether the trait counts."""
    if not trait.modes:
        return np.ones(len(modes), np.float32)
    return np.asarray(modes[:, [mode in trait.modes for mode in Mode]].max(axis=1))
