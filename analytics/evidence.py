"""Evidence beyond the three matrices of the papers. Any of it may be missing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from analytics.arrays import Array, Sparse, digest
from analytics.knowledge import Queries
from analytics.learning.model import Model
from analytics.terms import Annotations

# What `kg train --without` takes, and what `kg explain` gives a share.
KINDS = ("phenotype", "network", "functions", "groups", "expression", "mouse", "constraint", "inheritance")
MODES = ("HP:0000006", "HP:0000007", "HP:0001417")  # autosomal dominant, autosomal recessive, X-linked


@dataclass(frozen=True)
class Evidence:
    """For the n genes and m phenotypes of a `Knowledge`."""

    model: Model
    is_coding: Array
    is_on_x: Array
    members: Mapping[str, Sparse] = field(default_factory=dict)  # `functions` and `groups`: n × sets
    profiles: Mapping[str, Array] = field(default_factory=dict)  # n × k, with a row of NaN for a gene without one
    annotations: Annotations | None = None
    mode_of_term: "Sparse | None" = None  # terms × MODES
    modes: Array | None = None  # m × MODES
    compares_terms: bool = True  # whether phenotypes resemble each other by their terms, or by a loaded network
    later: Queries | None = None  # the phenotypes after the annotated ones, which come from a later release

    @cached_property
    def digest(self) -> str:
        terms = () if self.annotations is None else (self.annotations.digest, self.modes, self.compares_terms)
        named = (part for items in (self.members, self.profiles) for item in sorted(items.items()) for part in item)
        return digest(self.model, self.is_coding, self.is_on_x, *named, *terms)
