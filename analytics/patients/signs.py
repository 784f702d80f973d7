"""A patient's signs beside those of some diseases: what matches, what conflicts, and what to look for next."""

from dataclasses import dataclass

import numpy as np

from kg.analytics.arrays import Array, once, row_indices
from kg.analytics.patients.diseases import DiseaseTable

RELATED_SHARE = 0.5  # of a sign's information, which an ancestor must keep to make two signs related
LEAST_FREQUENCY, HIGHEST_FREQUENCY = 0.02, 0.95  # annotations are incomplete, and signs are overlooked


@dataclass(frozen=True)
class Comparison:
    """The patient's k present and a absent signs, the most telling first, against r diseases."""

    present: Array
    frequencies: Array  # r × k: in the disease, with its subtypes; 0 if the disease lacks the sign
    related_through: Array  # r × k: for a sign that it lacks, the close ancestor that it has, or -1
    absent: Array
    absent_frequencies: Array  # r × a

    @property
    def is_unexplained(self) -> Array:
        """r × k."""
        return np.asarray((self.frequencies == 0) & (self.related_through < 0))


class Signs:
    """Compares patients with the diseases of one table."""

    def __init__(self, diseases: DiseaseTable) -> None:
        self._diseases = diseases
        self._closure, self._information = diseases.annotations.closure, diseases.annotations.information

    def compare(self, present: Array, absent: Array, diseases: Array) -> Comparison:
        """Terms that are no signs, such as an onset, are passed over."""
        present, absent = self._most_telling_first(present), self._most_telling_first(absent)
        related_through = np.full((len(diseases), len(present)), -1)
        close = [self._close_ancestors(sign) for sign in present.tolist()]
        found = self._frequencies(diseases, np.concatenate([present, absent, *close]))
        frequencies, absent_frequencies, *at_ancestors = np.split(
            found, np.cumsum([len(present), len(absent), *map(len, close)])[:-1], axis=1
        )
        for column, (ancestors, shared) in enumerate(zip(close, at_ancestors, strict=True)):
            related_through[:, column] = np.where(shared.any(axis=1), ancestors[(shared > 0).argmax(axis=1)], -1)
        related_through[frequencies > 0] = -1
        return Comparison(present, frequencies, related_through, absent, absent_frequencies)

    def telling_apart(
        self, present: Array, absent: Array, diseases: Array, probabilities: Array, count: int
    ) -> tuple[Array, Array]:
        """The signs not yet looked for that say most of which disease it is, and their r × count frequencies.

        A sign's worth is its mutual information with the disease. The root of the probabilities keeps the runners-up
        in view where one disease leads by far.
        """
        closure, weights = self._closure, np.sqrt(probabilities) / np.sqrt(probabilities).sum()
        signs = np.setdiff1d(self._diseases.signs[diseases].indices, closure[present].indices)
        signs = signs[closure[signs][:, absent].sum(axis=1) == 0]
        frequencies = self._frequencies(diseases, signs)
        seen = np.clip(frequencies, LEAST_FREQUENCY, HIGHEST_FREQUENCY)
        worth = _entropy(weights @ seen) - weights @ _entropy(seen)
        chosen: list[int] = []
        for at in np.lexsort((-self._information[signs], -worth.round(6))):
            if len(chosen) == count or worth[at] < 1e-3:
                break
            if not any(self._are_nested(signs[at], signs[other]) for other in chosen):
                chosen.append(at)
        return signs[chosen], frequencies[:, chosen]

    def _are_nested(self, first: int, second: int) -> bool:
        return first in row_indices(self._closure, second) or second in row_indices(self._closure, first)

    def _most_telling_first(self, terms: Array) -> Array:
        signs = terms[self._specificity[terms] > 0]
        return np.asarray(signs[np.argsort(-self._specificity[signs], kind="stable")])

    def _close_ancestors(self, sign: int) -> Array:
        """The closest first."""
        ancestors = row_indices(self._closure, sign)
        ancestors = ancestors[self._information[ancestors] >= RELATED_SHARE * self._specificity[sign]]
        return np.asarray(ancestors[np.argsort(-self._information[ancestors], kind="stable")])

    def _frequencies(self, diseases: Array, terms: Array) -> Array:
        """diseases × terms. Indexing the sparse matrix would take most of a cohort's time."""
        wanted = diseases[:, None].astype(np.int64) * self._closure.shape[0] + terms
        at = np.minimum(np.searchsorted(self._cells, wanted), len(self._cells) - 1)
        return np.asarray(np.where(self._cells[at] == wanted, self._diseases.implied_signs.data[at], 0))

    @once
    def _cells(self) -> Array:
        implied = self._diseases.implied_signs
        implied.sort_indices()
        starts = np.arange(implied.shape[0], dtype=np.int64) * implied.shape[1]
        return np.asarray(np.repeat(starts, np.diff(implied.indptr)) + implied.indices)

    @once
    def _specificity(self) -> Array:
        """A term's information; for one that no disease has, that of its closest ancestor that one has."""
        return np.maximum.reduceat(self._information[self._closure.indices], self._closure.indptr[:-1])


def _entropy(probabilities: Array) -> Array:
    return np.asarray(-probabilities * np.log(probabilities) - (1 - probabilities) * np.log1p(-probabilities))
