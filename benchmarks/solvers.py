"""Scoring, against other solvers on the same matrices. Where the formula is the same, the answers must agree."""

import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
import yaml

from benchmarks.features import subjects
from benchmarks.graphs import random_sets
from benchmarks.measure import compare, once, warm
from kg.analytics.arrays import in_blocks, indicator, max_product, ratio
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods import METHODS
from kg.analytics.network import BULK, EXACT
from kg.assembly.knowledge import assembled


def error(found, exact):
    return float(np.linalg.norm(found - exact) / np.linalg.norm(exact))


def power_iteration(matrix, seeds, alpha, steps):
    restart = current = (1 - alpha) * seeds
    for _ in range(steps):
        current = matrix @ current
        current *= alpha
        current += restart
    return current


def fewest_steps(solve, exact, allowed):
    """A peer is told in advance how many steps reach our error, so that it spends nothing on finding out."""
    high = next(2**k for k in count() if k == 10 or error(solve(2**k), exact) <= allowed)
    low = high // 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if error(solve(middle), exact) <= allowed else (middle, high)
    assert error(solve(high), exact) <= allowed, "the answers differ"
    return high


def propagation(graph, knowledge):
    from sknetwork.ranking import PageRank

    network = knowledge.network
    seeds = indicator([knowledge.gene_position[gene] for gene in subjects(graph).iloc[1]], network.size).sum(axis=1)
    adjacency, roots = sp.csr_matrix(network.matrix), np.sqrt(network.strength)
    for alpha in (0.6, 0.9):  # those of prince and of rcnet-corr
        exact = power_iteration(network.normalised, seeds, alpha, 300)
        ours = warm(partial(network.propagate, seeds[:, None], alpha, EXACT))

        def pagerank(steps, alpha=alpha):
            """Its walk is ours with both sides scaled by the roots of the degrees."""
            ranks = PageRank(alpha, n_iter=steps, tol=0).fit_predict(adjacency, weights=seeds * roots)
            return ratio(ranks * (seeds @ roots), roots)

        solvers = {"SciPy": partial(power_iteration, network.normalised, seeds, alpha), "scikit-network": pagerank}
        allowed = error(ours.result[:, 0], exact)
        peers = {name: warm(partial(solve, fewest_steps(solve, exact, allowed))) for name, solve in solvers.items()}
        compare(f"a propagation, α = {alpha}", ours, peers, 2)


def many_sets(graph, knowledge):
    """rcnet-corr. The peer iterates on blocks in single precision, and gets the columns' moments for nothing.

    scikit-network takes one set at a time, so it is slower here than it is for one propagation.
    """
    sets, method = random_sets(knowledge.genes, 1000), METHODS["rcnet-corr"](knowledge)
    genes = np.column_stack(
        [
            indicator([knowledge.gene_position[gene] for gene in one], len(knowledge.genes)).sum(1)
            for one in sets.values()
        ]
    )
    sums, squares = method._moments
    norms = np.sqrt(np.maximum(squares - sums**2 / len(genes), 0))
    networks = [network.normalised.astype(np.float32) for network in (knowledge.network, knowledge.similarity)]

    def scores(block, steps):
        relevance = power_iteration(networks[0], block.astype(np.float32), 0.9, steps)
        products = power_iteration(networks[1], (knowledge.genes_of @ relevance).astype(np.float32), 0.9, steps)
        spreads = relevance.std(axis=0, dtype=float) * len(genes) ** 0.5
        return ratio(products - sums * relevance.mean(axis=0, dtype=float), norms * spreads)

    rank = partial(graph.rank_phenotypes, method="rcnet-corr")
    rank(dict(list(sets.items())[:40]))
    ours, exact = once(partial(rank, sets)), method.score_phenotypes(genes[:, :8])
    allowed = max(error(METHODS["rcnet-corr"](knowledge, BULK).score_phenotypes(genes[:, :8]), exact), 1e-5)
    steps = fewest_steps(partial(scores, genes[:, :8]), exact, allowed)
    peer = once(lambda: np.concatenate([scores(block, steps).max(axis=0) for block in np.array_split(genes, 10, 1)]))
    assert error(ours.result.query("rank == 1")["score"].to_numpy(), peer.result) < 1e-3, "the answers differ"
    compare("1,000 gene sets", ours, {"SciPy": peer}, 5)


def guo_matrix(knowledge):
    size = len(knowledge.phenotypes)

    def whole():
        method = METHODS["guo"](knowledge, BULK)
        return np.nan_to_num(
            np.hstack(list(in_blocks(lambda block: method.score_genes(knowledge.queries(block)), size)))
        )

    ours, parts = warm(whole, fewest=1), METHODS["guo"](knowledge)
    walk, similar = parts._doubled / 2, parts._similar.normalised
    prior = max_product(knowledge.associations, parts._similar.matrix).toarray()
    probed = np.random.default_rng(0).choice(size, 200)
    exact = np.nan_to_num(parts.score_genes(knowledge.queries(probed)))
    allowed = error(ours.result[:, probed], exact)

    def literal():
        scores = restart = 0.4 * prior
        for _ in range(100):
            scores = 0.6 * (walk @ scores) @ similar + restart
            if error(scores[:, probed], exact) <= allowed:
                return
        raise AssertionError("the answers differ")

    compare("Guo's whole matrix", ours, {"SciPy": once(literal)}, 10)


def queries(graph, knowledge, target_of_sets):
    """MultiXrank's formula is its own, so only the time is compared. Its reading of the networks is not counted."""
    from multixrank import Multixrank

    phenotype, genes, _ = subjects(graph)
    ids = np.array(knowledge.genes), np.array(knowledge.phenotypes)
    layers = {
        "genes": (sp.triu(knowledge.network.matrix), 0, 0),
        "phenotypes": (sp.triu(knowledge.similarity.matrix), 1, 1),
        "pairs": (
            knowledge.associations * (knowledge.network.degree > 0)[:, None] * (knowledge.similarity.degree > 0),
            0,
            1,
        ),
    }
    config = {
        "multiplex": {name: {"layers": [name], "graph_type": ["01"]} for name in ("genes", "phenotypes")},
        "bipartite": {"pairs": {"source": "genes", "target": "phenotypes", "graph_type": "01"}},
        "seed": "seeds",
    }
    directions = {
        "gene set": (graph.rank_phenotypes, genes, genes, target_of_sets),
        "phenotype": (graph.rank_genes, phenotype, [phenotype], 30),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, (matrix, rows, columns) in layers.items():
            edges = sp.coo_array(matrix)
            table = pd.DataFrame({"a": ids[rows][edges.row], "b": ids[columns][edges.col], "weight": edges.data})
            table[edges.data > 0].to_csv(Path(folder, name), sep="\t", header=False, index=False)
        Path(folder, "config").write_text(yaml.safe_dump(config))
        for name, (rank, query, seeds, target) in directions.items():
            Path(folder, "seeds").write_text("\n".join(seeds))
            peer = warm(Multixrank(str(Path(folder, "config")), folder).random_walk_rank, fewest=1)
            compare(f"a query by {name}", warm(partial(rank, query)), {"MultiXrank": peer}, target)


def run(graph, name):
    snapshot = graph.store.snapshot()
    knowledge = assembled(snapshot, snapshot.catalog.select(release="2007" if name == "papers" else None), Knowledge)
    propagation(graph, knowledge)
    if name == "papers":
        guo_matrix(knowledge)
    if name != "large":  # the peers would take an hour there
        knowledge = assembled(snapshot, snapshot.catalog.select(), Knowledge)
        many_sets(graph, knowledge)
        queries(graph, knowledge, 30 if name == "papers" else 40)
