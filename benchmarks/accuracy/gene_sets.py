"""The default ranking of diseases, on studies and lists that it was not tuned on, and on sets that hold nothing."""

import tempfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.accuracy.learned import NEW, OLD
from benchmarks.accuracy.tables import show
from kg.analytics.arrays import row_indices
from kg.analytics.evaluation.gene_sets import query_matrix
from kg.analytics.evaluation.metrics import summarise
from kg.analytics.methods import METHODS
from kg.analytics.network import BULK
from kg.analytics.queries import GeneSetQuery
from kg.analytics.ranks import mean_rank
from kg.assembly.discoveries import Split
from kg.assembly.diseases import diseases_of
from kg.assembly.groups import LARGEST_FAMILY
from kg.assembly.knowledge import assembled

FILES = {
    "later GWAS": ("gwas_catalog_associations_v1.0.2_2018-09.tsv.gz", "2016"),
    "Jensen's lists": ("Jensen_DISEASES.gmt.gz", None),
}
TABLE = "deseq2_GSE64810_huntington.csv.gz"


def named_sets(graph, folder):
    """The settings were chosen on the diseases whose id has an even CRC-32, so the odd ones are the test."""
    for title, (file, since) in FILES.items():
        with tempfile.TemporaryDirectory() as scratch:
            graph.evaluate_gene_sets(folder / file, since=since, ranks=Path(scratch, "ranks.tsv"))
            cases = pd.read_csv(Path(scratch, "ranks.tsv"), sep="\t")
        cases = cases.assign(held_out=[zlib.crc32(disease.encode()) % 2 == 1 for disease in cases["phenotype"]])
        cases = cases.assign(cases=1, top1=cases["rank"] <= 1, top10=cases["rank"] <= 10)
        show(title, cases.groupby(["held_out", "method"], as_index=False)[["cases", "top1", "top10"]].sum())


def nulls(graph, folder):
    """The rules for loci were chosen with the seed 0."""
    show("Nothing to find: diseases", graph.evaluate_null(folder / TABLE, seed=1))
    show("Nothing to find: functions", graph.evaluate_null(folder / TABLE, functions=True, seed=1))
    show("Nothing to find: rcnet-corr", graph.evaluate_null(folder / TABLE, method="rcnet-corr", sets=20))


def new_genes_of_groups(graph):
    """Each disease's first genes must find one of its families. For rcNet, a family scores as its best member."""
    snapshot = graph.store.snapshot()
    selection, diseases = replace(snapshot.catalog.select(release=OLD), current=False), diseases_of(snapshot)
    split, rows = Split(snapshot, selection, NEW), []
    enrichment, rcnet = (
        method(split.with_new_phenotypes(assembled(snapshot, selection, method.knowledge_type)), BULK)
        for method in (METHODS["enrichment"], METHODS["rcnet-corr"])
    )
    numbers = enrichment.targets.numbers
    places = np.flatnonzero(diseases.is_group[numbers] & (diseases.subtypes[numbers] <= LARGEST_FAMILY))
    own = [
        np.isin(numbers[places], row_indices(diseases.parents, diseases.number(case.phenotype)))
        for case in split.first_genes
    ]
    cases = [(case, is_own) for case, is_own in zip(split.first_genes, own, strict=True) if is_own.any()]
    members = diseases.members[numbers[places]][
        :, [snapshot.phenotypes.position[one] for one in rcnet.knowledge.phenotypes]
    ]

    def by_enrichment(case):
        genes = query_matrix(enrichment.knowledge, [case])[:, 0]
        return enrichment.test(GeneSetQuery.of_weights(genes))[places] if genes.any() else np.full(len(places), np.nan)

    def by_rcnet(case):
        scores = rcnet.score_phenotypes(query_matrix(rcnet.knowledge, [case]))[:, 0]
        return (members * (scores + 2)).max(axis=1).toarray()

    for name, score in ("enrichment", by_enrichment), ("rcnet-corr", by_rcnet):
        scored = ((score(case), is_own) for case, is_own in cases)
        ranks = [mean_rank(scores[is_own].max(), scores[~is_own]) for scores, is_own in scored]
        rows.append({"method": name, "families": len(places), **summarise(np.array(ranks), seed=0)})
    show("New genes → their disease's family", pd.DataFrame(rows))
