"""Gene sets → phenotypes, or → functions."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analytics.arrays import BLOCK, Array, Sparse, in_blocks
from analytics.methods import PhenotypeRanker, method_named
from analytics.network import BULK, EXACT, ROUGH, Accuracy
from analytics.ranks import best_first, false_discovery_rates
from analytics.significance import Significance
from kg.api.choices import checked_top, choose_method, note_missing_evidence
from kg.api.feedback import Feedback
from kg.api.load_record import checked_name
from kg.api.operation import operation
from kg.api.queries import Files, Genes, in_network, read_sets, reading_options, weight_columns
from kg.errors import KgError, NoEvidenceError
from kg.progress import track
from kg.store import functions, matrices
from kg.store.catalog import Networks, Selection
from kg.store.database import Transaction
from kg.store.predictions import Run, write_gene_set
from kg.store.snapshot import Snapshot
from kg.store.store import Store
from loaders.inputs.gene_sets import GeneSet, GeneSets
from loaders.phenotype_index import PhenotypeIndex
from loaders.term_index import TermIndex

SETS_IN_BULK = 32
MAX_ROWS = 20_000_000
LISTED_GENES = 10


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
    keep: bool = False,
    **parameters: float | None,
) -> pd.DataFrame:
    """The diseases that a gene set points to, best first. Twins share a row.

    `genes` is a list, a mapping of genes to weights, a mapping of names to such sets, or a DataFrame.
    `attrs["ids"]` tells what
    became of each. `threshold` keeps the scores above it; `hide_known` removes the query genes' own associations.
    """
    if keep and save is None:
        raise KgError("--keep bears on a ranking that is stored: add --save NAME.")
    with store.writing() if save is not None else nullcontext(store.snapshot()) as snapshot:
        selection, feedback = snapshot.catalog.select(network, similarity, release, all_kinds), Feedback()
        sets = read_sets(
            snapshot,
            feedback,
            genes,
            file,
            reading_options(
                trait,
                cutoff,
                gene_column=gene_column,
                weight_column=weight_column,
                p_column=p_column,
                set_column=set_column,
            ),
        )
        chosen = choose_method(snapshot, selection, method, PhenotypeRanker, parameters)
        ranking = _Ranking(
            snapshot,
            lambda accuracy: matrices.ready(snapshot, selection, chosen, parameters, accuracy),
            snapshot.phenotypes,
            matrices.known_pairs(snapshot, selection),
            _Filter(checked_top(top, threshold is not None or max_fdr is not None), threshold, max_fdr),
            hide_known,
            significance or max_fdr is not None,
        )
        frame = ranking.run(sets, feedback)
        run = None if save is None else _save(ranking, selection, frame, checked_name(save, "gene set"), keep)
        return feedback.attach(
            frame.drop(columns="twin_scores"), **matrices.described(ranking.method, selection), run=run
        )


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
    **parameters: float | None,
) -> pd.DataFrame:
    """The GO terms or pathways that a gene set points to, among those with `min_size` to `max_size` genes."""
    snapshot, feedback = store.snapshot(), Feedback()
    selection = snapshot.catalog.select(network, needs_phenotypes=False)
    sets = read_sets(
        snapshot,
        feedback,
        genes,
        file,
        reading_options(
            trait,
            cutoff,
            gene_column=gene_column,
            weight_column=weight_column,
            p_column=p_column,
            set_column=set_column,
        ),
    )
    chosen = method_named(method or "rcnet-corr", PhenotypeRanker)
    if chosen.uses_all_evidence:
        raise KgError(f"The method {chosen.name} ranks only phenotypes: choose another.")
    settings, names = chosen.checked(parameters), functions.collections_named(snapshot, collection)
    knowledge = functions.knowledge(snapshot, selection, names, min_size, max_size)
    ranking = _Ranking(
        snapshot,
        lambda accuracy: chosen(knowledge, accuracy, **settings),
        snapshot.functions,
        functions.members(snapshot, names).T.tocsr(),
        _Filter(checked_top(top, threshold is not None or max_fdr is not None), threshold, max_fdr),
        hide_known,
        significance or max_fdr is not None,
    )
    frame = ranking.run(sets, feedback).drop(columns=["twins", "twin_scores"])
    return feedback.attach(frame, **matrices.described(ranking.method, selection))


@dataclass(frozen=True)
class _Filter:
    top: int
    threshold: float | None
    max_fdr: float | None


@dataclass
class _Ranking:
    snapshot: Snapshot
    build: Callable[[Accuracy], PhenotypeRanker]
    targets: PhenotypeIndex | TermIndex
    known: Sparse  # all the graph's targets × all its genes
    filter: _Filter
    hide_known: bool
    tested: bool

    def run(self, found: GeneSets, feedback: Feedback) -> pd.DataFrame:
        sets = found.sets
        self.method = self.build(BULK if len(sets) >= SETS_IN_BULK else EXACT)
        knowledge = self.method.knowledge
        if len(sets) * (self.filter.top or len(knowledge.phenotypes)) > MAX_ROWS:
            raise KgError(f"That would be more than {MAX_ROWS:,} rows: lower --top, or rank fewer sets at once.")
        self.sets = in_network(found, knowledge, feedback)
        note_missing_evidence(self.method, feedback)
        self._significance = Significance(self.method, self.build(ROUGH)) if self.tested else None
        self._later_twins = np.flatnonzero(knowledge.disease != np.arange(len(knowledge.disease)))
        size = 1 if self.tested else BLOCK
        blocks = in_blocks(self._rank_block, len(sets), size)
        tables = [table for block in track(blocks, -(-len(sets) // size), "gene sets") for table in block]
        without = [gene_set.name for gene_set, rows in zip(sets, tables, strict=True) if rows is None]
        if len(without) == len(sets):
            raise NoEvidenceError("There is no evidence for these genes: no path in the network leads to a known gene.")
        if without:
            feedback.note(f"{len(without):,} sets have no evidence, and no ranking: {'; '.join(without[:5])}")
        columns = ["set", "rank", "id", "name", "score", "known", "p_value", "fdr", "genes", "twins", "twin_scores"]
        frame = pd.DataFrame([row for rows in tables for row in rows or ()], columns=columns)
        return frame.drop(columns=["set"] * (len(sets) == 1) + ["p_value", "fdr"] * (not self.tested))

    def _rank_block(self, block: Array) -> list[list[tuple[Any, ...]] | None]:
        sets = [self.sets[at] for at in block]
        genes = weight_columns(sets, self.method.knowledge)
        scores = np.ascontiguousarray(self.method.score_phenotypes(genes, genes > 0 if self.hide_known else None).T)
        return [
            None if np.isnan(row[0]) or not gene_set.weights else self._rows(gene_set, genes[:, at], row)
            for at, (gene_set, row) in enumerate(zip(sets, scores, strict=True))
        ]

    def _rows(self, gene_set: GeneSet, genes: Array, scores: Array) -> list[tuple[Any, ...]]:
        knowledge, index = self.method.knowledge, self.snapshot.genes
        shown = self._best_of_twins(scores)
        p_values = rates = np.full(len(shown), np.nan)
        if self._significance:
            p_values = self._significance.p_values(genes, self.hide_known)
            rates = false_discovery_rates(p_values)[shown]
            p_values = p_values[shown]
        is_filtered = self.filter.threshold is not None or self.filter.max_fdr is not None
        ranked = np.arange(len(shown)) + 1
        order = best_first(scores[shown], 0 if is_filtered else self.filter.top)
        passes = (
            np.ones(len(order), bool) if self.filter.threshold is None else scores[shown[order]] > self.filter.threshold
        )
        passes &= self.filter.max_fdr is None or rates[order] <= self.filter.max_fdr
        query = {index.position[gene] for gene in gene_set.weights}
        rows = []
        for rank, at in list(zip(ranked[: len(order)][passes].tolist(), order[passes].tolist(), strict=True))[
            : self.filter.top or None
        ]:
            target = int(shown[at])
            position = self.targets.position[knowledge.phenotypes[target]]
            members = self.known.indices[self.known.indptr[position] : self.known.indptr[position + 1]].tolist()
            own = sorted(index.label(gene) for gene in query.intersection(members))
            group = knowledge.twins.indices[
                knowledge.twins.indptr[target] : knowledge.twins.indptr[target + 1]
            ].tolist()
            twins = {knowledge.phenotypes[twin]: float(scores[twin]) for twin in group if twin != target}
            listed = ",".join(own[:LISTED_GENES]) + (f",+{len(own) - LISTED_GENES}" if len(own) > LISTED_GENES else "")
            described = knowledge.phenotypes[target], self.targets.label(position), float(scores[target]), bool(own)
            rows.append((gene_set.name, rank, *described, p_values[at], rates[at], listed, ",".join(twins), twins))
        return rows

    def _best_of_twins(self, scores: Array) -> Array:
        """One phenotype of each disease: the one with the best score."""
        disease, best = self.method.knowledge.disease, np.arange(len(scores))
        better = self._later_twins[scores[self._later_twins] > scores[disease[self._later_twins]]]
        better = better[np.argsort(scores[better])]
        best[disease[better]] = better
        return np.delete(best, self._later_twins)


def _save(ranking: _Ranking, selection: Selection, frame: pd.DataFrame, name: str, keep: bool) -> str:
    """Several sets are saved as `name/set`. A twin gets its disease's rank and its own score."""
    tables: Mapping[Any, pd.DataFrame] = (
        dict(iter(frame.groupby("set"))) if "set" in frame else {ranking.sets[0].name: frame}
    )
    saved = [(gene_set, tables[gene_set.name]) for gene_set in ranking.sets if gene_set.name in tables]
    names = [f"{name}/{gene_set.name}" if "set" in frame else name for gene_set, _ in saved]
    runs = [Run(ranking.method, selection, f"gene set {target}", ranking.filter.top, keep) for target in names]

    def write(transaction: Transaction) -> None:
        for run, target, (gene_set, table) in zip(runs, names, saved, strict=True):
            rows = [
                {
                    "id": phenotype,
                    "properties": {
                        "score": score,
                        **{key: row[key] for key in ("rank", "p_value", "fdr") if key in row},
                    },
                }
                for row in table.to_dict("records")
                for phenotype, score in {row["id"]: row["score"], **row["twin_scores"]}.items()
            ]
            write_gene_set(transaction, run, target, gene_set.weights, rows, hide_known=ranking.hide_known)

    ranking.snapshot.database.write(write)
    return ",".join(run.id for run in runs)
