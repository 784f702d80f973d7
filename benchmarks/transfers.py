"""Writing to Neo4j, reading from it and starting up, against the usual ways. All write the same relationships."""

import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import scipy.sparse as sp

from benchmarks.features import command, subjects
from benchmarks.measure import compare, once, report, warm
from kg import ogm
from kg.analytics.arrays import undirected
from kg.analytics.methods import METHODS
from kg.analytics.network import BULK
from kg.api.predict import rankings
from kg.assembly.knowledge import ready
from kg.assembly.provenance import provenance_of
from kg.store.cache import Cache
from kg.store.networks import write_edges
from kg.store.predictions import Run, write_rankings
from kg.store.snapshot import Snapshot

BATCH = 20_000
MOST_ROWS = 550_000


def race(graph, work, ours, kind, end_label, rows):
    """`rows` holds (gene, properties, end). Each writer runs twice, in turn, and counts with its better time."""
    from py2neo.bulk import create_relationships

    batches, py2neo = [rows[at : at + BATCH] for at in range(0, len(rows), BATCH)], ogm.repository(graph).graph
    maps = [[{"a": a, "properties": properties, "b": b} for a, properties, b in batch] for batch in batches]
    unwind = f"""UNWIND $rows AS row MATCH (a:Gene {{id: row.a}}), (b:{end_label} {{id: row.b}})
                 CREATE (a)-[r:{kind}]->(b) SET r = row.properties"""
    remove = f"""MATCH ()-[r:{kind}]->() WHERE coalesce(r.network, r.run) = 'benchmark'
                 CALL (r) {{ DELETE r }} IN TRANSACTIONS OF 50000 ROWS"""
    keys = ("Gene", "id"), (end_label, "id")
    with graph.database.session(writable=True) as session:
        writers = {
            "genekg": lambda: list(ours()),
            "UNWIND": lambda: [session.run(unwind, rows=batch).consume() for batch in maps],
            "py2neo": lambda: [create_relationships(py2neo.auto(), batch, kind, *keys) for batch in batches],
        }
        costs = {name: [] for name in writers}
        for name, write in 2 * list(writers.items()):
            costs[name].append(once(write, graph))
            assert session.run(remove).consume().counters.relationships_deleted == len(rows), name
    best = {name: min(runs, key=lambda cost: cost.seconds) for name, runs in costs.items()}
    compare(f"{work}, {len(rows):,}", best.pop("genekg"), best, 2)


def writes(graph):
    snapshot = graph.store.snapshot()
    selection = snapshot.catalog.select()
    ranker = ready(snapshot, selection, METHODS["prince"], {}, BULK)
    genes, edges = ranker.knowledge.genes, sp.triu(ranker.knowledge.network.matrix, format="csr").tocoo()
    ends = {end: pd.Categorical.from_codes(codes, genes) for end, codes in (("a", edges.row), ("b", edges.col))}
    table = pd.DataFrame({**ends, "weight": edges.data})[:MOST_ROWS]
    run = Run(provenance_of(snapshot, selection, ranker), selection, "benchmark", 100, keep=True, id="benchmark")
    batches, predictions = [], []
    for batch in rankings(snapshot, run, ranker, []):
        batches.append(batch)
        predictions += [
            (genes[gene], {"score": score, "rank": rank, "known": known, "method": "prince", "run": run.id}, phenotype)
            for phenotype, *ranking in zip(batch.targets, batch.genes, batch.scores, batch.known, strict=True)
            for rank, (gene, score, known) in enumerate(zip(*ranking, strict=True), start=1)
        ]
        if len(predictions) > MOST_ROWS / 2:
            break
    rows = [(a, {"network": "benchmark", "weight": weight}, b) for a, b, weight in table.to_numpy().tolist()]
    ours = partial(write_edges, graph.database, "interactions", "benchmark", table)
    race(graph, "loading edges", ours, "INTERACTS_WITH", "Gene", rows)
    ours = partial(write_rankings, graph.database, run, batches)
    race(graph, "writing predictions", ours, "WAS_PREDICTED_FOR", "Phenotype", predictions)


class NoDisk(Cache):
    def get(self, key, compute):
        return compute()


def export(graph):
    """Both know the genes already, and end with the same CSR matrix."""
    latest = graph.store.snapshot()
    snapshot = Snapshot(graph.database, NoDisk(graph.home / "none"), latest.state, latest.versions)
    name, ids = snapshot.catalog.default_network("interactions").name, pd.Index(snapshot.nodes("Gene")["id"])

    def ours():
        snapshot._kept.pop(("part", ("interactions", name)), None)
        edges = snapshot.network("interactions", name)
        return undirected(edges["a"], edges["b"], edges["weight"], len(ids))

    def by_rows():
        text = "MATCH (a:Gene)-[r:INTERACTS_WITH {network: $name}]->(b) RETURN a.id AS a, b.id AS b, r.weight AS weight"
        with graph.database.session() as session:
            edges = session.run(text, name=name).to_df()
        return undirected(ids.get_indexer(edges["a"]), ids.get_indexer(edges["b"]), np.array(edges["weight"]), len(ids))

    own, peer = warm(ours, graph), warm(by_rows, graph, fewest=1)
    assert (own.result != peer.result).nnz == 0, "the answers differ"
    compare("exporting the network", own, {"to_df()": peer}, 20)


def start_up(graph):
    phenotype, genes, _ = subjects(graph)
    imports = partial(subprocess.run, [sys.executable, "-c", "import numpy, scipy.sparse, neo4j"], check=True)
    for words in (["phenotypes", *genes], ["genes", phenotype]):
        ours, peer = (warm(work, fewest=9) for work in (command(graph, "rank", *words), imports))
        compare(f"kg rank {words[0]}", ours, {"only the imports": peer}, 1 / 1.4)
    report("kg --help", warm(command(graph, "--help")))


def run(graph, name):
    start_up(graph)
    if name != "large":  # to_df() would take minutes, and gigabytes
        export(graph)
        writes(graph)
