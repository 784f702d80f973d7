"""What the fitted models know beyond the three matrices of the papers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse
from kg.analytics.knowledge import Knowledge
from kg.analytics.memo import Arrays
from kg.analytics.models.clinic import ClinicalKnowledge
from kg.analytics.models.weights import DiscoveryWeights
from kg.analytics.queries import GeneQuery
from kg.analytics.terms import Annotations


@dataclass(frozen=True)
class PhenotypeTerms:
    """What HPO says of the m phenotypes."""

    annotations: Annotations
    mode_of_term: Sparse  # terms × Mode
    modes: Array  # m × Mode
    decide_similarity: bool = True  # or else a loaded network says how phenotypes resemble each other


@dataclass(frozen=True)
class Families:
    """Where the phenotypes stand among Mondo's g diseases."""

    parents: Sparse  # m × g
    members: Sparse  # g × m: empty for a disease that is too wide to be a family


@dataclass(frozen=True, kw_only=True)
class FullKnowledge(Knowledge):
    """With every kind of evidence that the graph has, and the weights to use."""

    evidence: Mapping[str, Arrays]  # what each kind has prepared
    discovery_weights: DiscoveryWeights
    clinic: Callable[[], ClinicalKnowledge]  # assembled when a patient first needs it
    terms: PhenotypeTerms | None = None
    families: Families | None = None
    later: GeneQuery | None = None  # the last phenotypes, if they come from a later release

    @property
    def missing_evidence(self) -> list[str]:
        """The kinds of evidence that the weights expect, and the graph lacks."""
        return [kind for kind in self.discovery_weights.kinds if kind not in self.evidence]

    def contents(self) -> list[object]:
        parts = [*super().contents(), self.disease, self.discovery_weights.checksum]
        for _, data in sorted(self.evidence.items()):
            parts += [values for _, values in sorted(data.items()) if isinstance(values, np.ndarray | sp.csr_array)]
        if self.terms:
            parts += [self.terms.annotations.digest, self.terms.modes, self.terms.decide_similarity]
        return parts + ([self.families.parents, self.families.members] if self.families else [])

    def with_phenotypes(self, ids: list[str], queries: GeneQuery, disease: Array) -> Self:
        return replace(super().with_phenotypes(ids, queries, disease), later=queries)
