"""What only questions about patients need to know."""

from dataclasses import dataclass, fields, replace

import numpy as np

from kg.analytics.arrays import Array, Sparse, digest, once
from kg.analytics.memo import Memo, forgetful
from kg.analytics.models.weights import DiagnosisWeights


@dataclass(frozen=True)
class SolvedCases:
    """c patients whose gene or disease is known. A text that is not known is empty, and a position -1."""

    names: Array
    papers: Array
    diagnoses: Array  # the disease's id, also if the release lacks that disease
    gene_ids: Array
    phenotypes: Array  # positions
    genes: Array
    terms: Sparse  # c × terms

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, chosen: Array) -> "SolvedCases":
        return replace(self, **{field.name: getattr(self, field.name)[chosen] for field in fields(self)})


@dataclass(frozen=True)
class ClinicalKnowledge:
    """Of the n genes and m phenotypes. It is kept apart from the rest, so that new cases make no prediction stale."""

    families: Sparse  # m × groups: a phenotype's parents, if they are narrow enough to share signs
    wider_forms: Sparse  # m × m: the phenotypes that each is a subtype of, within those families
    onset_of_term: Sparse  # terms × stages of life
    onsets: Array  # m × stages
    is_x_recessive: Array  # m
    is_omim: Array  # m
    synonyms: Array  # m: how many other names its disease has
    recency: Array  # m: from 0 for an entry of OMIM that is older than 1994, to 1 for a new one
    contributing: Sparse  # n × m: the associations of modifiers and susceptibility genes
    cases: SolvedCases
    weights: DiagnosisWeights
    memo: Memo = forgetful

    @once
    def digest(self) -> str:
        """A hash of all this."""
        own = [getattr(self, field.name) for field in fields(self) if field.name not in ("cases", "weights", "memo")]
        return digest(*own, *(getattr(self.cases, field.name) for field in fields(self.cases)), self.weights.checksum)

    def without_cases(self, is_hidden: Array | bool = True) -> "ClinicalKnowledge":
        """With some of the solved cases hidden, or all."""
        kept = np.flatnonzero(~np.broadcast_to(is_hidden, len(self.cases)))
        return replace(self, cases=self.cases[kept], memo=forgetful)
