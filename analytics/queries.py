"""The questions that are put to a method. Each holds q queries, as columns, so that they can be scored together."""

from dataclasses import dataclass, fields, replace
from typing import Self

from kg.analytics.arrays import Array, Sparse


@dataclass(frozen=True, eq=False)
class GeneQuery:
    """Anything to find genes for. All that every method needs is its similarity to the m known phenotypes."""

    similarity: Sparse  # m × q

    def __len__(self) -> int:
        return self.similarity.shape[1]

    def __getitem__(self, chosen: Array) -> Self:
        return replace(self, **{field.name: getattr(self, field.name)[:, chosen] for field in fields(self)})


@dataclass(frozen=True, eq=False)
class DiseaseQuery(GeneQuery):
    """Diseases that the release has, each made of one or more of its phenotypes."""

    members: Sparse  # m × q: each phenotype's share in the disease


@dataclass(frozen=True, eq=False)
class TermQuery(GeneQuery):
    """Diseases that the release lacks, known by their HPO terms."""

    present: Sparse  # terms × q


@dataclass(frozen=True, eq=False)
class PatientQuery(TermQuery):
    """Patients. Unlike a new disease, one may well have a disease that the release knows."""

    absent: Sparse  # terms × q: the signs that were looked for and not found
