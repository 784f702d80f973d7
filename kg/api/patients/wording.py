"""The rows of patients' rankings, in a clinician's words."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from typing import Any

import numpy as np

from kg.analytics.arrays import Array, row_indices
from kg.analytics.evidence.features import Mode
from kg.analytics.patients.diagnosis import Diagnosis, Differential
from kg.analytics.patients.signs import Comparison
from kg.analytics.queries import PatientQuery
from kg.analytics.ranks import best_first
from kg.api.candidates import Pool
from kg.api.patients.answers import numbers_of
from kg.assembly.diseases import diseases_of
from kg.assembly.gene_diseases import Standing, gene_diseases
from kg.loaders.association_kinds import CONTRIBUTING_KINDS, UNSCORED_KINDS
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

Row = dict[str, Any]
CASES_IN_A_ROW = 2
SOLVED_CASES = "solved cases"
MODE_NAMES = {Mode.DOMINANT: "dominant", Mode.RECESSIVE: "recessive", Mode.X_LINKED: "X-linked"}


@dataclass(frozen=True)
class Assessment:
    """What the diagnosis found for one patient."""

    present: Array
    absent: Array
    is_female: bool
    known: float
    diseases: Array  # d probabilities
    fit: Array  # d logits
    pairs: Array
    pair_fit: Array
    has_other_inheritance: Array  # d
    case_cosines: Array


def assessments(diagnosis: Diagnosis, patients: PatientQuery, differential: Differential) -> list[Assessment]:
    """One for each patient of the query."""
    present, absent = patients.present.T.tocsr(), patients.absent.T.tocsr()
    other_inheritance, cosines = diagnosis.have_other_inheritance(patients), diagnosis.similar_cases.cosines(patients)
    return [
        Assessment(
            row_indices(present, at),
            row_indices(absent, at),
            bool(patients.is_female[0, at]),
            float(differential.known[at]),
            differential.diseases[at],
            differential.fit[at],
            differential.pairs[at],
            differential.pair_fit[at],
            other_inheritance[at],
            cosines[at],
        )
        for at in range(len(patients))
    ]


class Wording:
    """Lives for one call, so what it remembers of its patients' genes goes with it."""

    def __init__(self, snapshot: Snapshot, selection: Selection, diagnosis: Diagnosis) -> None:
        self._snapshot, self.diagnosis, self.table = snapshot, diagnosis, diagnosis.diseases
        self._knowledge, self._diseases = self.table.knowledge, diseases_of(snapshot)
        self._gene_diseases = gene_diseases(snapshot, selection)
        self._numbers: Array = snapshot.keep(
            ("numbers of diseases", selection), lambda: numbers_of(snapshot, self.table)
        )
        self.name_of, self.standings, self.term = (
            cache(self._name_of),
            cache(self._standings),
            cache(snapshot.terms.label),
        )
        self.symbol = cache(self._knowledge.symbol)

    def gene_rows(self, patient: Assessment, genes: Array) -> list[Row]:
        """The labels of these genes: the disease of each that fits best, and how it fits."""
        best = [self.best_disease(patient, gene) for gene in genes.tolist()]
        rows = np.array([max(row, 0) for row, _, _ in best], int)
        labels = []
        for gene, (row, named, standing), signs in zip(genes.tolist(), best, self.signs(patient, rows), strict=True):
            signs = signs if row >= 0 else dict.fromkeys(signs, "")
            labels.append(
                {
                    "known": standing is not None,
                    "finding": _finding(standing, bool(signs["matches"])),
                    "disease_id": named[0],
                    "disease": named[1],
                    **vars(standing or Standing("", "", "")),
                    "terms": signs["matches"],
                    "conflicts": signs["conflicts"],
                    "cases": self.cases(patient, self.diagnosis.similar_cases.by_gene.get(gene)),
                }
            )
        return labels

    def best_disease(self, patient: Assessment, gene: int) -> tuple[int, tuple[str, str], Standing | None]:
        """Its row in the table or -1, its id and name, and the gene's standing in it, if the gene has any disease."""
        pairs, standings = self.table.pairs_of(gene), self.standings(gene)
        if self.has_pairs(gene):
            row = int(self.table.pair_diseases[pairs.start + patient.pair_fit[pairs].argmax()])
            return row, self.name_of(row), self.standing(gene, row)
        if not standings:
            return -1, ("", ""), None
        # Its associations are all of kinds that are not scored.
        rows = {number: self._row_of.get(number, -1) for number in standings}
        number = max(rows, key=lambda number: patient.fit[rows[number]] if rows[number] >= 0 else -np.inf)
        return rows[number], (self._diseases.ids[number], self._diseases.label(number)), standings[number]

    def has_pairs(self, gene: int) -> bool:
        """Whether any disease of the differential has this gene."""
        pairs = self.table.pairs_of(gene)
        return bool(pairs.start < pairs.stop)

    def standing(self, gene: int, row: int) -> Standing:
        """That of a pair of the table."""
        return self.standings(gene).get(int(self._numbers[row])) or Standing("", SOLVED_CASES, "")

    def disease_rows(self, patient: Assessment, rows: Array, pool: Pool) -> list[Row]:
        """The labels of these diseases of the table."""
        labels = []
        for row, signs in zip(rows.tolist(), self.signs(patient, rows), strict=True):
            genes = self.genes_of(patient, row, pool)
            marks = (self.standing(gene, row).kind for gene in genes)
            symbols = [
                self.symbol(gene) + f" ({kind})" * (kind not in ("", "established"))
                for gene, kind in zip(genes, marks, strict=True)
            ]
            number = int(self._numbers[row])
            labels.append(
                {
                    "known": bool(genes),
                    "genes": ",".join(symbols),
                    "inheritance": self.inheritance(row),
                    **signs,
                    "twins": ",".join(self._diseases.all_ids(number)[1:]) if number >= 0 else "",
                    "cases": self.cases(patient, self.diagnosis.similar_cases.by_disease.get(row)),
                }
            )
        return labels

    def genes_of(self, patient: Assessment, row: int, pool: Pool) -> list[int]:
        """Those of a disease that are in the pool, the likeliest first."""
        pairs = row_indices(self.table.pairs_by_disease, row)
        genes = self.table.pair_genes[pairs[np.argsort(-patient.pair_fit[pairs], kind="stable")]]
        return list((genes if pool.genes is None else genes[np.isin(genes, pool.genes)]).tolist())

    def inheritance(self, row: int) -> str:
        """The modes that a disease is annotated with."""
        return ", ".join(
            MODE_NAMES[mode] for mode, has in zip(Mode, self.table.modes[row].tolist(), strict=True) if has
        )

    def compare(self, patient: Assessment, rows: Array) -> Comparison:
        """The patient's signs against these diseases."""
        return self.diagnosis.signs.compare(patient.present, patient.absent, rows)

    def signs(self, patient: Assessment, rows: Array) -> list[dict[str, str]]:
        """For each disease, the patient's signs that match, conflict, or are unexplained. `≈` marks a related one."""
        found = self.compare(patient, rows)
        present, absent = (list(map(self.term, terms.tolist())) for terms in (found.present, found.absent))
        related, denied = [f"≈ {name}" for name in present], [f"no {name}" for name in absent]
        masks = (found.frequencies > 0, found.related_through >= 0, found.absent_frequencies > 0, found.is_unexplained)
        return [
            {
                "matches": "; ".join([*compress(present, matches), *compress(related, is_related)]),
                "conflicts": "; ".join([*self.other_conflicts(patient, row), *compress(denied, conflicts)]),
                "unexplained": "; ".join(compress(present, unexplained)),
            }
            for row, matches, is_related, conflicts, unexplained in zip(
                rows.tolist(), *(mask.tolist() for mask in masks), strict=True
            )
        ]

    def other_conflicts(self, patient: Assessment, row: int) -> list[str]:
        """Those of the patient's sex and inheritance with a disease."""
        conflicts = [f"the disease is {self.inheritance(row)}"] if patient.has_other_inheritance[row] else []
        return conflicts + ["female, and the disease is X-linked recessive"] * bool(
            patient.is_female and self.table.is_x_recessive[row]
        )

    def cases(self, patient: Assessment, among: Array | None) -> str:
        """The most similar of these solved cases, each with its cosine."""
        if among is None:
            return ""
        cosines, names = patient.case_cosines[among], self.table.clinic.cases.names
        nearest = np.argsort(-cosines, kind="stable")[:CASES_IN_A_ROW]
        return "; ".join(f"{names[among[at]]} ({cosines[at]:.2f})" for at in nearest.tolist() if cosines[at] > 0)

    def similar_cases(self, patient: Assessment, count: int) -> list[Row]:
        """The most similar of all solved cases."""
        cases = self.table.clinic.cases
        return [
            {
                "case": str(cases.names[at]),
                "similarity": round(float(patient.case_cosines[at]), 3),
                "gene": self._snapshot.symbol(gene)
                if (gene := str(cases.gene_ids[at])) in self._snapshot.genes.position
                else "",
                "disease": self.name_of(int(self.table.of_case[at]))[1] if cases.diagnoses[at] else "",
            }
            for at in best_first(patient.case_cosines, count).tolist()
            if patient.case_cosines[at] > 0
        ]

    def row_of(self, identifier: str) -> int | None:
        """The table's row for the disease with this id."""
        number = self._diseases.number(identifier)
        return None if number is None else self._row_of.get(number)

    def _name_of(self, row: int) -> tuple[str, str]:
        if (number := int(self._numbers[row])) >= 0:
            return self._diseases.ids[number], self._diseases.label(number)
        gene = str(self.table.unlisted_ids[row - len(self.table.first_phenotypes)])
        return gene, f"the disease of the solved cases of {self._snapshot.symbol(gene)}"

    def _standings(self, gene: int) -> dict[int, Standing]:
        return self._gene_diseases.of(self._snapshot.genes.position[self._knowledge.genes[gene]])

    @cached_property
    def _row_of(self) -> dict[int, int]:
        return {number: row for row, number in enumerate(self._numbers.tolist())}


def _finding(standing: Standing | None, shares_a_sign: bool) -> str:
    if standing is None:
        return "discovery"
    if not shares_a_sign:
        return "other disease"
    if standing.kind in (*CONTRIBUTING_KINDS, *UNSCORED_KINDS):
        return standing.kind
    return SOLVED_CASES if standing.source == SOLVED_CASES else "diagnosis"
