"""From a method's scores for gene sets to rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import BLOCK, Array, Sparse, in_blocks, row_indices
from kg.analytics.methods import PhenotypeRanker
from kg.analytics.network import BULK, EXACT, ROUGH, Accuracy
from kg.analytics.ranks import best_first, false_discovery_rates
from kg.analytics.significance import Significance
from kg.api.choices import checked_top, note_missing_evidence
from kg.api.queries import in_network, weight_columns
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.loaders.ids.phenotype_index import PhenotypeIndex
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.gene_sets import GeneSet, GeneSets
from kg.progress import track
from kg.store.snapshot import Snapshot

SETS_IN_BULK = 32
MAX_ROWS = 20_000_000
LISTED_GENES = 10
COLUMNS = ("rank", "id", "name", "score", "known", "p_value", "fdr", "genes", "twins")


@dataclass(frozen=True)
class Shown:
    """Which rows the user wants, and whether with p-values."""

    top: int  # 0: all
    threshold: float | None
    max_fdr: float | None
    is_tested: bool

    @classmethod
    def of(cls, top: int | None, threshold: float | None, significance: bool, max_fdr: float | None) -> "Shown":
        """From a call's options."""
        is_filtered = threshold is not None or max_fdr is not None
        return cls(checked_top(top, is_filtered), threshold, max_fdr, significance or max_fdr is not None)

    def rows(self, scores: Array, rates: Array | None) -> list[tuple[int, int]]:
        """The rank and the position of each row that is shown. A filter leaves the ranks as they are."""
        is_filtered = self.threshold is not None or self.max_fdr is not None
        order = best_first(scores, 0 if is_filtered else self.top)
        passes = np.ones(len(order), bool)
        if self.threshold is not None:
            passes &= scores[order] > self.threshold
        if self.max_fdr is not None and rates is not None:
            passes &= rates[order] <= self.max_fdr
        places = np.flatnonzero(passes)[: self.top or None]
        return list(zip((places + 1).tolist(), order[places].tolist(), strict=True))


@dataclass(frozen=True)
class SetRanking:
    """One set's rows, each of which also has the `twin_scores` of its disease's other ids."""

    gene_set: GeneSet
    columns: list[str]
    rows: list[dict[str, Any]]
    has_evidence: bool = True

    def stored(self) -> list[dict[str, Any]]:
        """The relationships that store it. A twin gets its disease's rank and its own score."""
        shared = [name for name in ("rank", "p_value", "fdr") if name in self.columns]
        return [
            {"id": target, "properties": {"score": score, **{name: row[name] for name in shared}}}
            for row in self.rows
            for target, score in {row["id"]: row["score"], **row["twin_scores"]}.items()
        ]


def as_table(rankings: list[SetRanking]) -> pd.DataFrame:
    """All the rows, with their set's name where there are several."""
    rows = [row for ranking in rankings for row in ranking.rows]
    columns = {name: [row[name] for row in rows] for name in rankings[0].columns}
    if len(rankings) > 1:
        columns = {"set": [ranking.gene_set.name for ranking in rankings for _ in ranking.rows], **columns}
    return pd.DataFrame(columns)


def some_symbols(symbols: list[str]) -> str:
    """As many as fit in a cell, and the number of the rest."""
    more = [f"+{len(symbols) - LISTED_GENES}"] if len(symbols) > LISTED_GENES else []
    return ",".join(symbols[:LISTED_GENES] + more)


@dataclass
class SetRanker:
    """Ranks the phenotypes or the functions of a graph."""

    snapshot: Snapshot
    build: Callable[[Accuracy], PhenotypeRanker]
    targets: PhenotypeIndex | TermIndex
    known: Sparse  # all the graph's targets × all its genes
    shown: Shown
    hide_known: bool

    def rank(self, found: GeneSets, feedback: Feedback) -> list[SetRanking]:
        """A ranking for each set. It is an error if none has any evidence."""
        self.method = self.build(BULK if len(found.sets) >= SETS_IN_BULK else EXACT)
        knowledge = self.method.knowledge
        if len(found.sets) * (self.shown.top or len(knowledge.phenotypes)) > MAX_ROWS:
            raise KgError(f"That would be more than {MAX_ROWS:,} rows: lower --top, or rank fewer sets at once.")
        sets = in_network(found, knowledge, feedback)
        note_missing_evidence(self.method, feedback)
        self._significance = Significance(self.method, self.build(ROUGH)) if self.shown.is_tested else None
        self._columns = [name for name in COLUMNS if self.shown.is_tested or name not in ("p_value", "fdr")]
        size = 1 if self.shown.is_tested else BLOCK
        blocks = in_blocks(lambda block: self._rank_together([sets[number] for number in block]), len(sets), size)
        rankings = [ranking for block in track(blocks, -(-len(sets) // size), "gene sets") for ranking in block]
        without = [ranking.gene_set.name for ranking in rankings if not ranking.has_evidence]
        if len(without) == len(sets):
            raise NoEvidenceError("There is no evidence for these genes: no path in the network leads to a known gene.")
        if without:
            feedback.note(f"{len(without):,} sets have no evidence, and no ranking: {'; '.join(without[:5])}")
        return rankings

    def _rank_together(self, sets: list[GeneSet]) -> list[SetRanking]:
        weights = weight_columns(sets, self.method.knowledge)
        scores = self.method.score_phenotypes(weights, weights > 0 if self.hide_known else None)
        return [self._ranking(*one) for one in zip(sets, weights.T, np.ascontiguousarray(scores.T), strict=True)]

    def _ranking(self, gene_set: GeneSet, weights: Array, scores: Array) -> SetRanking:
        if np.isnan(scores[0]) or not gene_set.weights:
            return SetRanking(gene_set, self._columns, [], has_evidence=False)
        targets = self._best_of_twins(scores)
        p_values = rates = None
        if self._significance:
            p_values = self._significance.p_values(weights, self.hide_known)
            p_values, rates = p_values[targets], false_discovery_rates(p_values)[targets]
        query = {self.snapshot.genes.position[gene] for gene in gene_set.weights}
        rows = []
        for rank, place in self.shown.rows(scores[targets], rates):
            tests = {} if p_values is None or rates is None else {"p_value": p_values[place], "fdr": rates[place]}
            rows.append({"rank": rank, **self._row(int(targets[place]), scores, query), **tests})
        return SetRanking(gene_set, self._columns, rows)

    def _row(self, target: int, scores: Array, query: set[int]) -> dict[str, Any]:
        knowledge = self.method.knowledge
        position = self.targets.position[knowledge.phenotypes[target]]
        shared = query.intersection(row_indices(self.known, position).tolist())
        twins = [twin for twin in row_indices(knowledge.twins, target).tolist() if twin != target]
        twin_scores = {knowledge.phenotypes[twin]: float(scores[twin]) for twin in twins}
        return {
            "id": knowledge.phenotypes[target],
            "name": self.targets.label(position),
            "score": float(scores[target]),
            "known": bool(shared),
            "genes": some_symbols(sorted(map(self.snapshot.genes.label, shared))),
            "twins": ",".join(twin_scores),
            "twin_scores": twin_scores,
        }

    def _best_of_twins(self, scores: Array) -> Array:
        """One phenotype of each disease: the one with the best score."""
        first_twin, best = self.method.knowledge.disease, np.arange(len(scores))
        is_first = first_twin == best
        better = np.flatnonzero(scores > scores[first_twin])
        better = better[np.argsort(scores[better])]  # of several, the best is assigned last
        best[first_twin[better]] = better
        return np.asarray(best[is_first])
