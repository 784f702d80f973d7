"""Ontology terms as vectors: ancestors, information content, and similarity by cosine."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import (
    Array,
    Sparse,
    binary,
    digest,
    in_blocks,
    largest_in_rows,
    max_product,
    once,
    pruned,
    ratio,
    scaled,
    unit_rows,
    with_values,
)
from kg.analytics.memo import Memo, forgetful
from kg.analytics.queries import PatientQuery, TermQuery

NEIGHBOURS = 50
COMMON_SHARE = 0.02
UNSTATED_FREQUENCY = 0.6


def with_frequencies(terms: Sparse) -> Sparse:
    """With a usual frequency where none is stated."""
    return with_values(terms, np.where(terms.data < 0, UNSTATED_FREQUENCY, terms.data))


def ancestors(parents: Sparse) -> Sparse:
    """terms × terms: 1 from each term to itself and to all above it."""
    closure = binary(sp.csr_array(parents + sp.eye_array(parents.shape[0])))
    while (wider := binary(closure @ closure)).nnz > closure.nnz:
        closure = wider
    return closure


def nearest_neighbours(vectors: Sparse, count: int = NEIGHBOURS) -> Sparse:
    """Each row's `count` nearest rows by cosine, made symmetric by the maximum."""
    vectors = unit_rows(vectors).astype(np.float32)
    # A few terms near the root are in most vectors: as a dense block they multiply many times faster.
    common = np.bincount(vectors.indices, minlength=vectors.shape[1]) > COMMON_SHARE * vectors.shape[0]
    common &= np.cumsum(common) <= 2000
    dense, rare = vectors[:, common].toarray(), vectors[:, ~common]
    rare_transposed = sp.csr_array(rare.T)

    def nearest(block: Array) -> Sparse:
        cosines = dense[block] @ dense.T + (rare[block] @ rare_transposed).toarray()
        cosines[np.arange(len(block)), block] = 0
        return largest_in_rows(cosines, count)

    directed = sp.vstack(list(in_blocks(nearest, vectors.shape[0], 512)), format="csr")
    symmetric = sp.csr_array(directed.maximum(directed.T))
    return with_values(symmetric, np.clip(symmetric.data.round(6), 1e-6, 1))


class Annotations:
    """One release's terms of m phenotypes. `direct` holds each annotation's frequency, and -1 where none is stated."""

    def __init__(self, direct: Sparse, closure: Sparse, memo: Memo = forgetful) -> None:
        self.direct, self.closure, self.memo = direct, closure, memo

    @once
    def digest(self) -> str:
        """A hash of the annotations and their ontology."""
        return digest(self.direct, self.closure)

    @once
    def closed(self) -> Sparse:
        """m × terms: each phenotype's terms and their ancestors, with the highest frequency below each."""
        closed: Sparse = self.memo(f"terms-{self.digest}", lambda: {"closed": self._closed(self.direct)})["closed"]
        return closed

    @once
    def information(self) -> Array:
        """-ln(the share of annotated phenotypes that have the term); 0 for a term that none has."""
        counts = np.bincount(self.closed.indices, minlength=self.closed.shape[1])
        annotated = np.count_nonzero(np.diff(self.direct.indptr))
        return np.asarray(np.log(np.where(counts > 0, ratio(float(annotated), counts), 1)))

    @once
    def vectors(self) -> Sparse:
        """m × terms: unit vectors of the information of each phenotype's terms."""
        return self._unit(self.closed, 0)

    def cosines(self, terms: Sparse) -> Array:
        """q × m, for q × terms."""
        return np.asarray((self.vectors @ self.unit_vectors(terms).T.toarray()).T)

    def unit_vectors(self, terms: Sparse) -> Sparse:
        """q × terms: as `vectors`, for any lists of terms."""
        return self._unit(self._closed(terms), 0)

    def cosines_by_frequency(self, terms: Sparse) -> Array:
        """The same, with each term weighted by the root of its frequency too."""
        queries = self._unit(self._closed(terms), 0.5).astype(np.float32)
        return np.ascontiguousarray((self._vectors_by_frequency @ queries.T.toarray()).T)

    @once
    def _vectors_by_frequency(self) -> Sparse:
        return self._unit(self.closed, 0.5).astype(np.float32)

    def _closed(self, terms: Sparse) -> Sparse:
        return max_product(with_frequencies(terms), self.closure)

    def _unit(self, closed: Sparse, power: float) -> Sparse:
        return unit_rows(with_values(closed, closed.data**power * self.information[closed.indices]))

    def informative(self, terms: Sparse) -> Sparse:
        """q × terms: 1 at those that say something of a disease's signs, which a mode of inheritance does not."""
        return pruned(scaled(binary(terms), columns=self.is_sign), 1)

    @once
    def is_sign(self) -> Array:
        """For each term, whether it or an ancestor tells some diseases from others."""
        return np.asarray(self.closure @ self.information > 0)

    def new_diseases(self, terms: Sparse) -> TermQuery:
        """Queries from q × terms, each similar to its nearest phenotypes."""
        return TermQuery(self._similarity(terms), sp.csr_array(terms.T))

    def patients(
        self,
        present: Sparse,
        absent: "Sparse | None" = None,
        is_female: Array | None = None,
        needs_similarity: bool = True,
    ) -> PatientQuery:
        """The same for patients, who may have absent signs and a sex too."""
        absent = sp.csr_array(present.shape) if absent is None else absent
        is_female = np.zeros(present.shape[0], bool) if is_female is None else is_female
        similarity = (
            self._similarity(present) if needs_similarity else sp.csr_array((self.direct.shape[0], present.shape[0]))
        )
        return PatientQuery(similarity, sp.csr_array(present.T), sp.csr_array(absent.T), is_female[None, :])

    def _similarity(self, terms: Sparse) -> Sparse:
        nearest = in_blocks(lambda block: largest_in_rows(self.cosines(terms[block]), NEIGHBOURS), terms.shape[0])
        return sp.csr_array(sp.vstack(list(nearest)).T)
