"""A phenotype, or a patient's symptoms → genes."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array
from kg.analytics.knowledge import Knowledge
from kg.analytics.ranks import best_first
from kg.api.candidates import CandidateOptions
from kg.api.choices import checked_top, chosen_ranker
from kg.api.operation import File, operation
from kg.api.patients.rankings import PatientRankings
from kg.api.patients.reading import PatientFiles, PatientOptions, Terms
from kg.api.queries import (
    Genes,
    disease_query,
    find_disease,
    scored,
)
from kg.assembly.diseases import diseases_of
from kg.assembly.groups import KnownGenes
from kg.assembly.provenance import provenance_of
from kg.errors import KgError
from kg.feedback import Feedback
from kg.results import Result, report_file
from kg.store.catalog import Networks, Selection
from kg.store.snapshot import Snapshot
from kg.store.store import Store

LISTED_DISEASES = 2


@operation
def rank_genes(
    store: Store,
    /,
    phenotype: str | int | None = None,
    *,
    terms: Terms = None,
    excluded: Terms = None,
    phenopacket: PatientFiles = None,
    patients: PatientFiles = None,
    sex: str | None = None,
    onset: str | None = None,
    inheritance: str | None = None,
    candidates: File | Genes = None,
    sample: str | None = None,
    max_af: float | None = None,
    consequence: str | Iterable[str] = (),
    any_filter: bool = False,
    cutoff: float | None = None,
    gene_column: str | int | None = None,
    p_column: str | int | None = None,
    region: str | None = None,
    assembly: str | None = None,
    new: bool = False,
    method: str | None = None,
    network: Networks = None,
    similarity: str | None = None,
    release: str | None = None,
    all_kinds: bool = False,
    top: int | None = None,
    report: str | os.PathLike[str] | None = None,
    **parameters: float | None,
) -> pd.DataFrame:
    """The genes that may cause a disease, or the symptoms of one patient or many, best first.

    `candidates` (a list, a table of variants or an annotated VCF) and `region` narrow the genes ranked, and `new`
    leaves out those known for the disease, a subtype or a sibling. For a patient, `known` marks a gene that has any
    disease, and `disease` is the one that fits best.
    """
    page = report_file(report)
    snapshot, feedback = store.snapshot(), Feedback()
    selection = snapshot.catalog.select(network, similarity, release, all_kinds)
    given = PatientOptions(terms, excluded, phenopacket, patients, sex, onset, inheritance)
    narrowed = CandidateOptions(
        candidates, cutoff, gene_column, p_column, sample, max_af, consequence, any_filter, region, assembly
    )
    if (phenotype is None) != bool(given):
        raise KgError("Give either a phenotype, or a patient's symptoms (--terms or --phenopacket).")
    if phenotype is None:
        if new:
            raise KgError("--new bears on a disease. For a patient whose known genes are ruled out, use --prior 0.")
        return PatientRankings(snapshot, selection, given, narrowed, method, parameters).genes(top, page)
    ranker = chosen_ranker(snapshot, selection, method, parameters, feedback)
    knowledge, subject = ranker.knowledge, find_disease(snapshot, phenotype, feedback)
    query, wanted = disease_query(snapshot, ranker, subject), narrowed.pool(snapshot, knowledge, feedback)
    pool = np.arange(len(knowledge.genes)) if wanted.genes is None else wanted.genes
    if new and not len(pool := pool[~_is_known(snapshot, selection, knowledge, subject)[pool]]):
        raise KgError("No gene is left to rank: widen --candidates or --region, or leave out --new.")
    scores = scored(ranker, query, subject)
    genes = pool[best_first(scores[pool], checked_top(top))]
    ids = [knowledge.genes[gene] for gene in genes]
    positions = np.array([snapshot.genes.position[gene] for gene in ids], int)
    columns: dict[str, Any] = {
        "rank": np.arange(1, len(genes) + 1),
        "id": ids,
        "name": [snapshot.genes.label(position) for position in positions],
        "score": scores[genes],
        **_known_for(snapshot, selection, subject, positions, ranker.describe(query, genes)),
    }
    if any(variants := [wanted.variants([gene]) for gene in ids]):
        columns["variants"] = variants
    question = f"Which genes may cause {diseases_of(snapshot).name_of(subject)} ({subject})?"
    provenance = provenance_of(snapshot, selection, ranker, ["positions"] if region else [])
    result = Result(question, pd.DataFrame(columns), feedback, provenance)
    result.write_report(page)
    return result.to_frame(query=subject)


def _is_known(snapshot: Snapshot, selection: Selection, knowledge: Knowledge, disease: str) -> Array:
    """For each gene, whether it is known for the disease, a subtype or a sibling."""
    known, number = KnownGenes(snapshot, selection), np.array([diseases_of(snapshot).number(disease)])
    positions = [snapshot.genes.position[gene] for gene in knowledge.genes]
    return np.isin(positions, (known.of(number) + known.of_siblings(number)).indices)


def _known_for(
    snapshot: Snapshot, selection: Selection, disease: str, genes: Array, described: dict[str, Array]
) -> dict[str, Any]:
    """Whether each gene is `known`, and the subtypes or siblings that it is `known_for`."""
    diseases, known = diseases_of(snapshot), KnownGenes(snapshot, selection)
    number = diseases.number(disease)
    assert number is not None
    own, of_family = known.phenotypes(number, genes), known.phenotypes(number, genes, of_siblings=True)
    is_known = np.array([len(phenotypes) > 0 for phenotypes in own], bool)
    is_of_sibling = ~is_known & np.array([len(phenotypes) > 0 for phenotypes in of_family], bool)
    names = []
    for phenotypes, of_relatives in zip(own, of_family, strict=True):
        others = dict.fromkeys(diseases.of_phenotype[phenotypes if len(phenotypes) else of_relatives].tolist())
        listed = [diseases.label(other) for other in sorted(others, key=lambda other: other != number)]
        listed = [] if list(others) == [number] else listed
        more = [f"+{len(listed) - LISTED_DISEASES}"] if len(listed) > LISTED_DISEASES else []
        names.append("; ".join(listed[:LISTED_DISEASES] + more))
    if "finding" in described:
        described = {**described, "finding": np.where(is_of_sibling, "sibling", described["finding"])}
    return {"known": is_known, **described, "known_for": names}
