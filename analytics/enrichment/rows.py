"""Which targets get a row, and which of the query's genes each rests on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kg.analytics.arrays import Array, Sparse, row_indices
from kg.analytics.enrichment.targets import Targets
from kg.analytics.ranks import best_first

# A disease that has the genes itself keeps its row against a subtype that scores at most this much more.
LEEWAY_OF_A_PARENT = 1.0
FIRST_LOOK = 256


@dataclass(frozen=True)
class Row:
    """A target, and those of its parents and subtypes that have the same genes as their own and get no row."""

    target: int
    merged: list[int]


class Overlaps:
    """The genes that one query shares with each target."""

    def __init__(self, targets: Targets, genes: Array, related: Sparse) -> None:
        self._targets, self._genes = targets, genes
        # Each is T × the query's genes.
        self._shared, self._causes, self._related = (
            matrix[genes].T.tocsr() for matrix in (targets.strengths, targets.causes, related)
        )
        self.counts = np.diff(self._shared.indptr)
        self._has_all_itself = np.bincount(targets.own[genes].indices, minlength=len(self.counts)) == self.counts

    def causes(self, target: int) -> Array:
        """The shared genes that are associated with it."""
        return self._genes[row_indices(self._causes, target)]

    def shared(self, target: int) -> Array:
        """All the shared genes."""
        return self._genes[row_indices(self._shared, target)]

    def related(self, target: int, count: int) -> Array:
        """The other genes that fit it best."""
        entries = slice(self._related.indptr[target], self._related.indptr[target + 1])
        return self._genes[self._related.indices[entries][np.argsort(-self._related.data[entries])[:count]]]

    def rows(self, scores: Array) -> Iterator[Row]:
        """The best first. A parent and a subtype that share the same genes with the query take one row.

        A target for which no gene speaks has none.
        """
        merged_away: set[int] = set()
        for target in _in_order(scores):
            if not self.counts[target]:
                if len(row_indices(self._related, target)):
                    yield Row(target, [])
            elif target not in merged_away:
                parents = self._with_as_many(self._targets.above, target)
                least = scores[target] - LEEWAY_OF_A_PARENT
                if not any(
                    self._has_all_itself[one] and scores[one] >= least and one not in merged_away for one in parents
                ):
                    relatives = [*parents, *self._with_as_many(self._targets.below, target)]
                    yield Row(
                        target, [one for one in relatives if self._has_all_itself[one] and one not in merged_away]
                    )
                    merged_away.update(relatives)

    def _with_as_many(self, relatives: Sparse, target: int) -> list[int]:
        """A parent has all the genes of its subtypes, so as many genes are the same genes."""
        others = row_indices(relatives, target)
        return [other for other in others[self.counts[others] == self.counts[target]].tolist() if other != target]


def _in_order(scores: Array) -> Iterator[int]:
    """Most callers want a few rows, and need not wait for all to be sorted."""
    yield from best_first(scores, FIRST_LOOK).tolist()
    yield from best_first(scores)[FIRST_LOOK:].tolist()
