"""What the rankings of gene sets have in common, whichever method makes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, in_blocks
from kg.analytics.ranks import best_first
from kg.api.choices import checked_top
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.loaders.inputs.gene_sets import GeneSet
from kg.progress import track

MAX_ROWS = 20_000_000
LISTED_GENES = 10
SIGNIFICANT = 0.05
NO_PATH = "There is no evidence for these genes: no path in the network leads to a known gene."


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

    def check_size(self, sets: int, targets: int) -> None:
        """Refuse a result that would not fit in memory."""
        if sets * (self.top or targets) > MAX_ROWS:
            raise KgError(f"That would be more than {MAX_ROWS:,} rows: lower --top, or rank fewer sets at once.")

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
    """One set's rows. Beside its `columns`, each has the `scores` of all the nodes that stand for its disease."""

    gene_set: GeneSet
    columns: Sequence[str]
    rows: list[dict[str, Any]]
    has_evidence: bool = True
    significant: int | None = None  # how many targets are, if they were tested

    def stored(self) -> list[dict[str, Any]]:
        """The relationships that store it. A twin gets its disease's rank and its own score."""
        shared = [name for name in ("rank", "p_value", "fdr", "overlap") if name in self.columns]
        return [
            {"id": target, "properties": {"score": score, **{name: row[name] for name in shared}}}
            for row in self.rows
            for target, score in row["scores"].items()
        ]


def as_table(rankings: list[SetRanking]) -> pd.DataFrame:
    """All the rows, with their set's name where there are several."""
    rows = [row for ranking in rankings for row in ranking.rows]
    columns = {name: [row[name] for row in rows] for name in rankings[0].columns}
    if len(rankings) > 1:
        columns = {"set": [ranking.gene_set.name for ranking in rankings for _ in ranking.rows], **columns}
    return pd.DataFrame(columns)


def abridged(names: list[str]) -> str:
    """As many as fit in a cell, and the number of the rest."""
    more = [f"+{len(names) - LISTED_GENES}"] if len(names) > LISTED_GENES else []
    return ",".join(names[:LISTED_GENES] + more)


def rank_in_blocks(
    sets: list[GeneSet], rank: Callable[[list[GeneSet]], list[SetRanking]], size: int, feedback: Feedback
) -> list[SetRanking]:
    """A ranking for each set, `size` at a time. It is an error if none has any evidence."""
    blocks = in_blocks(lambda block: rank([sets[number] for number in block]), len(sets), size)
    rankings = [ranking for block in track(blocks, -(-len(sets) // size), "gene sets") for ranking in block]
    without = [ranking.gene_set.name for ranking in rankings if not ranking.has_evidence]
    if len(without) == len(sets):
        raise NoEvidenceError(NO_PATH)
    if without:
        feedback.note(f"{len(without):,} sets have no evidence, and no ranking: {'; '.join(without[:5])}")
    return rankings


def verdict(rankings: list[SetRanking]) -> str | None:
    """What a reader must know before the rows: that they may be chance."""
    empty = [ranking.gene_set.name for ranking in rankings if ranking.significant == 0]
    if not empty:
        return None
    nothing = f"Nothing is significant at an FDR of {SIGNIFICANT}"
    if len(empty) == len(rankings):
        return f"{nothing}: these rows may be chance."
    return f"{nothing} for {len(empty):,} of the {len(rankings):,} sets, such as {empty[0]}."
