"""The reasons behind a result."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from kg.analytics.methods import METHODS, GeneRanker, Method, PhenotypeRanker
from kg.analytics.methods.base import CoherentRanker
from kg.analytics.methods.enrichment import SetTest
from kg.api.account import Account
from kg.api.candidates import CandidateOptions
from kg.api.choices import choose_method, chosen_ranker
from kg.api.explain_gene import GeneAccount
from kg.api.explain_set import SetAccount
from kg.api.like_genes import likeness_query
from kg.api.operation import operation
from kg.api.patients.explanations import explain_patient
from kg.api.patients.rankings import PatientRankings
from kg.api.patients.reading import PatientFiles, PatientOptions, Terms
from kg.api.queries import (
    Files,
    Genes,
    disease_query,
    find_disease,
    in_network,
    read_sets,
    reading_options,
)
from kg.api.studies import Studies
from kg.assembly.knowledge import ready
from kg.assembly.provenance import provenance_of
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.inputs.entries import ReadingOptions
from kg.provenance import Provenance
from kg.results import Result
from kg.store.catalog import Networks
from kg.store.store import Store


@operation
def explain(
    store: Store,
    /,
    phenotype: str | int | None = None,
    genes: Genes = None,
    *,
    file: Files = None,
    trait: str | Iterable[str] = (),
    cutoff: float | None = None,
    gene_column: str | int | None = None,
    weight_column: str | int | None = None,
    p_column: str | int | None = None,
    set_column: str | int | None = None,
    background: Files | Genes = None,
    like: Files | Genes = None,
    terms: Terms = None,
    excluded: Terms = None,
    phenopacket: PatientFiles = None,
    patients: PatientFiles = None,
    sex: str | None = None,
    onset: str | None = None,
    inheritance: str | None = None,
    only: str | None = None,
    as_set: bool = False,
    hide_known: bool = False,
    method: str | None = None,
    network: Networks = None,
    similarity: str | None = None,
    release: str | None = None,
    all_kinds: bool = False,
    picture: str | os.PathLike[str] | None = None,
    **parameters: float | None,
) -> pd.DataFrame:
    """For one gene, what carries its score, with shares. For several, the shared genes and the method's reasons.

    For a patient, give a gene, or a disease, or neither for the likeliest disease. With `like`, give a gene.
    `only` picks one of several sets or patients, by the name that their rows have.

    `attrs` has a `summary` sentence, the figures in it, the `svg` and the `cypher` that draws it in Browser.
    `picture` is a .html or .svg file to write.
    """
    if picture and Path(picture).suffix.lower() not in (".html", ".svg"):
        raise KgError("The picture's file name must end in .html or .svg.")
    snapshot, feedback = store.snapshot(), Feedback()
    selection = snapshot.catalog.select(network, similarity, release, all_kinds)
    options = reading_options(trait, cutoff, gene_column, weight_column, p_column, set_column)
    patient = PatientOptions(terms, excluded, phenopacket, patients, sex, onset, inheritance)
    if like is not None:
        sets = read_sets(snapshot, feedback, genes, file, ReadingOptions())
        if (
            patient
            or phenotype is not None
            or as_set
            or hide_known
            or background is not None
            or len(sets.resolutions) != 1
        ):
            raise KgError("With --like, give the one gene to explain, and no disease or symptoms.")
        ranker = chosen_ranker(snapshot, selection, method or "learned", parameters, feedback)
        of_gene, alike = (
            GeneAccount(snapshot, selection, ranker.knowledge),
            likeness_query(snapshot, ranker, like, options, feedback),
        )
        of_gene.of_gene(
            ranker, alike, "your genes", next(iter(in_network(sets, ranker.knowledge, feedback)[0].weights))
        )
        return _as_frame(of_gene, feedback, provenance_of(snapshot, selection, ranker), picture)
    if patient:
        options.refuse_others("an explanation for a patient", "gene_column")
        if as_set or hide_known or background is not None:
            raise KgError("Symptoms are explained for one gene or one disease at a time, and not for a set.")
        rankings = PatientRankings(snapshot, selection, patient, CandidateOptions(), method, parameters, only)
        account = explain_patient(rankings, phenotype, genes, file, options)
        return _as_frame(account, rankings.feedback, rankings.provenance(), picture)
    if phenotype is None:
        raise KgError("Give either a phenotype, or a patient's symptoms (--terms or --phenopacket).")
    sets = read_sets(snapshot, feedback, genes, file, options, only)
    if len(sets.sets) != 1:
        raise KgError(f"An explanation is for one gene set, and there are {len(sets.sets):,}: pick one with --only.")
    named = METHODS.get(method or "")
    ranks_genes = named is None or issubclass(named, GeneRanker)
    explained: Method
    if len(sets.resolutions) == 1 and ranks_genes and not as_set and not hide_known and background is None:
        explained = ranker = chosen_ranker(snapshot, selection, method, parameters, feedback)
        subject = find_disease(snapshot, phenotype, feedback)
        query = disease_query(snapshot, ranker, subject)
        account = of_gene = GeneAccount(snapshot, selection, ranker.knowledge)
        of_gene.of_gene(ranker, query, subject, next(iter(in_network(sets, ranker.knowledge, feedback)[0].weights)))
    else:
        chosen = choose_method(snapshot, selection, method, PhenotypeRanker, parameters, hides=hide_known)
        explained = ready(snapshot, selection, chosen, parameters)
        disease, gene_set = (
            find_disease(snapshot, phenotype, feedback),
            in_network(sets, explained.knowledge, feedback)[0],
        )
        account = of_set = SetAccount(snapshot, selection, explained.knowledge)
        if isinstance(explained, SetTest):
            studies = Studies(snapshot, explained.knowledge, background)
            studies.describe([gene_set], feedback)
            of_set.of_test(explained, disease, gene_set, studies)
        elif background is not None:
            raise KgError(f"--background has nothing to act on in an explanation by {explained.name}: leave it out.")
        elif isinstance(explained, CoherentRanker):
            of_set.of_coherence(explained, disease, gene_set, hide_known)
        else:
            of_set.of_response(explained, disease, gene_set, hide_known)
    return _as_frame(account, feedback, provenance_of(snapshot, selection, explained), picture)


def _as_frame(
    account: Account, feedback: Feedback, provenance: Provenance, picture: str | os.PathLike[str] | None
) -> pd.DataFrame:
    result = Result(
        account.figures["summary"],
        pd.DataFrame(account.rows, columns=None if account.rows else ["part"]),
        feedback,
        provenance,
    )
    svg, cypher = account.picture.svg(), account.cypher()
    if picture:
        is_svg = Path(picture).suffix.lower() == ".svg"
        Path(picture).write_text(svg if is_svg else account.picture.html(result.rows, cypher), encoding="utf-8")
    return result.to_frame(**account.figures, svg=svg, cypher=cypher)
