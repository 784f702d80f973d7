"""Many gene sets with p-values, beside GSEApy's offline test on the same diseases."""

from dataclasses import replace
from functools import partial

from benchmarks.graphs import random_sets
from benchmarks.measure import compare, once
from kg.analytics.arrays import row_indices
from kg.analytics.methods import METHODS
from kg.assembly.knowledge import ready

SETS, SETS_OF_THE_PEER = 10_000, 100


def run(graph):
    """The peer's time is scaled up from a sample, as its cost is the same for each set."""
    import gseapy

    snapshot = graph.store.snapshot()
    method = ready(snapshot, snapshot.catalog.select(), METHODS["enrichment"], {})
    symbols = [method.knowledge.symbol(gene) for gene in range(len(method.knowledge.genes))]
    members = method.targets.strengths.T.tocsr()
    library = {str(row): [symbols[gene] for gene in row_indices(members, row)] for row in range(members.shape[0])}
    library, sets = {name: genes for name, genes in library.items() if genes}, random_sets(symbols, SETS)
    graph.rank_phenotypes(symbols[:5])
    sample = list(sets.values())[:SETS_OF_THE_PEER]
    peer = once(lambda: [gseapy.enrich(genes, library, background=symbols, outdir=None) for genes in sample])
    scaled = replace(peer, seconds=peer.seconds * SETS / SETS_OF_THE_PEER)
    compare(f"{SETS:,} sets with p-values", once(partial(graph.rank_phenotypes, sets)), {"GSEApy": scaled}, 2)
