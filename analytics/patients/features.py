"""How a patient fits each pair of a disease and its gene."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import (
    Array,
    Sparse,
    binary,
    compact,
    once,
    pruned,
    ratio,
    row_shares,
    scaled,
    unit_rows,
    with_values,
)
from kg.analytics.evidence.features import Mode
from kg.analytics.memo import Arrays
from kg.analytics.patients.diseases import DiseaseTable
from kg.analytics.queries import PatientQuery

CHANCE_MATCH = 0.1  # what a sign counts for where nothing like it is known
UNLISTED_SIGNS = 5  # keeps a disease with one or two annotations from matching them too well
LOOK_ALIKES = 15
USUAL_SIGNS = 6  # of a patient
DETECTED = 0.9  # how often a sign that is there is seen
NEXT_STAGE = 0.4  # how much of an onset spills into the neighbouring stage of life


@dataclass(frozen=True)
class Fit:
    """The features by name. Each has a row for each of q patients, or one for all."""

    diseases: dict[str, Array]  # × d
    genes: dict[str, Array]  # × the genes that have a pair
    pairs: dict[str, Array]  # × pairs


class DiagnosisFeatures:
    """A sign's *ratio* in a disease is how much more of its annotations lie at the sign and its ancestors than of all.

    Sums over a patient's k signs are divided by √k, as signs are not independent.
    """

    def __init__(self, diseases: DiseaseTable) -> None:
        self._diseases, self._annotations, self._clinic = diseases, diseases.annotations, diseases.clinic
        self.genes, self.gene_of_pair = np.unique(diseases.pair_genes, return_inverse=True)

    def of(self, patients: PatientQuery, discovery: Array) -> Fit:
        """`discovery` is n × q: the logarithm of each gene's probability as a new gene."""
        annotations, tables = self._annotations, self._tables
        present = annotations.informative(patients.present.T.tocsr())
        used = np.unique(present.indices)
        present, counts = present[:, used], np.maximum(present.sum(axis=1), 1)
        each = compact(scaled(present, counts**-0.5))
        ancestors = scaled(annotations.closure[used], columns=annotations.information)
        distinct = compact(_without_redundancy(present, unit_rows(ancestors)))
        ancestors = compact(row_shares(ancestors))

        own = (ancestors @ tables["ratios"]).T.toarray(order="C")  # d × used
        look_alikes = tables["look-alikes"] @ own
        related = tables["relatives"] @ own + tables["families"] @ (tables["members"] @ own) + 0.25 * look_alikes
        pooled = (ancestors @ tables["ratios of genes"]).T.toarray(order="C")
        is_annotated = tables["annotated"][used]
        in_families = np.sqrt((is_annotated @ tables["members"].T).toarray())
        breadth = np.log1p(tables["counts"])[None, :]
        diseases = {
            "signs": _log_sum(distinct, related, CHANCE_MATCH),
            "signs of look-alikes": _log_sum(each, look_alikes, 3 * CHANCE_MATCH),
            "exact signs": (each @ tables["inherited"][used]).toarray(),
            "exact signs of the family": (each @ in_families) @ tables["families"].T * 5,
            "frequency of signs": (distinct @ tables["frequencies"][used]).toarray(),
            "absent signs": self._absence(patients),
            "onset": self._onset(patients),
            "X-linked recessive, in a female": np.asarray(
                patients.is_female.T & self._diseases.is_x_recessive, np.float32
            ),
            "breadth": breadth,
            "breadth, by the number of signs": breadth * np.log(counts / USUAL_SIGNS, dtype=np.float32)[:, None],
            **self._of_diseases,
        }
        genes = {
            "signs of the gene and its partners": _log_sum(distinct, tables["partners"] @ pooled, CHANCE_MATCH),
            "evidence as a new gene": discovery[self.genes].T,
            "number of diseases": np.log(np.bincount(self.gene_of_pair), dtype=np.float32)[None, :],
        }
        return Fit(diseases, genes, self._of_pairs)

    def _absence(self, patients: PatientQuery) -> Array:
        """The logarithm of the chance that the disease would not show these signs. It is never above 0."""
        absent = patients.absent.T.tocsr()
        used = np.unique(absent.indices)
        frequencies = self._tables["frequencies"][used]
        weights = compact(scaled(absent[:, used], np.maximum(absent.sum(axis=1), 1) ** -0.5))
        return np.asarray((weights @ with_values(frequencies, np.log1p(-DETECTED * frequencies.data))).toarray())

    def _onset(self, patients: PatientQuery) -> Array:
        """The logarithm of how much likelier the patient's onset is in the disease than in any."""
        stages = (patients.present.T @ self._clinic.onset_of_term).toarray().astype(np.float32)
        stages[~stages.any(axis=1)] = 1
        onsets = self._tables["onsets"]
        return np.asarray(np.log(stages @ onsets.T / (stages @ onsets.mean(axis=0))[:, None]))

    @once
    def _of_diseases(self) -> dict[str, Array]:
        """How often a disease is the answer, whatever the signs. The common ones are old, and have many names."""
        diseases, clinic = self._diseases, self._clinic
        entries = diseases.members @ clinic.is_omim
        values = {
            "in OMIM": (entries > 0) | ~diseases.is_listed,
            "recently described": np.where(diseases.is_listed, ratio(diseases.members @ clinic.recency, entries), 1),
            "synonyms": np.log1p(ratio(diseases.members @ clinic.synonyms, diseases.members.sum(axis=1))),
            "dominant": diseases.modes[:, list(Mode).index(Mode.DOMINANT)],
            "number of genes": np.log(np.maximum(diseases.gene_counts, 1)),
        }
        return {name: np.asarray(one, np.float32)[None, :] for name, one in values.items()}

    @once
    def _of_pairs(self) -> dict[str, Array]:
        """Orphanet lists modifiers beside causes, and HPO's files do not say which is which."""
        diseases, associations = self._diseases, self._diseases.knowledge.associations
        entries, in_omim = (
            diseases.at_pairs(associations),
            diseases.at_pairs(pruned(scaled(associations, columns=self._clinic.is_omim), 1e-9)),
        )
        has_omim_genes = np.bincount(diseases.pair_diseases, in_omim, diseases.size)[diseases.pair_diseases] > 0
        is_extra = has_omim_genes & (in_omim == 0) & (entries > 0)
        extras = np.bincount(diseases.pair_diseases, is_extra, diseases.size)[diseases.pair_diseases]
        values = {
            "not among OMIM's genes": is_extra,
            "number of such genes": is_extra * np.log(np.maximum(extras, 1)),
            "listed twice": entries > 1,
        }
        return {name: np.asarray(one, np.float32)[None, :] for name, one in values.items()}

    @once
    def _tables(self) -> Arrays:
        return self._diseases.remember("diagnosis", self._compute_tables)

    def _compute_tables(self) -> Arrays:
        diseases, clinic = self._diseases, self._clinic
        signs, members, genes = diseases.signs, diseases.members, diseases.links[self.genes]
        counts = signs.sum(axis=1)
        similarity = diseases.knowledge.similarity.matrix
        alike = _strongest(_to_others(members @ with_values(similarity, similarity.data**2) @ members.T), LOOK_ALIKES)
        look_alikes = _or_itself(row_shares(alike))
        wider = row_shares(scaled(binary(_to_others(members @ clinic.wider_forms @ members.T)), columns=counts > 2))
        in_family = binary(sp.csr_array(members @ clinic.families))
        sizes = in_family.sum(axis=0)
        families = row_shares(scaled(in_family, columns=ratio(sizes, sizes + 1)))
        without_family = np.asarray(families.sum(axis=1) == 0, float)
        matrices = {
            "ratios": self._ratios(signs),
            "ratios of genes": self._ratios(sp.csr_array(genes @ signs)),
            "frequencies": diseases.implied_signs.T,
            "annotated": binary(signs).T,
            "inherited": binary(signs).maximum(wider @ binary(signs)).T,
            "look-alikes": look_alikes,
            "relatives": sp.diags_array(0.3 + 0.2 * without_family) + 0.25 * _or_itself(wider),
            "families": 0.2 * families,
            "members": row_shares(sp.csr_array(in_family.T)),
            "partners": self._partners(),
        }
        tables = {name: compact(sp.csr_array(matrix)) for name, matrix in matrices.items()}
        return {**tables, "counts": counts.astype(np.float32), "onsets": self._onsets(look_alikes)}

    def _ratios(self, signs: Sparse) -> Sparse:
        """terms × the rows of `signs`."""
        below, counts = sp.csr_array(signs @ self._annotations.closure), signs.sum(axis=1)
        usual = ratio(below.sum(axis=0), counts.sum()) + 1e-5
        return scaled(sp.csr_array(below.T), 1 / usual, 1 / (counts + UNLISTED_SIGNS))

    def _partners(self) -> Sparse:
        """Each gene with a pair stands half for itself, and half for its strong interactions with others."""
        network = self._diseases.knowledge.network.matrix[self.genes][:, self.genes]
        strong = with_values(network, network.data**3)
        strong = _strongest(scaled(strong, columns=(strong.sum(axis=1) + 1e-3) ** -0.5), LOOK_ALIKES)
        return sp.csr_array((_or_itself(row_shares(strong)) + sp.eye_array(len(self.genes))) / 2)

    def _onsets(self, look_alikes: Sparse) -> Array:
        """d × stages: the probability of each. Few diseases state their onset, so look-alikes lend theirs."""
        stated = self._diseases.members @ self._clinic.onsets
        stated = ratio(stated, stated.sum(axis=1, keepdims=True))
        usual = (stated.sum(axis=0) + 1) / (stated.sum() + stated.shape[1])
        stages = np.arange(len(usual))
        spill = NEXT_STAGE ** np.abs(stages[:, None] - stages)
        onsets = (stated + look_alikes @ stated + 0.1 * usual) @ (spill / spill.sum(axis=1, keepdims=True))
        return np.asarray(onsets / onsets.sum(axis=1, keepdims=True), np.float32)


def _log_sum(weights: Sparse, ratios: Array, floor: float) -> Array:
    """q × rows, for q × k weights and rows × k ratios."""
    return np.asarray(weights @ np.log(ratios.T + np.float32(floor), order="C"))


def _without_redundancy(present: Sparse, vectors: Sparse) -> Sparse:
    """q × k weights, under which signs that are much alike count as one."""
    cells = present.tocoo()
    alike = (present @ vectors)[cells.row].multiply(vectors[cells.col]).sum(axis=1)
    weights = with_values(present, 1 / alike)
    return scaled(weights, ratio(1.0, np.sqrt(weights.sum(axis=1))))


def _to_others(square: Sparse) -> Sparse:
    return sp.csr_array(square - sp.diags_array(square.diagonal()))


def _or_itself(shares: Sparse) -> Sparse:
    return sp.csr_array(shares + sp.diags_array(np.asarray(shares.sum(axis=1) == 0, float)))


def _strongest(matrix: Sparse, count: int) -> Sparse:
    """Only the `count` largest entries of each row."""
    cells = matrix.tocoo()
    order = np.lexsort((-cells.data, cells.row))
    kept = order[np.arange(len(order)) - matrix.indptr[cells.row[order]] < count]
    return sp.csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), shape=matrix.shape)
