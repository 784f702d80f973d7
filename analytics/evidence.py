"""Evidence beyond the three matrices of the papers. Any of it may be missing."""

from dataclasses import dataclass
from functools import cached_property

from analytics.arrays import Array, Sparse, digest
from analytics.knowledge import Arrays, Queries
from analytics.learning.model import Model
from analytics.terms import Annotations

# What `kg train --without` takes, and what `kg explain` gives a share.
KINDS = ("phenotype", "network", "functions", "groups", "expression", "mouse", "constraint", "inheritance")
MODES = ("HP:0000006", "HP:0000007", "HP:0001417")  # autosomal dominant, autosomal recessive, X-linked


@dataclass(frozen=True)
class Evidence:
    """For the n genes and m phenotypes of a `Knowledge`."""

    model: Model
    genes: Arrays  # from `gene_data`
    annotations: Annotations | None = None
    mode_of_term: "Sparse | None" = None  # terms × MODES
    modes: Array | None = None  # m × MODES
    compares_terms: bool = True  # whether phenotypes resemble each other by their terms, or by a loaded network
    later: Queries | None = None  # the phenotypes after the annotated ones, which come from a later release

    @cached_property
    def digest(self) -> str:
        terms = () if self.annotations is None else (self.annotations.digest, self.modes, self.compares_terms)
        return digest(self.model, *(part for item in sorted(self.genes.items()) for part in item), *terms)
