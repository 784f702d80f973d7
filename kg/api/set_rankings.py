"""What the rankings of gene sets have in common, whichever method makes them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, in_blocks
from kg.analytics.ranks import best_first
from kg.api.choices import checked_top
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.loaders.inputs.gene_sets import GeneSet
from kg.progress import track
from kg.provenance import Provenance
from kg.results import Result

MAX_ROWS = 20_000_000
ROWS_IN_A_PART = 20_000
LISTED_GENES = 10
SIGNIFICANT = 0.05
NO_PATH = "There is no evidence for these genes: no path in the network leads to a known gene."

Stream: TypeAlias = Callable[[pd.DataFrame], None]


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

    @property
    def is_filtered(self) -> bool:
        """Whether rows must pass a threshold or an FDR."""
        return self.threshold is not None or self.max_fdr is not None

    def check_size(self, sets: int, targets: int) -> None:
        """Refuse a result that would not fit in memory."""
        if sets * (self.top or targets) > MAX_ROWS:
            raise KgError(f"That would be more than {MAX_ROWS:,} rows: lower --top, or rank fewer sets at once.")

    def block_size(self, usual: int, targets: int) -> int:
        """How many sets to rank at once, so that their rows take little memory."""
        rows = self.top or (targets // 10 if self.is_filtered else targets)
        return int(np.clip(ROWS_IN_A_PART // max(rows, 1), 1, usual))

    def rows(self, scores: Array, rates: Array | None) -> list[tuple[int, int]]:
        """The rank and the position of each row that is shown. A filter leaves the ranks as they are."""
        order = best_first(scores, 0 if self.is_filtered else self.top)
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


def tables(rankings: Iterable[SetRanking], are_several: bool) -> Iterator[pd.DataFrame]:
    """The rows in parts of whole sets, each with its set's name where there are several."""
    columns: dict[str, list[Any]] = {}
    for ranking in rankings:
        if len(columns.get("rank", ())) >= ROWS_IN_A_PART and ranking.rows:
            yield pd.DataFrame(columns)
            columns = {}
        if are_several:
            columns.setdefault("set", []).extend([ranking.gene_set.name] * len(ranking.rows))
        for name in ranking.columns:
            columns.setdefault(name, []).extend([row[name] for row in ranking.rows])
    yield pd.DataFrame(columns)


def result_of(
    question: str,
    rankings: Iterable[SetRanking],
    sets: int,
    feedback: Feedback,
    provenance: Provenance,
    stream: Stream | None,
    without: Sequence[str] = (),
) -> Result:
    """With all rows `without` some columns, or with none if they go to a `stream` as they are made."""
    unremarkable: list[str] = []

    def noted(ranking: SetRanking) -> SetRanking:
        unremarkable.extend([ranking.gene_set.name] if ranking.significant == 0 else [])
        return replace(ranking, columns=[name for name in ranking.columns if name not in without])

    parts = tables(map(noted, rankings), sets > 1)
    rows = _streamed(parts, stream) if stream else _joined(list(parts))
    return Result(question, rows, feedback, provenance, _verdict(unremarkable, sets))


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0]


def _streamed(parts: Iterator[pd.DataFrame], stream: Stream) -> pd.DataFrame:
    for part in parts:
        stream(part)
    return part[:0]


def abridged(names: list[str]) -> str:
    """As many as fit in a cell, and the number of the rest."""
    more = [f"+{len(names) - LISTED_GENES}"] if len(names) > LISTED_GENES else []
    return ",".join(names[:LISTED_GENES] + more)


def rank_in_blocks(
    sets: list[GeneSet], rank: Callable[[list[GeneSet]], list[SetRanking]], size: int, feedback: Feedback
) -> Iterator[SetRanking]:
    """A ranking for each set, `size` at a time. It is an error if none has any evidence."""
    blocks = in_blocks(lambda block: rank([sets[number] for number in block]), len(sets), size)
    without = []
    for block in track(blocks, -(-len(sets) // size), "gene sets"):
        without += [ranking.gene_set.name for ranking in block if not ranking.has_evidence]
        yield from block
    if len(without) == len(sets):
        raise NoEvidenceError(NO_PATH)
    if without:
        feedback.note(f"{len(without):,} sets have no evidence, and no ranking: {'; '.join(without[:5])}")


def _verdict(unremarkable: list[str], sets: int) -> str | None:
    """What a reader must know before the rows: that they may be chance."""
    if not unremarkable:
        return None
    nothing = f"Nothing is significant at an FDR of {SIGNIFICANT}"
    if len(unremarkable) == sets:
        return f"{nothing}: these rows may be chance."
    return f"{nothing} for {len(unremarkable):,} of the {sets:,} sets, such as {unremarkable[0]}."
