"""The solved cases that are most like a patient."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, compact, once
from kg.analytics.patients.diseases import DiseaseTable
from kg.analytics.queries import PatientQuery


class SimilarCases:
    """By the cosine of their signs' information, as phenotypes are compared."""

    def __init__(self, diseases: DiseaseTable) -> None:
        self._diseases, self.cases = diseases, diseases.clinic.cases

    def cosines(self, patients: PatientQuery) -> Array:
        """q × c."""
        if not len(self.cases):
            return np.zeros((len(patients), 0), np.float32)
        vectors = compact(self._diseases.annotations.unit_vectors(patients.present.T.tocsr()))
        return np.asarray((vectors @ self._vectors).toarray())

    @once
    def by_gene(self) -> dict[int, Array]:
        """The cases of each gene that has any."""
        return _grouped(self.cases.genes)

    @once
    def by_disease(self) -> dict[int, Array]:
        """The same for each disease of the table."""
        return _grouped(self._diseases.of_case)

    @once
    def _vectors(self) -> Sparse:
        """terms × c."""
        annotations = self._diseases.annotations
        kept = self._diseases.remember(
            "vectors of cases", lambda: {"vectors": compact(sp.csr_array(annotations.unit_vectors(self.cases.terms).T))}
        )
        return sp.csr_array(kept["vectors"])


def _grouped(keys: Array) -> dict[int, Array]:
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=False))
