"""Solved cases: patients with their causal gene, their diagnosis, or both."""

from collections.abc import Callable

import pandas as pd

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.cohorts import read_cohort
from kg.loaders.reading.report import Parsed, Report
from kg.loaders.reading.source import Source

COLUMNS = ["id", "paper", "sex", "gene", "diagnosis", "diagnosis_name", "present", "absent"]


def read_solved_cases(
    source: Source, genes: GeneIndex, phenotype_id: Callable[[str], str | None], terms: TermIndex
) -> Parsed:
    """A row for each case, with the ids of its `present` and `absent` terms."""
    cohort = read_cohort([source], terms)
    report, rows = Report(source.name, "solved cases", cohort.size, notes=cohort.notes), []
    unknown_terms: list[str] = []

    def lose(reason: str, example: str) -> None:
        report.lost[reason] += 1
        report.examples.setdefault(reason, example)

    for failure in cohort.failures:
        lose("it cannot be read", failure)
    for patient in cohort.patients:
        gene = genes.resolve(patient.gene).id if patient.gene else None
        diagnosis = phenotype_id(patient.diagnosis) if patient.diagnosis else None
        listed = patient.symptoms.present, patient.symptoms.excluded
        present, absent = (sorted({term.id for term in side if term.id}) for side in listed)
        unknown_terms += [term.given for side in listed for term in side if not term.id]
        if not patient.gene and not patient.diagnosis:
            report.skipped["it is not solved, by one gene or one disease"] += 1
        elif patient.gene and not gene:
            lose("unknown gene", f"{patient.name}: {patient.gene!r}")
        elif not gene and not diagnosis:
            lose("unknown phenotype", f"{patient.name}: {patient.diagnosis!r}")
        elif not present:
            lose("unknown terms", f"{patient.name}: {patient.symptoms.present[0].given!r}")
        else:
            if patient.diagnosis and not diagnosis:
                report.note("cases whose diagnosis is no one entry of OMIM or Orphanet count for their gene alone")
            rows.append(
                (patient.name, patient.paper, patient.sex, gene, diagnosis, patient.diagnosis_name, present, absent)
            )
    if unknown_terms:
        report.note(
            f"{len(set(unknown_terms)):,} terms that the graph's HPO lacks are left out, such as {unknown_terms[0]!r}"
        )
    return Parsed(pd.DataFrame(rows, columns=COLUMNS, dtype=object), report)
