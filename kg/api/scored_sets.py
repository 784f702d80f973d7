"""Rows for gene sets from a method that scores each phenotype, or each function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kg.analytics.arrays import BLOCK, Array, Sparse, row_indices
from kg.analytics.methods import PhenotypeRanker
from kg.analytics.network import BULK, EXACT, ROUGH, Accuracy
from kg.analytics.ranks import false_discovery_rates
from kg.analytics.significance import Significance
from kg.api.choices import note_missing_evidence
from kg.api.queries import in_network, weight_columns
from kg.api.set_rankings import SIGNIFICANT, SetRanking, Shown, abridged, rank_in_blocks
from kg.api.studies import Studies
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.ids.phenotype_index import PhenotypeIndex
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.gene_sets import GeneSet, GeneSets
from kg.store.snapshot import Snapshot

SETS_IN_BULK = 32
COLUMNS = ("rank", "id", "name", "score", "known", "p_value", "fdr", "genes", "twins")


@dataclass
class ScoredSets:
    """With p-values only if they are asked for, as they take random draws."""

    snapshot: Snapshot
    build: Callable[[Accuracy], PhenotypeRanker]
    targets: PhenotypeIndex | TermIndex
    known: Sparse  # all the graph's targets × all its genes
    shown: Shown
    hide_known: bool

    def rank(self, found: GeneSets, background: Any, feedback: Feedback) -> Iterator[SetRanking]:
        """A ranking for each set."""
        if background is not None and not self.shown.is_tested:
            raise KgError("With this method --background bears only on p-values: add --significance.")
        self.method = self.build(BULK if len(found.sets) >= SETS_IN_BULK else EXACT)
        knowledge = self.method.knowledge
        self.shown.check_size(len(found.sets), len(knowledge.phenotypes))
        sets = in_network(found, knowledge, feedback)
        note_missing_evidence(self.method, feedback)
        self._columns = [name for name in COLUMNS if self.shown.is_tested or name not in ("p_value", "fdr")]
        if self.shown.is_tested:
            self._significance = Significance(self.method, self.build(ROUGH))
            self._studies = Studies(self.snapshot, knowledge, background)
            self._studies.describe(sets, feedback)
        size = self.shown.block_size(1 if self.shown.is_tested else BLOCK, len(knowledge.phenotypes))
        return rank_in_blocks(sets, self._rank_together, size, feedback)

    def _rank_together(self, sets: list[GeneSet]) -> list[SetRanking]:
        weights = weight_columns(sets, self.method.knowledge)
        scores = self.method.score_phenotypes(weights, weights > 0 if self.hide_known else None)
        return [self._ranking(*one) for one in zip(sets, np.ascontiguousarray(scores.T), strict=True)]

    def _ranking(self, gene_set: GeneSet, scores: Array) -> SetRanking:
        if np.isnan(scores[0]) or not gene_set.weights:
            return SetRanking(gene_set, self._columns, [], has_evidence=False)
        targets, tests, significant = self._best_of_twins(scores), {}, None
        if self.shown.is_tested:
            p_values = self._significance.p_values(self._studies.query(gene_set), self.hide_known)
            tests = {"p_value": p_values[targets], "fdr": false_discovery_rates(p_values)[targets]}
            significant = int((tests["fdr"] <= SIGNIFICANT).sum())
        query = {self.snapshot.genes.position[gene] for gene in gene_set.weights}
        rows = [
            {
                "rank": rank,
                **self._row(int(targets[place]), scores, query),
                **{name: tests[name][place] for name in tests},
            }
            for rank, place in self.shown.rows(scores[targets], tests.get("fdr"))
        ]
        return SetRanking(gene_set, self._columns, rows, significant=significant)

    def _row(self, target: int, scores: Array, query: set[int]) -> dict[str, Any]:
        knowledge = self.method.knowledge
        position = self.targets.position[knowledge.phenotypes[target]]
        shared = query.intersection(row_indices(self.known, position).tolist())
        twins = {knowledge.phenotypes[twin]: float(scores[twin]) for twin in row_indices(knowledge.twins, target)}
        return {
            "id": knowledge.phenotypes[target],
            "name": self.targets.label(position),
            "score": float(scores[target]),
            "known": bool(shared),
            "genes": abridged(sorted(map(self.snapshot.genes.label, shared))),
            "twins": ",".join(twin for twin in twins if twin != knowledge.phenotypes[target]),
            "scores": twins,
        }

    def _best_of_twins(self, scores: Array) -> Array:
        """One phenotype of each disease: the one with the best score."""
        first_twin, best = self.method.knowledge.disease, np.arange(len(scores))
        is_first = first_twin == best
        better = np.flatnonzero(scores > scores[first_twin])
        better = better[np.argsort(scores[better])]  # of several, the best is assigned last
        best[first_twin[better]] = better
        return np.asarray(best[is_first])
