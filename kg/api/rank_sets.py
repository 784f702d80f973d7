"""Gene sets → phenotypes, or → functions."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from functools import partial
from typing import Any

import pandas as pd

from kg.analytics.methods import PhenotypeRanker, method_named
from kg.analytics.methods.enrichment import SetTest
from kg.analytics.network import EXACT, Accuracy
from kg.api.candidates import CandidateOptions
from kg.api.choices import check_hiding, choose_method
from kg.api.load_record import checked_name
from kg.api.operation import File, operation
from kg.api.patients.rankings import PatientRankings
from kg.api.patients.reading import PatientFiles, PatientOptions, Terms
from kg.api.queries import Files, Genes, read_sets, reading_options
from kg.api.scored_sets import ScoredSets
from kg.api.set_rankings import SetRanking, Shown, Stream, result_of
from kg.api.tested_sets import FunctionNames, TestedSets
from kg.assembly import functions
from kg.assembly.associations import known_pairs
from kg.assembly.diseases import diseases_of
from kg.assembly.knowledge import ready
from kg.assembly.provenance import provenance_of, record
from kg.errors import KgError, ManySetsError
from kg.feedback import Feedback
from kg.provenance import Provenance
from kg.results import ReportTarget, report_file
from kg.store.catalog import Networks, Selection
from kg.store.database import Transaction
from kg.store.predictions import Run, check_name_of_set, write_gene_set
from kg.store.snapshot import Snapshot
from kg.store.store import Store


@operation
def rank_phenotypes(
    store: Store,
    /,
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
    method: str | None = None,
    network: Networks = None,
    similarity: str | None = None,
    release: str | None = None,
    all_kinds: bool = False,
    top: int | None = None,
    threshold: float | None = None,
    hide_known: bool = False,
    significance: bool = False,
    max_fdr: float | None = None,
    save: str | None = None,
    overwrite: bool = True,
    keep: bool = False,
    only: str | None = None,
    most_sets: int | None = None,
    report: ReportTarget = None,
    stream: Stream | None = None,
    **parameters: float | None,
) -> pd.DataFrame:
    """The diseases that a gene set points to, or the differential diagnosis of one patient or many, best first.

    `genes` is a list, a mapping of genes to weights, a mapping of names to such sets, or a DataFrame.
    `background` has the genes that the study could have found; by default, those that its table tested.
    `threshold` keeps the scores above it; `hide_known` removes the query genes' own associations.
    A patient's diseases can be narrowed to those of `candidates`, as in `rank_genes`.
    `only` picks one set or patient by name, and more than `most_sets` are refused. Without `overwrite`, so is saving
    under the name of another set. `stream` is called with the rows of a few gene sets at a time, which the result then
    lacks, unless they are needed for a `report`.
    """
    given = PatientOptions(terms, excluded, phenopacket, patients, sex, onset, inheritance)
    narrowed = CandidateOptions(candidates, cutoff, gene_column, p_column, sample, max_af, consequence, any_filter)
    if given:
        if file is not None or (genes is not None and not (isinstance(genes, list | tuple) and not genes)):
            raise KgError("Give either genes or a patient's symptoms. A patient's genes go in --candidates.")
        of_sets = {
            "trait": trait,
            "weight-column": weight_column,
            "set-column": set_column,
            "hide-known": hide_known,
            "significance": significance,
            "keep": keep,
        }
        of_sets |= {
            name: value is not None
            for name, value in (
                ("background", background),
                ("threshold", threshold),
                ("max-fdr", max_fdr),
                ("save", save),
            )
        }
        if unused := [name for name, value in of_sets.items() if value]:
            raise KgError(f"--{unused[0]} bears on a gene set, and not on a patient: leave it out.")
        page, snapshot = report_file(report), store.snapshot()
        selection = snapshot.catalog.select(network, similarity, release, all_kinds)
        return PatientRankings(snapshot, selection, given, narrowed, method or "learned", parameters, only).diseases(
            top, page
        )
    if candidates is not None or sample or consequence or any_filter or max_af is not None:
        raise KgError("Candidates and their variants belong to a patient: add --terms or --phenopacket.")
    if keep and save is None:
        raise KgError("--keep bears on a ranking that is stored: add --save NAME.")
    page, shown, feedback = report_file(report), Shown.of(top, threshold, significance, max_fdr), Feedback()
    stream = None if page else stream
    options = reading_options(trait, cutoff, gene_column, weight_column, p_column, set_column)
    with store.writing() if save is not None else nullcontext(store.snapshot()) as snapshot:
        selection = snapshot.catalog.select(network, similarity, release, all_kinds)
        sets = read_sets(snapshot, feedback, genes, file, options, only)
        if most_sets is not None and len(sets.sets) > most_sets:
            raise ManySetsError({one.name: len(one.weights) for one in sets.sets if one.weights})
        ranker = disease_ranker(snapshot, selection, method, parameters, shown, hide_known)
        rankings: Iterable[SetRanking] = ranker.rank(sets, background, feedback)
        provenance = provenance_of(snapshot, selection, ranker.method)
        runs = None
        if save is not None:
            name, rankings = checked_name(save, "gene set"), list(rankings)
            runs = _save(store, rankings, name, provenance, selection, shown.top, keep, hide_known, overwrite)
    question = "Which diseases does this gene set point to?"
    result = result_of(question, rankings, len(sets.sets), feedback, provenance, stream)
    result.write_report(page)
    return result.to_frame(run=runs)


@operation
def rank_functions(
    store: Store,
    /,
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
    collection: str | None = None,
    method: str | None = None,
    network: Networks = None,
    min_size: int = functions.MIN_SIZE,
    max_size: int = functions.MAX_SIZE,
    top: int | None = None,
    threshold: float | None = None,
    hide_known: bool = False,
    significance: bool = False,
    max_fdr: float | None = None,
    report: ReportTarget = None,
    stream: Stream | None = None,
    **parameters: float | None,
) -> pd.DataFrame:
    """The GO terms or pathways that a gene set points to, among those with `min_size` to `max_size` genes."""
    page, shown, feedback = report_file(report), Shown.of(top, threshold, significance, max_fdr), Feedback()
    stream = None if page else stream
    options = reading_options(trait, cutoff, gene_column, weight_column, p_column, set_column)
    snapshot = store.snapshot()
    selection = snapshot.catalog.select(network, needs_phenotypes=False)
    sets = read_sets(snapshot, feedback, genes, file, options)
    ranker = function_ranker(snapshot, selection, method, parameters, shown, hide_known, collection, min_size, max_size)
    rankings = ranker.rank(sets, background, feedback)
    provenance = record(snapshot.catalog, selection, ranker.method, ("genes", "functions", "positions"))
    question, of_diseases = "Which functions does this gene set point to?", ("twins", "gwas_genes", "merged")
    result = result_of(question, rankings, len(sets.sets), feedback, provenance, stream, without=of_diseases)
    result.write_report(page)
    return result.to_frame()


def disease_ranker(
    snapshot: Snapshot,
    selection: Selection,
    method: str | None,
    parameters: Mapping[str, Any],
    shown: Shown,
    hide_known: bool = False,
) -> TestedSets | ScoredSets:
    """What makes the rows of diseases with the named method, or else with the default."""
    chosen = choose_method(snapshot, selection, method, PhenotypeRanker, parameters, hides=hide_known)
    if issubclass(chosen, SetTest):
        return TestedSets(snapshot, ready(snapshot, selection, chosen, parameters), diseases_of(snapshot), shown)
    build = partial(ready, snapshot, selection, chosen, parameters)
    return ScoredSets(snapshot, build, snapshot.phenotypes, known_pairs(snapshot, selection), shown, hide_known)


def function_ranker(
    snapshot: Snapshot,
    selection: Selection,
    method: str | None,
    parameters: Mapping[str, Any],
    shown: Shown,
    hide_known: bool = False,
    collection: str | None = None,
    min_size: int = functions.MIN_SIZE,
    max_size: int = functions.MAX_SIZE,
) -> TestedSets | ScoredSets:
    """The same for functions."""
    is_default = not hide_known and all(value is None for value in parameters.values())
    chosen = method_named(method or ("enrichment" if is_default else "rcnet-corr"), PhenotypeRanker)
    check_hiding(chosen, hide_known)
    collections, settings = functions.collections_named(snapshot, collection), chosen.checked(parameters)
    knowledge = functions.knowledge(snapshot, selection, collections, min_size, max_size)
    if not isinstance(knowledge, chosen.knowledge_type):
        raise KgError(f"The method {chosen.name} ranks only phenotypes: choose another.")

    def build(accuracy: Accuracy = EXACT) -> PhenotypeRanker:
        key = (chosen.name, knowledge.digest, accuracy, *sorted(settings.items()))
        return snapshot.keep(key, lambda: chosen(knowledge, accuracy, **settings))

    if isinstance(test := build(), SetTest):
        return TestedSets(snapshot, test, FunctionNames(snapshot, knowledge.phenotypes), shown)
    members = functions.members(snapshot, collections).T.tocsr()
    return ScoredSets(snapshot, build, snapshot.functions, members, shown, hide_known)


def _save(
    store: Store,
    rankings: list[SetRanking],
    name: str,
    provenance: Provenance,
    selection: Selection,
    top: int,
    keep: bool,
    hide_known: bool,
    overwrite: bool,
) -> str:
    """Several sets are saved as `name/set`. Returns the ids of their runs."""
    named = {f"{name}/{one.gene_set.name}" if len(rankings) > 1 else name: one for one in rankings if one.rows}
    runs = {target: Run(provenance, selection, f"gene set {target}", top, keep) for target in named}

    def write(transaction: Transaction) -> None:
        for target, ranking in named.items():
            check_name_of_set(transaction, target, None if overwrite else ranking.gene_set.weights)
            write_gene_set(transaction, runs[target], target, ranking.gene_set.weights, ranking.stored(), hide_known)

    store.database.write_aside(write)
    return ",".join(run.id for run in runs.values())
