"""The questions that are put to a method. Those for genes hold q queries, as columns, to be scored together."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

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
class LaterDiseaseQuery(TermQuery):
    """Diseases of a later release, which Mondo places in families."""

    parents: Sparse  # Mondo's diseases × q


@dataclass(frozen=True, eq=False)
class LikenessQuery(GeneQuery):
    """Some genes, to find more like them. It is similar to no phenotype."""

    genes: Array  # n × q weights


@dataclass(frozen=True, eq=False)
class PatientQuery(TermQuery):
    """Patients. Unlike a new disease, one may well have a disease that the release knows."""

    absent: Sparse  # terms × q: the signs that were looked for and not found
    is_female: Array  # 1 × q


@dataclass(frozen=True, eq=False)
class Background:
    """The genes that a study could have found, among which its set is drawn anew under the null."""

    genes: Array  # positions
    levels: Array | None = None  # for each, how strongly it is expressed; NaN where that is not known
    is_coding: Array | None = None  # for each, whether it codes a protein


@dataclass(frozen=True, eq=False)
class GeneSetQuery:
    """One gene set, with what a test must know of its study. Each array has a value for each gene."""

    genes: Array  # positions
    weights: Array
    loci: Array  # numbered from 0; the genes of one locus count once
    background: Background | None = None  # None: all genes

    @classmethod
    def of_weights(cls, weights: Array) -> "GeneSetQuery":
        """From n weights, with each gene a locus of its own."""
        genes = np.flatnonzero(weights)
        return cls(genes, weights[genes], np.arange(len(genes)))
