"""Rows for gene sets from a test of enrichment."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from kg.analytics.enrichment.rows import Overlaps, Row
from kg.analytics.methods.enrichment import SetTest
from kg.api.choices import note_missing_evidence
from kg.api.queries import in_network
from kg.api.set_rankings import SIGNIFICANT, SetRanking, Shown, abridged, rank_in_blocks
from kg.api.studies import Studies
from kg.feedback import Feedback
from kg.loaders.inputs.gene_sets import GeneSet, GeneSets
from kg.store.snapshot import Snapshot

COLUMNS = (
    *("rank", "id", "name", "score", "known", "overlap", "size", "p_value", "fdr"),
    *("genes", "gwas_genes", "related_genes", "twins", "merged"),
)
SETS_AT_ONCE = 16
RELATED_GENES = 3


class Names(Protocol):
    """The ids and names of a hierarchy's members, by their numbers."""

    def label(self, number: int, /) -> str:
        """Its name."""

    def all_ids(self, number: int, /) -> list[str]:
        """The id that it goes by, and then any others."""

    def stored_ids(self, number: int, /) -> list[str]:
        """Those of the nodes on which its row is stored."""


@dataclass(frozen=True)
class FunctionNames:
    """The `Names` of the functions with these ids."""

    snapshot: Snapshot
    ids: list[str]

    def label(self, number: int) -> str:
        """Its name."""
        return self.snapshot.functions.label(self.snapshot.functions.position[self.ids[number]])

    def all_ids(self, number: int) -> list[str]:
        """A function has one."""
        return [self.ids[number]]

    stored_ids = all_ids


@dataclass
class TestedSets:
    """Each row has its overlap, its p-value and its FDR, and the order agrees with them."""

    snapshot: Snapshot
    method: SetTest
    names: Names
    shown: Shown

    def rank(self, found: GeneSets, background: Any, feedback: Feedback) -> Iterator[SetRanking]:
        """A ranking for each set."""
        self.shown.check_size(len(found.sets), len(self.method.targets.numbers))
        sets = in_network(found, self.method.knowledge, feedback)
        note_missing_evidence(self.method, feedback)
        self._studies = Studies(self.snapshot, self.method.knowledge, background)
        self._studies.describe(sets, feedback)
        size = self.shown.block_size(SETS_AT_ONCE, len(self.method.targets.numbers))
        return rank_in_blocks(sets, lambda block: list(map(self._ranking, block)), size, feedback)

    def _ranking(self, gene_set: GeneSet) -> SetRanking:
        query = self._studies.query(gene_set)
        if not self.method.has_evidence(query.genes):
            return SetRanking(gene_set, COLUMNS, [], has_evidence=False)
        scores, shown = self.method.test(query), self.shown
        p_values, rates = self.method.significance(scores)
        overlaps = Overlaps(self.method.targets, query.genes, self.method.related)
        symbols = {gene: self.method.knowledge.symbol(gene) for gene in query.genes.tolist()}
        rows: list[dict[str, Any]] = []
        for row in overlaps.rows(scores):
            target = row.target
            is_too_weak = shown.threshold is not None and scores[target] <= shown.threshold
            if (
                is_too_weak
                or (shown.max_fdr is not None and rates[target] > shown.max_fdr)
                or len(rows) == (shown.top or None)
            ):
                break
            causes = set(overlaps.causes(target).tolist())
            leads = set(overlaps.shared(target).tolist()) - causes
            rows.append(
                {
                    "rank": len(rows) + 1,
                    **self._named(row, float(scores[target])),
                    "known": bool(overlaps.counts[target]),
                    "overlap": int(overlaps.counts[target]),
                    "size": int(self.method.targets.sizes[target]),
                    "p_value": float(p_values[target]),
                    "fdr": float(rates[target]),
                    "genes": abridged(sorted(symbols[gene] for gene in causes)),
                    "gwas_genes": abridged(sorted(symbols[gene] for gene in leads)),
                    "related_genes": ",".join(
                        symbols[gene] for gene in overlaps.related(target, RELATED_GENES).tolist()
                    ),
                }
            )
        return SetRanking(gene_set, COLUMNS, rows, significant=int((rates <= SIGNIFICANT).sum()))

    def _named(self, row: Row, score: float) -> dict[str, Any]:
        numbers = self.method.targets.numbers
        number = int(numbers[row.target])
        identifier, *twins = self.names.all_ids(number)
        return {
            "id": identifier,
            "name": self.names.label(number),
            "score": score,
            "scores": dict.fromkeys(self.names.stored_ids(number), score),
            "twins": ",".join(twins),
            "merged": abridged([self.names.all_ids(int(numbers[other]))[0] for other in row.merged]),
        }
