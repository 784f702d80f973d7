"""A phenotype, or a patient's symptoms → genes."""

import os
from dataclasses import replace
from pathlib import Path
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
    find_phenotype,
    in_network,
    phenotype_position,
    read_sets,
    read_symptoms,
    reading_options,
    term_rows,
    without_contradictions,
)
from kg.assembly.associations import known_pairs
from kg.assembly.positions import gene_places
from kg.assembly.provenance import provenance_of
from kg.assembly.terms import annotations_of
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.loaders.inputs.entries import ReadingOptions
from kg.loaders.inputs.regions import parse_region
from kg.loaders.inputs.typed_terms import Symptoms
from kg.loaders.reading.source import Source
from kg.results import Result, report_file
from kg.store.catalog import Networks, Selection
from kg.store.snapshot import Snapshot
from kg.store.store import Store

LISTED_TERMS = 4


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

    `candidates` (a file or a list) and `region` narrow the genes ranked. For symptoms, `known` marks a gene that is
    known for a matching disease, which `disease` names along with the `terms` that match.
    """
    page = report_file(report)
    snapshot, feedback = store.snapshot(), Feedback()
    selection = snapshot.catalog.select(network, similarity, release, all_kinds)
    ranker = chosen_ranker(snapshot, selection, method, parameters, feedback, of_patient=phenotype is None)
    knowledge, symptoms = ranker.knowledge, read_symptoms(snapshot, terms, excluded, phenopacket)
    query, subject = gene_query(snapshot, selection, ranker, phenotype, symptoms, feedback)
    options = replace(reading_options((), cutoff, gene_column=gene_column, p_column=p_column), uses_weights=False)
    pool = _pool(snapshot, knowledge, candidates, options, region, feedback)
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
        question, loads = "Which genes may cause these symptoms?", ["annotations"]
    else:
        position = snapshot.phenotypes.position[subject]
        columns["known"] = np.isin(positions, known_pairs(snapshot, selection)[[position]].indices)
        question, loads = f"Which genes may cause {snapshot.phenotypes.label(position)} ({subject})?", []
    columns |= ranker.describe(query, genes)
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
        found = find_phenotype(snapshot, phenotype, feedback)
        return ranker.knowledge.queries(np.array([phenotype_position(ranker.knowledge, found)])), found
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


def _pool(
    snapshot: Snapshot,
    knowledge: Knowledge,
    candidates: Any,
    options: ReadingOptions,
    region: str | None,
    feedback: Feedback,
) -> Array:
    """The positions of the genes to rank."""
    wanted = np.ones(len(knowledge.genes), bool)
    if candidates is None:
        options.refuse_others("a ranking without --candidates")
    else:
        names_file = isinstance(candidates, str) and (
            "/" in candidates or (len(candidates) < 200 and Path(candidates).is_file())
        )
        is_file = names_file or isinstance(candidates, os.PathLike | Source)
        sets = read_sets(snapshot, feedback, None if is_file else candidates, candidates if is_file else None, options)
        wanted[:] = False
        wanted[
            [knowledge.gene_position[gene] for found in in_network(sets, knowledge, feedback) for gene in found.weights]
        ] = True
    if region is not None:
        chromosome, start, end = stretch = parse_region(region)
        feedback.say_how_read(f"The region is {stretch}.")
        places = gene_places(snapshot)
        if not places:
            raise KgError("A region needs the genes' positions: load them with `kg load positions`.")
        inside = {
            gene for gene, place in places.items() if place[0] == chromosome and place[1] <= end and place[2] >= start
        }
        wanted &= np.array([gene in inside for gene in knowledge.genes])
        if not wanted.any():
            raise KgError(f"None of the genes that can be ranked lies in {stretch}.")
    return np.flatnonzero(wanted)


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
