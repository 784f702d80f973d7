"""Fit the diagnosis to solved patients."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kg.analytics.arrays import Array, in_blocks
from kg.analytics.methods.learned import Learned
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.models.weights import DiagnosisWeights
from kg.analytics.patients.diagnosis import SolvedCase, fit_diagnosis
from kg.api.patients.answers import answers_of
from kg.api.patients.reading import patient_query
from kg.assembly.knowledge import assembled
from kg.assembly.terms import annotations_of
from kg.assembly.weights import fair_weights
from kg.errors import KgError
from kg.loaders.inputs.patients import Patient
from kg.loaders.inputs.typed_terms import Symptoms
from kg.progress import log, step
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

FEWEST_PATIENTS = 30
MOST_OF_A_PAPER = 4  # for one gene; more of them teach little
DISCOUNT = 0.75  # a gene's n patients weigh n^-DISCOUNT each, so that no gene decides the weights


def stored_patients(snapshot: Snapshot) -> list[Patient]:
    """The graph's solved cases."""
    return [
        Patient(
            row["id"],
            Symptoms(*([snapshot.terms.resolve(term) for term in row[side]] for side in ("present", "absent"))),
            row["sex"],
            gene=next(iter(row["genes"]), None),
            diagnosis=next(iter(row["diagnoses"]), None),
            paper=row["paper"],
        )
        for row in snapshot.read("cases.export_whole")
    ]


def fitted_diagnosis(snapshot: Snapshot, patients: Sequence[Patient], through: str | None) -> DiagnosisWeights:
    """Each patient is diagnosed with the newest release that does not cite their paper, and with no solved cases.

    Collections gather their papers gene by gene, so a fit that saw them would favour any gene that has cases.
    """
    catalog, seen, remaining = snapshot.catalog, Counter[tuple[str | None, str | None]](), []
    for patient in patients:
        seen[patient.paper, patient.gene] += 1
        if patient.gene and (not patient.paper or seen[patient.paper, patient.gene] <= MOST_OF_A_PAPER):
            remaining.append(patient)
    releases = [one for one in catalog.up_to(through) if one.annotations and fair_weights(catalog, one.name)]
    cases: list[SolvedCase] = []
    for release in reversed(releases):
        cited = catalog.cited_papers(release.name)
        if unseen := [patient for patient in remaining if patient.paper not in cited]:
            with step(f"Diagnosing {len(unseen):,} patients as of {release.name}"):
                last = through if release is releases[-1] else release.name
                cases += _cases(snapshot, catalog.select(release=last), unseen)
        remaining = [patient for patient in remaining if patient.paper in cited]
    if remaining:
        log.info("%s patients are left out, as every loaded release cites their paper.", f"{len(remaining):,}")
    if (usable := sum(bool(case.pairs.found) for case in cases)) < FEWEST_PATIENTS:
        raise KgError(
            f"Training needs {FEWEST_PATIENTS} solved patients of known genes, from papers that HPO does not cite, "
            f"and there are {usable}: add some with `kg load cases` or --cases."
        )
    with step("Fitting the weights"):
        return fit_diagnosis(cases, releases[-1].date)


def _cases(snapshot: Snapshot, selection: Selection, patients: list[Patient]) -> list[SolvedCase]:
    knowledge = assembled(snapshot, selection, FullKnowledge)
    clinic = knowledge.clinic().without_cases()
    method = Learned(replace(knowledge, clinic=lambda: clinic))
    genes, diseases = answers_of(snapshot, method.diagnosis.diseases, patients)
    keys = [patient.gene if gene < 0 else gene for patient, gene in zip(patients, genes.tolist(), strict=True)]
    counts = Counter(keys)
    weights = np.array([counts[key] for key in keys]) ** -DISCOUNT
    queries = patient_query(snapshot, annotations_of(snapshot, selection, knowledge), patients)

    def of_block(block: Array) -> list[SolvedCase]:
        as_new_genes = method.as_new_genes(queries[block])
        return method.diagnosis.cases(queries[block], as_new_genes, genes[block], diseases[block], weights[block])

    return [case for cases in in_blocks(of_block, len(patients)) for case in cases]
