"""What a test of enrichment knows: the hierarchy above the phenotypes, and the leads from GWAS."""

from collections.abc import Callable
from dataclasses import dataclass

from kg.analytics.arrays import Array, Sparse, digest, sparse
from kg.analytics.knowledge import Knowledge
from kg.analytics.models.affinity import affinities
from kg.analytics.models.knowledge import FullKnowledge


@dataclass(frozen=True)
class Hierarchy:
    """D diseases, of which each phenotype is one. When functions are ranked, they take the diseases' place."""

    numbers_of: Callable[[list[str]], Array]  # the disease of each of these phenotypes
    parents: Sparse  # D × D
    above: Sparse  # D × D: 1 from each to itself and to all that it is a subtype of
    leads: Sparse  # n × D: how many publications of GWAS implicate the gene in that very disease
    is_inherited_already: bool = False  # the associations of a parent include those of its children


@dataclass(frozen=True, kw_only=True)
class GroupedKnowledge(Knowledge):
    """With a hierarchy."""

    hierarchy: Hierarchy

    def contents(self) -> list[object]:
        hierarchy = self.hierarchy
        return [*super().contents(), hierarchy.numbers_of(self.phenotypes), hierarchy.parents, hierarchy.leads]

    def affinities(self) -> Sparse:
        """n × m: how many times likelier than the average phenotype each is, if it were to get this new gene."""
        return sparse([], [], [], self.associations.shape)


@dataclass(frozen=True, kw_only=True)
class FullGroupedKnowledge(GroupedKnowledge, FullKnowledge):
    """With the discovery model too, which relates genes to the phenotypes that do not have them yet."""

    def affinities(self) -> Sparse:
        inputs = (digest(*FullKnowledge.contents(self)),)
        kept: Sparse = self.remember("related genes", inputs, lambda: {"matrix": affinities(self)})["matrix"]
        return kept
