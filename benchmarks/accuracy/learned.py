"""`learned` on discoveries that it was not fitted to."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.accuracy.tables import show
from kg.analytics.arrays import in_blocks, row_indices
from kg.analytics.evaluation.gene_sets import rank_targets
from kg.analytics.evaluation.metrics import summarise
from kg.analytics.evidence import KINDS
from kg.analytics.methods import METHODS
from kg.analytics.network import BULK
from kg.analytics.ranks import mean_rank
from kg.assembly.discoveries import Split
from kg.assembly.diseases import diseases_of
from kg.assembly.groups import LARGEST_FAMILY, KnownGenes, member_shares
from kg.assembly.knowledge import assembled, ready

OLD, NEW = "2022-04-14", "2025-01-16"
NOT_IN_THE_STARTER, NEWER_THAN_THE_SPLIT = "literature,models", "network,groups,families"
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
    snapshot, rows = graph.store.snapshot(), []
    selection = snapshot.catalog.select(release=OLD)
    split = Split(snapshot, selection, NEW)
    for name in ("enrichment", "learned", "rcnet-corr", "rcnet-lap"):
        knowledge = assembled(snapshot, selection, METHODS[name].knowledge_type)
        method = METHODS[name](split.with_new_phenotypes(knowledge), BULK)
        ranks = rank_targets(WithoutGenes(method), split.first_genes, hide_own=False)["rank"]
        rows.append({"method": name, **summarise(ranks.to_numpy(), seed=0)})
    show("Gene set → phenotype, among the diseases that have no gene", pd.DataFrame(rows))


def families(graph):
    """Each pair's smallest group with three known genes is the query, so the new disease's own terms play no part."""
    snapshot, rows = graph.store.snapshot(), []
    selection, diseases = snapshot.catalog.select(release=OLD), diseases_of(snapshot)
    known, cases = KnownGenes(snapshot, selection), []
    for pair in Split(snapshot, selection, NEW).pairs.itertuples():
        parents = row_indices(diseases.parents, diseases.number(pair.phenotype))
        parents = parents[(diseases.subtypes[parents] <= LARGEST_FAMILY) & (known.of(parents).sum(axis=1) >= 3)]
        if len(parents):
            group = parents[[diseases.subtypes[parents].argmin()]]
            if snapshot.genes.position[pair.gene] not in (genes := known.of(group)).indices:
                cases.append((pair, group, genes.toarray()[0] > 0))
    for name in ("learned", "prince"):
        ranker, ranks = ready(snapshot, selection, METHODS[name], {}), []
        knowledge = ranker.knowledge
        in_graph = [snapshot.genes.position[gene] for gene in knowledge.genes]
        for pair, group, is_known in cases:
            scores = ranker.score_genes(knowledge.group_queries(member_shares(snapshot, knowledge, group)))[:, 0]
            gene, competes = knowledge.gene_position.get(pair.gene), ~is_known[in_graph]
            competes[[] if gene is None else gene] = False
            ranks.append(np.inf if gene is None else mean_rank(scores[gene], scores[competes]))
        ranks, is_novel = np.array(ranks), np.array([pair.novel for pair, _, _ in cases])
        counts = {"cases": len(ranks), "top10": (ranks <= 10).sum(), "top100": (ranks <= 100).sum()}
        rows.append({"method": name, **counts, "novel": is_novel.sum(), "novel_top100": (ranks[is_novel] <= 100).sum()})
    show("Group → gene", pd.DataFrame(rows))


def ablation(graph):
    """Each model is trained anew without the evidence."""
    tables = []
    try:
        for without in (
            *sorted(set(KINDS) - {"gene"}),
            NOT_IN_THE_STARTER,
            NEWER_THAN_THE_SPLIT,
            f"{NOT_IN_THE_STARTER},{NEWER_THAN_THE_SPLIT}",
        ):
            graph.train(through=OLD, without=without)
            to_phenotypes, to_genes = graph.time_split(OLD, NEW, method="learned").to_dict("records")
            counts = {name: to_genes[name] for name in ("top10", "top100", "novel_top100")}
            tables.append({"without": without, **counts, "gene_set_roc50": to_phenotypes["roc50"]})
    finally:
        graph.forget_training()
    show("Ablation", pd.DataFrame(tables))


def calibration(graph):
    """Among all pairs of a case and a gene with about the same probability, how many were expected and found."""
    snapshot = graph.store.snapshot()
    selection = snapshot.catalog.select(release=OLD)
    ranker = ready(snapshot, selection, METHODS["learned"], {})

    def of_block(cases, block):
        probabilities = np.nan_to_num(ranker.score_genes(cases.queries[block]).T) * (cases.known[block].toarray() == 0)
        found = probabilities[np.arange(len(block)), cases.genes[block]]
        return np.array([np.histogram(probabilities, BOUNDS, weights=probabilities)[0], np.histogram(found, BOUNDS)[0]])

    expected, found = sum(
        sum(in_blocks(partial(of_block, cases), np.flatnonzero(cases.genes >= 0)))
        for cases in Split(snapshot, selection, NEW).gene_cases(ranker.knowledge)
    )
    show("Calibration", pd.DataFrame({"up to": BOUNDS[1:], "expected": expected, "found": found}))
