"""The first ranking after each kind of write, and rankings while `kg predict` runs."""

import statistics
import threading
from functools import partial
from time import perf_counter, sleep

from benchmarks.features import command, subjects
from benchmarks.measure import duration, once, report


def run(graph):
    phenotype, genes, _ = subjects(graph)
    rankings = {
        "genes": partial(graph.rank_genes, phenotype),
        "phenotypes": partial(graph.rank_phenotypes, genes),
    }
    # The weight is new each time, or else a cache from an earlier run would have the answer.
    edit = "MATCH (:Gene {id: $gene})-[r:ASSOCIATED_WITH]->(:Phenotype {id: $phenotype}) SET r.weight = "
    cypher = partial(graph.query, gene=genes[0], phenotype=phenotype, write=True)
    writes = {
        "a saved set": partial(graph.rank_phenotypes, genes, save="benchmark"),
        "an unrelated write": partial(cypher, "CREATE (:Benchmark)"),
        "an edited association": partial(cypher, edit + "0.5 + rand() / 2"),
    }
    try:
        for rank in rankings.values():
            rank()
        for what, write in writes.items():
            write()
            for name, rank in rankings.items():
                report(f"after {what}: rank {name}", once(rank, graph))
    finally:
        cypher(edit + "1.0")
        cypher("MATCH (n:Benchmark) DELETE n")
    _during_predict(graph, list(rankings.values()))


def _during_predict(graph, rankings):
    for rank in rankings:
        rank()
    predicting, times = threading.Thread(target=command(graph, "predict", "--method", "prince", "--top", "30")), []
    predicting.start()
    while predicting.is_alive():
        start = perf_counter()
        rankings[len(times) % len(rankings)]()
        times.append(perf_counter() - start)
        sleep(0.2)
    middle, longest = duration(statistics.median(times)), duration(max(times))
    print(f"  during kg predict: {len(times)} rankings, in {middle} at the median and {longest} at most")
