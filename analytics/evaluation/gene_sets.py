"""Protocols for gene set → phenotype."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, in_blocks
from kg.analytics.coherence import Coherence
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods.base import CoherentRanker, PhenotypeRanker
from kg.analytics.ranks import mean_rank


@dataclass(frozen=True)
class SetCase:
    """A gene set, and the phenotype that it should find."""

    phenotype: str
    genes: list[str]


def known_sets(knowledge: Knowledge) -> list[SetCase]:
    """Each disease that has genes, with those of all its twins."""
    entries = knowledge.associations.tocoo()
    pairs = (
        (knowledge.genes[gene], knowledge.phenotypes[knowledge.disease[at]])
        for gene, at in zip(entries.row, entries.col, strict=True)
    )
    return as_sets(pairs)


def as_sets(pairs: Iterable[tuple[str, str]]) -> list[SetCase]:
    """A case for each phenotype among pairs of a gene and a phenotype."""
    genes: dict[str, set[str]] = {}
    for gene, phenotype in pairs:
        genes.setdefault(phenotype, set()).add(gene)
    return [SetCase(phenotype, sorted(genes[phenotype])) for phenotype in sorted(genes)]


def query_matrix(knowledge: Knowledge, cases: list[SetCase]) -> Array:
    """n × cases: 1 for each gene of a case."""
    genes = np.zeros((len(knowledge.genes), len(cases)))
    for column, case in enumerate(cases):
        genes[[knowledge.gene_position[gene] for gene in case.genes if gene in knowledge.gene_position], column] = 1
    return genes


def rank_targets(method: PhenotypeRanker, cases: list[SetCase], hide_own: bool) -> pd.DataFrame:
    """Each case's rank among all diseases; twins count once, with the better score.

    With `hide_own` it is leave-one-out: every association of the query's genes is removed.
    """
    knowledge = method.knowledge
    diseases = np.unique(knowledge.disease)
    later_twins = np.flatnonzero(knowledge.disease != np.arange(len(knowledge.disease)))

    def of_block(block: Array) -> list[float]:
        chosen = [cases[at] for at in block]
        genes = query_matrix(knowledge, chosen)
        scores = np.ascontiguousarray(method.score_phenotypes(genes, genes > 0 if hide_own else None).T)
        ranks = []
        for row, case in zip(scores, chosen, strict=True):
            np.fmax.at(row, knowledge.disease[later_twins], row[later_twins])
            position = knowledge.phenotype_position.get(case.phenotype)
            target = -1 if position is None else knowledge.disease[position]
            ranks.append(np.inf if target < 0 else mean_rank(row[target], row[diseases[diseases != target]]))
        return ranks

    return pd.DataFrame(
        {
            "phenotype": [case.phenotype for case in cases],
            "genes": [",".join(case.genes) for case in cases],
            "rank": [rank for ranks in in_blocks(of_block, len(cases)) for rank in ranks],
            "candidates": len(diseases),
        }
    )


def z_scores(method: CoherentRanker, cases: list[SetCase], hide_own: bool) -> list[float]:
    """The z-score of each case's fold enrichment (rcNet's Figure 5)."""
    knowledge, coherence = method.knowledge, Coherence(method)
    targets = np.array([knowledge.phenotype_position.get(case.phenotype, -1) for case in cases])

    def of_block(block: Array) -> list[float]:
        genes = query_matrix(knowledge, [cases[at] for at in block])
        found = coherence.subnetworks(genes, targets[block], genes > 0 if hide_own else None)
        return [
            network.z_score if target >= 0 else np.nan for network, target in zip(found, targets[block], strict=True)
        ]

    return [score for scores in in_blocks(of_block, len(cases)) for score in scores]
