"""`learned` on discoveries and patients that it was not fitted to."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from analytics.arrays import in_blocks
from analytics.evaluation.gene_sets import rank_targets
from analytics.evaluation.metrics import summarise
from analytics.evidence import KINDS
from analytics.methods import METHODS
from analytics.network import BULK
from benchmarks.accuracy.tables import show
from kg.store import matrices
from kg.store.discoveries import Split

OLD, NEW = "2022-04-14", "2025-01-16"
NEWER_THAN_THE_SPLIT = "network,groups"
BOUNDS = [0, 1e-4, 1e-3, 1e-2, 1e-1, 1]


class WithoutGenes:
    """Every case is a disease without a gene. Among such diseases alone, a method gains nothing by favouring them."""

    def __init__(self, method):
        self.method, self.knowledge = method, method.knowledge
        self.has_genes = self.knowledge.twins @ self.knowledge.genes_of.sum(axis=1) > 0

    def score_phenotypes(self, genes, hidden):
        return np.where(self.has_genes[:, None], -np.inf, self.method.score_phenotypes(genes, hidden))


def time_split(graph):
    show("Time split", graph.time_split(OLD, NEW))
    snapshot, rows = graph.snapshot(), []
    selection = snapshot.catalog.select(release=OLD)
    split = Split(snapshot, selection, NEW)
    for name in ("learned", "rcnet-corr", "rcnet-lap"):
        knowledge = matrices.knowledge(snapshot, selection, METHODS[name].uses_all_evidence)
        method = METHODS[name](split.with_new_phenotypes(knowledge), BULK)
        ranks = rank_targets(WithoutGenes(method), split.first_genes, hide_own=False)["rank"]
        rows.append({"method": name, **summarise(ranks.to_numpy(), seed=0)})
    show("Gene set → phenotype, among the diseases that have no gene", pd.DataFrame(rows))


def ablation(graph):
    """Each model is trained anew without the evidence."""
    tables = []
    try:
        for without in (*KINDS, NEWER_THAN_THE_SPLIT):
            graph.train(through=OLD, without=without)
            to_phenotypes, to_genes = graph.time_split(OLD, NEW, method="learned").to_dict("records")
            counts = {name: to_genes[name] for name in ("top10", "top100", "novel_top100")}
            tables.append({"without": without, **counts, "gene_set_roc50": to_phenotypes["roc50"]})
    finally:
        graph.forget_training()
    show("Ablation", pd.DataFrame(tables))


def calibration(graph):
    """Among all pairs of a case and a gene with about the same probability, how many were expected and found."""
    snapshot = graph.snapshot()
    selection = snapshot.catalog.select(release=OLD)
    ranker = matrices.ready(snapshot, selection, METHODS["learned"], {})
    queries, genes, known = Split(snapshot, selection, NEW).gene_cases(ranker.knowledge)

    def of_block(block):
        chances = np.nan_to_num(ranker.score_genes(queries[block]).T) * (known[block].toarray() == 0)
        found = chances[np.arange(len(block)), genes[block]]
        return np.array([np.histogram(chances, BOUNDS, weights=chances)[0], np.histogram(found, BOUNDS)[0]])

    expected, found = sum(in_blocks(of_block, np.flatnonzero(genes >= 0)))
    show("Calibration", pd.DataFrame({"up to": BOUNDS[1:], "expected": expected, "found": found}))


def patients(graph, file):
    """The diagnosis was tuned on the patients whose gene has an even Entrez id, so the odd ones are the test."""
    cases = pd.read_csv(file, sep="\t", dtype=str)
    with tempfile.TemporaryDirectory() as folder:
        held_out = cases[cases["causal_entrez"].astype(int) % 2 == 1]
        held_out.to_csv(Path(folder, "odd.tsv"), sep="\t", index=False)
        show("Patients not tuned on", graph.evaluate_cases(Path(folder, "odd.tsv"), method="learned,prince,degree"))
        held_out.drop(columns="decoy_entrez").to_csv(Path(folder, "odd.tsv"), sep="\t", index=False)
        show("The same in the whole genome", graph.evaluate_cases(Path(folder, "odd.tsv"), method="learned,prince"))
    show("All patients", graph.evaluate_cases(file, method="learned"))
