"""Measure the methods on solved patients, none of whom may be found through their own paper."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, in_blocks
from kg.analytics.evaluation.genes import rank_hidden_genes
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods import GeneRanker
from kg.analytics.methods.learned import Learned
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.queries import PatientQuery
from kg.analytics.ranks import mean_rank
from kg.api.evaluate import TO_GENES, TO_PHENOTYPES
from kg.api.evaluation import Evaluation
from kg.api.operation import operation
from kg.api.patients.answers import answers_of
from kg.api.patients.reading import PatientFiles, patient_query, report_on, sources_of
from kg.assembly.terms import annotations_of
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.inputs.cohorts import read_cohort
from kg.loaders.inputs.patients import Patient
from kg.store.store import Store

MOST_FOLDS = 20


@operation
def evaluate_cases(
    store: Store, /, file: PatientFiles, *, release: str | None = None, cited: bool = False, **options: Any
) -> pd.DataFrame:
    """Rank each patient's causal gene, among their decoys or else in the whole genome; and their disease, if stated.

    Patients from papers that HPO's annotations cite are left out, unless `cited` is set.
    """
    evaluation, feedback = Evaluation.of(store, options), Feedback()
    snapshot, selection, sources = evaluation.snapshot, evaluation.select(release), sources_of(file)
    cohort = read_cohort(sources, snapshot.terms)
    for patient in cohort.patients:
        if not patient.gene:
            cohort.fail(patient, "no causal gene is named.")
    cohort.patients = [patient for patient in cohort.patients if patient.gene]
    report_on(cohort, feedback)
    papers = set() if cited else snapshot.catalog.cited_papers(selection.release)
    patients = [patient for patient in cohort.patients if patient.paper not in papers]
    if not patients:
        raise KgError(
            "HPO's annotations cite all these patients' papers, so they are no test: --cited ranks them all the same."
        )
    if left_out := len(cohort.patients) - len(patients):
        feedback.note(f"{left_out:,} patients are left out, as HPO's annotations cite their papers: --cited keeps them")
    feedback.tell(term for patient in patients for term in patient.symptoms.present)
    find = cache(lambda text: snapshot.genes.resolve(text).id)
    cases = pd.DataFrame({"case": [one.name for one in patients], "gene": [find(one.gene) for one in patients]})
    if unknown := cases["gene"].isna().sum():
        feedback.note(f"{unknown:,} cases have an unknown gene, and count as misses")

    def to_genes(knowledge: Knowledge, build: Callable[[Knowledge], GeneRanker]) -> pd.DataFrame:
        position, everyone = knowledge.gene_position, np.arange(len(knowledge.genes))
        queries = patient_query(snapshot, annotations_of(snapshot, selection, knowledge), patients)
        decoys = [
            np.array([position[gene] for gene in map(find, one.decoys) if gene in position], int)
            if one.decoys
            else everyone
            for one in patients
        ]
        causal = np.array([position.get(gene, -1) for gene in cases["gene"]])
        ranks = [
            rank_hidden_genes(build(fair), queries[fold], causal[fold], lambda case, gene: decoys[case], None, fold)
            for fair, fold in folds(knowledge, patients)
        ]
        return cases.join(pd.concat(ranks))

    def to_diseases(knowledge: Knowledge, build: Callable[[Knowledge], Learned]) -> pd.DataFrame:
        stated = [patient for patient in patients if patient.diagnosis]
        queries, ranks = patient_query(snapshot, annotations_of(snapshot, selection, knowledge), stated), []
        for fair, fold in folds(knowledge, stated):
            method = build(fair)
            _, diseases = answers_of(snapshot, method.diagnosis.diseases, [stated[at] for at in fold])
            ranks.append(_rank_diseases(method, queries[fold], diseases).set_axis(fold))
        return cases[[bool(one.diagnosis) for one in patients]].reset_index(drop=True).join(pd.concat(ranks))

    for method in evaluation.methods(GeneRanker, selection):
        evaluation.measure(method, selection, {"direction": TO_GENES}, to_genes)
        if method is Learned and any(patient.diagnosis for patient in patients):
            evaluation.measure(Learned, selection, {"direction": TO_PHENOTYPES}, to_diseases)
    return evaluation.finish(f"Patients of {sources[0].name}", selection)


def folds(knowledge: Knowledge, patients: list[Patient]) -> Iterator[tuple[Knowledge, Array]]:
    """Groups of patients, with knowledge that lacks them and their papers. A gene's papers go to different ones."""
    if not isinstance(knowledge, FullKnowledge) or knowledge.terms is None:
        yield knowledge, np.arange(len(patients))
        return
    clinic, papers_of, fold_of = knowledge.clinic(), Counter[str | None](), {}
    names, papers = set(clinic.cases.names.tolist()), set(clinic.cases.papers.tolist())
    for patient in patients:
        if (key := patient.paper or patient.name) not in fold_of:
            is_stored = patient.name in names or patient.paper in papers
            fold_of[key] = papers_of[patient.gene] % MOST_FOLDS if is_stored else 0
            papers_of[patient.gene] += is_stored
    numbers = np.array([fold_of[patient.paper or patient.name] for patient in patients])
    for number in np.unique(numbers):
        fold = np.flatnonzero(numbers == number)
        is_own = np.isin(clinic.cases.papers, [patients[at].paper or "-" for at in fold])
        is_own |= np.isin(clinic.cases.names, [str(patients[at].name) for at in fold])
        yield (
            (replace(knowledge, clinic=cache(partial(clinic.without_cases, is_own))) if is_own.any() else knowledge),
            fold,
        )


def _rank_diseases(method: Learned, queries: PatientQuery, diseases: Array) -> pd.DataFrame:
    def of_block(block: Array) -> list[tuple[float, int]]:
        differential = method.findings(queries[block]).differential
        assert differential
        return [
            (mean_rank(row[disease], np.delete(row, disease)) if disease >= 0 and row.any() else np.inf, len(row))
            for row, disease in zip(differential.diseases, diseases[block], strict=True)
        ]

    return pd.DataFrame(
        [one for block in in_blocks(of_block, len(queries)) for one in block], columns=["rank", "candidates"]
    )
