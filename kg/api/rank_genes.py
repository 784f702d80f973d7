"""A phenotype, or a patient's symptoms → genes."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from kg.analytics.arrays import Array, scaled
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods import GeneRanker
from kg.analytics.queries import GeneQuery, PatientQuery
from kg.analytics.ranks import best_first
from kg.analytics.terms import Annotations
from kg.api.choices import checked_top, chosen_ranker
from kg.api.operation import File, operation
from kg.api.queries import (
    Genes,
    Terms,
    as_file,
    disease_query,
    find_disease,
    in_network,
    read_sets,
    read_symptoms,
    reading_options,
    term_rows,
    without_contradictions,
)
from kg.assembly.diseases import diseases_of
from kg.assembly.groups import KnownGenes
from kg.assembly.positions import chosen_assembly, gene_places
from kg.assembly.provenance import provenance_of
from kg.assembly.terms import annotations_of
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.loaders.inputs.entries import ReadingOptions
from kg.loaders.inputs.regions import parse_region
from kg.loaders.inputs.typed_terms import Symptoms
from kg.results import Result, report_file
from kg.store.catalog import Networks, Selection
from kg.store.snapshot import Snapshot
from kg.store.store import Store

LISTED_TERMS = 4
LISTED_DISEASES = 2


@operation
def rank_genes(
    store: Store,
    /,
    phenotype: str | int | None = None,
    *,
    terms: Terms = None,
    excluded: Terms = None,
    phenopacket: File | None = None,
    candidates: File | Genes = None,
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
    """The genes that may cause a disease, or a patient's HPO `terms`, best first.

    `candidates` (a file or a list) and `region` narrow the genes ranked, and `new` leaves out those known for the
    disease, a subtype or a sibling. For symptoms, `known` marks a gene that is
    known for a matching disease, which `disease` names along with the `terms` that match.
    """
    page = report_file(report)
    snapshot, feedback = store.snapshot(), Feedback()
    selection = snapshot.catalog.select(network, similarity, release, all_kinds)
    ranker = chosen_ranker(snapshot, selection, method, parameters, feedback, of_patient=phenotype is None)
    knowledge, symptoms = ranker.knowledge, read_symptoms(snapshot, terms, excluded, phenopacket)
    query, subject = gene_query(snapshot, selection, ranker, phenotype, symptoms, feedback)
    options = replace(reading_options((), cutoff, gene_column=gene_column, p_column=p_column), uses_weights=False)
    is_wanted = _candidates(snapshot, knowledge, candidates, options, feedback)
    is_wanted &= _in_region(snapshot, knowledge, region, assembly, feedback)
    if new and isinstance(query, PatientQuery):
        raise KgError("--new bears on a disease. For a patient whose known genes are ruled out, use --prior 0.")
    if new:
        is_wanted &= ~_is_known(snapshot, selection, knowledge, subject)
    if not len(pool := np.flatnonzero(is_wanted)):
        raise KgError("No gene is left to rank: widen --candidates or --region, or leave out --new.")
    scores = scored(ranker, query, subject)
    genes = pool[best_first(scores[pool], checked_top(top))]
    positions = [snapshot.genes.position[knowledge.genes[gene]] for gene in genes]
    columns: dict[str, Any] = {
        "rank": np.arange(1, len(genes) + 1),
        "id": [knowledge.genes[gene] for gene in genes],
        "name": [snapshot.genes.label(position) for position in positions],
        "score": scores[genes],
    }
    if isinstance(query, PatientQuery):
        columns |= _matches(snapshot, annotations_of(snapshot, selection, knowledge), ranker, query, genes)
        columns |= ranker.describe(query, genes)
        question, loads = "Which genes may cause these symptoms?", ["annotations"]
    else:
        columns |= _known_for(snapshot, selection, subject, np.array(positions, int), ranker.describe(query, genes))
        question, loads = f"Which genes may cause {diseases_of(snapshot).name_of(subject)} ({subject})?", []
    loads += ["positions"] if region else []
    result = Result(question, pd.DataFrame(columns), feedback, provenance_of(snapshot, selection, ranker, loads))
    result.write_report(page)
    return result.to_frame(query=subject)


def gene_query(
    snapshot: Snapshot,
    selection: Selection,
    ranker: GeneRanker,
    phenotype: str | int | None,
    symptoms: Symptoms,
    feedback: Feedback,
) -> tuple[GeneQuery, str]:
    """The query, and what to call it."""
    if phenotype is None and symptoms.excluded and not symptoms.present:
        raise KgError("All these terms are absent ones, and a ranking needs one that is present.")
    if (phenotype is None) == (not symptoms.present) or (phenotype is not None and symptoms.excluded):
        raise KgError("Give either a phenotype, or a patient's symptoms (--terms or --phenopacket).")
    if phenotype is not None:
        found = find_disease(snapshot, phenotype, feedback)
        return disease_query(snapshot, ranker, found), found
    annotations = annotations_of(snapshot, selection, ranker.knowledge)
    symptoms = without_contradictions(snapshot, symptoms, annotations.closure, feedback)
    feedback.tell(symptoms.present + symptoms.excluded)
    rows = term_rows(snapshot, [symptoms.present, symptoms.excluded])
    if not rows[[0]].nnz:
        raise KgError(f"None of the terms can be used ({'; '.join(map(str, symptoms.present[:3]))}).")
    if symptoms.excluded and not ranker.counts_absent_terms:
        feedback.note("Excluded terms count only against a diagnosis by the method learned, so here they are left out.")
    return annotations.patients(rows[[0]], rows[[1]]), "these terms"


def scored(ranker: GeneRanker, query: GeneQuery, subject: str) -> Array:
    """Every gene's score for one query. It is an error if there is no evidence."""
    scores = ranker.score_genes(query)[:, 0]
    if np.isnan(scores[0]):
        raise NoEvidenceError(
            f"There is no evidence for {subject}, so no ranking: no similar phenotype has a known gene."
        )
    return scores


def _candidates(
    snapshot: Snapshot, knowledge: Knowledge, candidates: Any, options: ReadingOptions, feedback: Feedback
) -> Array:
    """For each gene, whether it is among the user's."""
    if candidates is None:
        options.refuse_others("a ranking without --candidates")
        return np.ones(len(knowledge.genes), bool)
    file = as_file(candidates)
    sets = in_network(
        read_sets(snapshot, feedback, candidates if file is None else None, file, options), knowledge, feedback
    )
    return np.isin(
        np.arange(len(knowledge.genes)), [knowledge.gene_position[gene] for one in sets for gene in one.weights]
    )


def _in_region(
    snapshot: Snapshot, knowledge: Knowledge, region: str | None, assembly: str | None, feedback: Feedback
) -> Array:
    if region is None:
        if assembly is not None:
            raise KgError("--assembly bears on a region: add --region.")
        return np.ones(len(knowledge.genes), bool)
    chromosome, start, end = stretch = parse_region(region)
    places, named = gene_places(snapshot, assembly), chosen_assembly(snapshot, assembly)
    if not places:
        on_assembly = f" on {named}" if assembly else ""
        raise KgError(f"A region needs the genes' positions{on_assembly}: load them with `kg load positions`.")
    feedback.say_how_read(f"The region is {stretch}, on {named}.")
    inside = {
        gene for gene, place in places.items() if place[0] == chromosome and place[1] <= end and place[2] >= start
    }
    if inside.isdisjoint(knowledge.genes):
        raise KgError(f"None of the genes that can be ranked lies in {stretch}.")
    return np.array([gene in inside for gene in knowledge.genes])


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


def _matches(
    snapshot: Snapshot, annotations: Annotations, ranker: GeneRanker, query: PatientQuery, genes: Array
) -> dict[str, Any]:
    """Each gene's best matching disease, and the most telling of the patient's terms that the disease shares."""
    knowledge, given = ranker.knowledge, query.present.T.tocsr().indices
    matches = scaled(sp.csr_array(knowledge.associations[genes] @ knowledge.twins), columns=ranker.matches(query))
    known, best = matches.max(axis=1).toarray() > 0, matches.argmax(axis=1)
    described = iter(annotations.shared(given, best[known]))
    ids = [knowledge.phenotypes[at] if has_match else "" for at, has_match in zip(best, known, strict=True)]
    return {
        "known": known,
        "disease_id": ids,
        "disease": [
            phenotype and snapshot.phenotypes.label(snapshot.phenotypes.position[phenotype]) for phenotype in ids
        ],
        "terms": [
            "; ".join(map(snapshot.terms.label, next(described)[:LISTED_TERMS])) if has_match else ""
            for has_match in known
        ],
    }
