"""The graphs that are measured. Each keeps its home between runs."""

from contextlib import contextmanager

import numpy as np
import pandas as pd

import kg

GENES, EDGES, PHENOTYPES = 24_433, 7_000_000, 5_080


@contextmanager
def opened(home):
    with kg.connect(home) as graph:
        try:
            yield graph
        finally:
            graph.database.server.stop()


def load_papers(graph, folder):
    graph.load_genes(folder / "genes.tsv")
    graph.load_phenotypes(folder / "diseases.tsv")
    graph.load_positions(folder / "positions.tsv")
    graph.load_interactions(folder / "interactions.tsv", "hprd")
    graph.load_similarity(folder / "similarity.tsv", "mimminer")
    for year in ("2007", "2010"):
        graph.load_associations(folder / f"associations-{year}.tsv", year)


def random_edges(nodes, count, seed):
    """Distinct pairs, with degrees that follow a Pareto law, and weights."""
    random = np.random.default_rng(seed)
    pull = np.minimum(random.pareto(1.8, nodes) + 1, 40)
    ends = np.sort(random.choice(nodes, (2, int(1.25 * count)), p=pull / pull.sum()), axis=0)
    pairs = random.permutation(np.unique((ends[0] * nodes + ends[1])[ends[0] < ends[1]]))[:count]
    assert len(pairs) == count
    return pairs // nodes, pairs % nodes, random.beta(2, 4, count).clip(0.001).round(3)


def write_generated(folder, edges):
    """The size of rcNet's functional network, at `edges=EDGES`. Returns the three files."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / name for name in (f"network-{edges}.tsv", "similarity.tsv", "associations.tsv")]
    if not files[0].exists():
        a, b, weight = random_edges(PHENOTYPES, 70_000, 1)
        _write(files[1], mim_a=a + 600_000, mim_b=b + 600_000, similarity=0.3 + 0.7 * weight)
        genes, phenotypes = np.random.default_rng(2).integers([[GENES], [PHENOTYPES]], size=(2, 1500))
        _write(files[2], entrez_id=genes + 1, mim=phenotypes + 600_000)
        a, b, weight = random_edges(GENES, edges, 0)
        _write(files[0], entrez_a=a + 1, entrez_b=b + 1, weight=weight)
    return files


def load_generated(graph, files):
    graph.load_interactions(files[0], "functional")
    graph.load_similarity(files[1], "generated")
    graph.load_associations(files[2], "2011")


def _write(file, **columns):
    pd.DataFrame(columns).to_csv(file.with_suffix(".part"), sep="\t", index=False)
    file.with_suffix(".part").replace(file)


def random_sets(genes, count, seed=0):
    random = np.random.default_rng(seed)
    return {f"set {k}": random.choice(genes, random.integers(5, 50), replace=False).tolist() for k in range(count)}
