"""Knowledge to test on."""

from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp

from kg.analytics.arrays import sparse, undirected
from kg.analytics.knowledge import Knowledge
from kg.analytics.network import Network

PAPERS = Path(__file__).parents[3] / "shared" / "data" / "papers-2011"


def knowledge_of(G, P, A):
    genes, phenotypes = [f"g{at}" for at in range(A.shape[0])], [f"p{at}" for at in range(A.shape[1])]
    networks = Network(sp.csr_array(G)), Network(sp.csr_array(P))
    return Knowledge(genes, phenotypes, *networks, sp.csr_array(A), np.arange(A.shape[1]))


def weights(random, shape, density):
    return random.uniform(0.1, 1, shape) * (random.random(shape) < density)


def network(random, size, density):
    """Two components or more, and some isolated nodes."""
    part = random.choice(3, size, p=[0.65, 0.25, 0.1]) if size > 4 else np.zeros(size)
    upper = np.triu(weights(random, (size, size), density) * (part[:, None] == part) * (part < 2), 1)
    return upper + upper.T


def matrices(genes=60, phenotypes=30, associated=0.02, density=0.2, seed=0):
    random = np.random.default_rng(seed)
    G, P = 3 * network(random, genes, density), network(random, phenotypes, min(2 * density, 1))
    return G, P, weights(random, (genes, phenotypes), associated)


def gene_sets(size, count=6):
    random = np.random.default_rng(1)
    genes = 4 * weights(random, (size, count), np.linspace(0, 0.3, count))
    genes[random.integers(size, size=count), np.arange(count)] = 1
    return genes


def modular(modules=40, size=25, seed=0):
    """Each module of genes belongs to five similar phenotypes. Hubs join the modules."""
    random, n, m = np.random.default_rng(seed), modules * size, modules * 5

    def clustered(nodes, width, inside, across):
        first, pull = random.integers(nodes, size=inside), random.pareto(2, nodes) + 1
        second = first // width * width + random.integers(width, size=inside)
        far = random.choice(nodes, (2, across), p=pull / pull.sum())
        return undirected(np.r_[first, far[0]], np.r_[second, far[1]], random.uniform(0.3, 1, inside + across), nodes)

    phenotypes = random.integers(m, size=2 * m)
    A = sparse(phenotypes // 5 * size + random.integers(size, size=2 * m), phenotypes, 1, (n, m))
    return knowledge_of(clustered(n, size, 3 * n, n), clustered(m, 5, 2 * m, m // 2), A)


def papers_table(name):
    return pd.read_csv(PAPERS / f"{name}.tsv", sep="\t", dtype=str)


def papers():
    genes, phenotypes = list(papers_table("genes").hprd_id), list(papers_table("diseases").mim)
    gene, phenotype, n, m = pd.Index(genes).get_indexer, pd.Index(phenotypes).get_indexer, len(genes), len(phenotypes)
    edges, similar, pairs = map(papers_table, ("interactions", "similarity", "associations-2007"))
    G = undirected(gene(edges.hprd_id_a), gene(edges.hprd_id_b), np.ones(len(edges)), n)
    P = undirected(phenotype(similar.mim_a), phenotype(similar.mim_b), similar.similarity.to_numpy(float), m)
    A = sparse(gene(pairs.hprd_id), phenotype(pairs.mim), 1, (n, m))
    return Knowledge(genes, phenotypes, Network(G), Network(P), A, np.arange(m))
