"""Genes like the user's own, and how far to trust that ranking."""

from dataclasses import dataclass

import numpy as np

from kg.analytics.arrays import Array, sparse
from kg.analytics.methods import GeneRanker
from kg.analytics.methods.learned import Learned
from kg.analytics.queries import LikenessQuery
from kg.analytics.ranks import mean_rank
from kg.api.queries import Files, Genes, as_file, in_network, read_sets, weight_columns
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.inputs.entries import ReadingOptions
from kg.store.snapshot import Snapshot

MOST_FOLDS = 20
NEAR_THE_TOP = 100
COHERENT_SHARE = 0.05  # of all genes, within which a coherent set's median gene is found
NAMED_GENES = 5


def likeness_query(
    snapshot: Snapshot, ranker: GeneRanker, like: Files | Genes, options: ReadingOptions, feedback: Feedback
) -> LikenessQuery:
    """From typed genes or a file."""
    if not isinstance(ranker, Learned):
        raise KgError("Only the method learned ranks genes like yours: leave out --method and its parameters.")
    file = as_file(like)
    sets = read_sets(snapshot, feedback, like if file is None else None, file, options)  # type: ignore[arg-type]
    if len(sets.sets) != 1:
        raise KgError(f"--like takes one gene set, and there are {len(sets.sets):,}: pick one with --trait.")
    return _query(ranker, weight_columns(in_network(sets, ranker.knowledge, feedback), ranker.knowledge))


@dataclass(frozen=True)
class Recovery:
    """Where each of the user's genes ranks when it is left out of the query."""

    ranks: dict[str, float]  # by symbol
    genes: int  # that it is ranked among

    @classmethod
    def of(cls, ranker: GeneRanker, query: LikenessQuery) -> "Recovery":
        """A long list is left out in parts."""
        members = np.flatnonzero(query.genes[:, 0])
        folds = np.arange(len(members)) % MOST_FOLDS
        others = np.repeat(query.genes, folds.max() + 1, axis=1)
        others[members, folds] = 0
        scores = ranker.score_genes(_query(ranker, others))
        negatives = np.ascontiguousarray(np.delete(scores, members, axis=0).T)
        ranks = {
            ranker.knowledge.symbol(gene): min(mean_rank(scores[gene, fold], negatives[fold]), len(scores))
            for gene, fold in zip(members.tolist(), folds.tolist(), strict=True)
        }
        return cls(ranks if len(members) > 1 else {}, len(scores))

    @property
    def verdict(self) -> str:
        """What it says of the ranking."""
        if not self.ranks:
            return "One gene cannot be left out, so nothing says how far to trust this list: give several."
        median, least = float(np.median(list(self.ranks.values()))), COHERENT_SHARE * self.genes
        found = sum(rank <= NEAR_THE_TOP for rank in self.ranks.values())
        figures = (
            f"Left out in turn, {found:,} of your {len(self.ranks):,} genes rank in the top {NEAR_THE_TOP}, "
            f"and their median rank is {median:,.0f} of {self.genes:,}."
        )
        if median > least:
            return f"Your genes have little in common, so do not trust this list. {figures}"
        unlike = sorted((gene for gene, rank in self.ranks.items() if rank > least), key=lambda one: -self.ranks[one])
        return figures + f" The least like the others: {', '.join(unlike[:NAMED_GENES])}." * bool(unlike)


def _query(ranker: GeneRanker, genes: Array) -> LikenessQuery:
    return LikenessQuery(sparse([], [], [], (len(ranker.knowledge.phenotypes), genes.shape[1])), genes)
