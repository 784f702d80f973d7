"""A phenotype, or a patient's symptoms → genes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array
from kg.analytics.methods import GeneRanker
from kg.analytics.queries import LikenessQuery
from kg.analytics.ranks import best_first, down_to_new, shared_ranks
from kg.api.candidates import CandidateOptions, Pool
from kg.api.choices import checked_top, chosen_ranker
from kg.api.gene_rows import own_diseases, relation_to_disease
from kg.api.like_genes import Recovery, likeness_query
from kg.api.operation import File, operation
from kg.api.patients.rankings import PatientRankings
from kg.api.patients.reading import PatientFiles, PatientOptions, Terms
from kg.api.queries import (
    Genes,
    are_known,
    disease_query,
    find_disease,
    reading_options,
    scored,
)
from kg.assembly.diseases import diseases_of
from kg.assembly.provenance import provenance_of
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.results import Report, ReportTarget, Result, Shared, report_file
from kg.store.catalog import Networks, Selection
from kg.store.snapshot import Snapshot
from kg.store.store import Store


@operation
def rank_genes(
    store: Store,
    /,
    phenotype: str | int | None = None,
    *,
    like: File | Genes = None,
    trait: str | Iterable[str] = (),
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
    report: ReportTarget = None,
    **parameters: float | None,
) -> pd.DataFrame:
    """The genes that may cause a disease or some patients' symptoms, or that are `like` some genes, best first.

    `candidates` (a list, a table of variants or an annotated VCF) and `region` narrow the genes ranked, and `new`
    leaves out those known for the disease, a subtype or a sibling. Without `top`, a disease gets its known genes and
    20 more. For other queries, `known` marks a gene that has any disease.
    """
    page = report_file(report)
    snapshot, feedback = store.snapshot(), Feedback()
    selection = snapshot.catalog.select(network, similarity, release, all_kinds)
    given = PatientOptions(terms, excluded, phenopacket, patients, sex, onset, inheritance)
    narrowed = CandidateOptions(
        candidates, cutoff, gene_column, p_column, sample, max_af, consequence, any_filter, region, assembly
    )
    if [phenotype is not None, bool(given), like is not None].count(True) != 1:
        raise KgError("Give either a phenotype, a patient's symptoms (--terms or --phenopacket), or genes (--like).")
    if new and phenotype is None:
        raise KgError("--new bears on a disease. For a patient whose known genes are ruled out, use --prior 0.")
    if trait and like is None:
        raise KgError("--trait picks a set of the file of --like: leave it out.")
    if given:
        return PatientRankings(snapshot, selection, given, narrowed, method, parameters).genes(top, page)
    ranker = chosen_ranker(snapshot, selection, method or (None if like is None else "learned"), parameters, feedback)
    ranking = _Ranking(snapshot, selection, ranker, feedback, top, page)
    if phenotype is not None:
        return ranking.for_disease(find_disease(snapshot, phenotype, feedback), narrowed, new)
    # The options of a table bear on the file of candidates if there is one.
    of_like = (None, None, None) if candidates is not None else (cutoff, gene_column, p_column)
    narrowed = narrowed if candidates is not None else replace(narrowed, cutoff=None, gene_column=None, p_column=None)
    reading = reading_options(trait, of_like[0], of_like[1], p_column=of_like[2])
    return ranking.like(likeness_query(snapshot, ranker, like, reading, feedback), narrowed)


@dataclass(frozen=True)
class _Ranking:
    snapshot: Snapshot
    selection: Selection
    ranker: GeneRanker
    feedback: Feedback
    top: int | None
    report: Report | None

    def for_disease(self, disease: str, narrowed: CandidateOptions, only_new: bool) -> pd.DataFrame:
        snapshot, knowledge = self.snapshot, self.ranker.knowledge
        query, wanted = disease_query(snapshot, self.ranker, disease), narrowed.pool(snapshot, knowledge, self.feedback)
        is_known = are_known(snapshot, self.selection, knowledge, disease)
        pool, scores = self._pool(wanted, is_known & only_new), scored(self.ranker, query, disease)
        is_uncounted = is_known[pool] & (self.top is None)
        genes = pool[down_to_new(scores[pool], is_uncounted, checked_top(self.top))]
        labels = relation_to_disease(snapshot, self.selection, disease, self._in_graph(genes))
        described = self.ranker.describe(query, genes)
        if "finding" in described:
            described["finding"] = np.where(
                is_known[genes] & ~np.array(labels["known"]), "sibling", described["finding"]
            )
        rows = self._rows(genes, scores, {"known": labels.pop("known"), **described, **labels}, wanted)
        question = f"Which genes may cause {diseases_of(snapshot).name_of(disease)} ({disease})?"
        return self._result(question, rows, narrowed).to_frame(query=disease)

    def like(self, query: LikenessQuery, narrowed: CandidateOptions) -> pd.DataFrame:
        wanted = narrowed.pool(self.snapshot, self.ranker.knowledge, self.feedback)
        pool, scores = self._pool(wanted, query.genes[:, 0] > 0), self.ranker.score_genes(query)[:, 0]
        if np.isnan(scores[0]):
            raise NoEvidenceError("Nothing is known of these genes that could relate them to others, so no ranking.")
        genes, recovery = pool[best_first(scores[pool], checked_top(self.top))], Recovery.of(self.ranker, query)
        rows = self._rows(genes, scores, own_diseases(self.snapshot, self.selection, self._in_graph(genes)), wanted)
        result = self._result("Which genes are like these?", rows, narrowed, recovery.verdict)
        return result.to_frame(
            query="these genes",
            recovery=Shared([{"name": gene, "rank": rank} for gene, rank in recovery.ranks.items()]),
        )

    def _pool(self, wanted: Pool, is_left_out: Array) -> Array:
        pool = np.arange(len(is_left_out)) if wanted.genes is None else wanted.genes
        if is_left_out[pool].all():
            raise KgError("No gene is left to rank: widen --candidates or --region, or leave out --new.")
        return np.asarray(pool[~is_left_out[pool]])

    def _in_graph(self, genes: Array) -> Array:
        return np.array([self.snapshot.genes.position[self.ranker.knowledge.genes[gene]] for gene in genes], int)

    def _rows(self, genes: Array, scores: Array, labels: dict[str, Any], wanted: Pool) -> pd.DataFrame:
        knowledge = self.ranker.knowledge
        ids, names = [knowledge.genes[gene] for gene in genes], [knowledge.symbol(gene) for gene in genes]
        columns = {"rank": shared_ranks(scores[genes]), "id": ids, "name": names, "score": scores[genes], **labels}
        if any(variants := [wanted.variants([gene]) for gene in ids]):
            columns["variants"] = variants
        return pd.DataFrame(columns)

    def _result(
        self, question: str, rows: pd.DataFrame, narrowed: CandidateOptions, verdict: str | None = None
    ) -> Result:
        provenance = provenance_of(self.snapshot, self.selection, self.ranker, ["positions"] * bool(narrowed.region))
        result = Result(question, rows, self.feedback, provenance, verdict)
        result.write_report(self.report)
        return result
