"""Fold enrichment, paths and modules against literal versions."""

from itertools import pairwise
from math import comb

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.stats import false_discovery_control

from kg.analytics.coherence import Coherence
from kg.analytics.evaluation import gene_sets
from kg.analytics.methods import METHODS
from kg.analytics.modules import PUSH_THRESHOLD, TELEPORT, approximate_pagerank, enrichment, nibble
from kg.analytics.network import Network
from kg.analytics.paths import STEP_COST, strongest_paths

from . import literal
from .graphs import knowledge_of, matrices, modular

G, P, A = matrices(120, 80, 0.015, density=0.1)
KNOWLEDGE = knowledge_of(G, P, A)
LINKED, ISOLATED = np.flatnonzero(G.any(axis=1)), np.flatnonzero(~G.any(axis=1))


def top_twenty(values):
    return [at for at in np.argsort(-values)[:20] if values[at] > 0]


@pytest.mark.parametrize("hide", [False, True])
@pytest.mark.parametrize("target", np.flatnonzero(A.any(axis=0))[:4])
def test_fold_enrichment(target, hide):
    g, K = A[:, [target]], literal.kernel(P, 0.9)
    genes = top_twenty((literal.kernel(G, 0.9) @ g * ~((g > 0) & hide))[:, 0] * A.any(axis=1))
    links = np.array([np.count_nonzero(A[genes][:, top_twenty(column * A.any(axis=0))]) for column in K.T])
    others, density = np.delete(links, target), (A[A.any(axis=1)][:, A.any(axis=0)] > 0).mean()

    (found,) = Coherence(METHODS["rcnet-corr"](KNOWLEDGE)).subnetworks(g, [target], g > 0 if hide else None)
    assert found.genes.tolist() == genes
    assert found.phenotypes.tolist() == top_twenty(K[:, target] * A.any(axis=0))
    assert found.fold_enrichment == pytest.approx(links[target] / (20 * 20 * density))
    assert found.z_score == pytest.approx(literal.divided(links[target] - others.mean(), others.std()))


@pytest.mark.parametrize("name", ["rcnet-corr", "cipher-sp"])
def test_true_targets_have_high_z_scores(name):
    knowledge = modular()
    cases = [*gene_sets.known_sets(knowledge), gene_sets.SetCase("unknown", ["g0"])]
    *scores, unknown = gene_sets.z_scores(METHODS[name](knowledge), cases, True)
    assert np.mean(scores) > 1 and np.isnan(unknown)


def test_strongest_paths():
    steps, target = literal.normalised(G) * np.exp(-STEP_COST), LINKED[0]
    best = np.eye(120)[target]
    for _ in range(120):
        best = np.maximum(best, (steps * best).max(axis=1))
    for source, path in enumerate(strongest_paths(KNOWLEDGE.network, target, np.arange(120))):
        assert path[:1] + path[-1:] == ([source, target] if best[source] else [])
        assert not path or np.prod([steps[step] for step in pairwise(path)]) == pytest.approx(best[source])


@pytest.mark.parametrize("scale", [1e-12, 1, 1e9])
@pytest.mark.parametrize("seed", LINKED[:5])
def test_nibble_is_the_best_sweep_cut_of_pagerank(seed, scale):
    strength, network = G.sum(axis=1), Network(sp.csr_array(G * scale))
    lazy = (np.eye(120) + literal.divided(G, strength[:, None])) / 2
    exact = np.linalg.solve(np.eye(120) - (1 - TELEPORT) * lazy.T, TELEPORT * np.eye(120)[seed])
    shortfall = exact - approximate_pagerank(network, seed)
    assert shortfall.min() > -1e-12 and (shortfall <= PUSH_THRESHOLD * strength / G[G > 0].mean() + 1e-12).all()

    def conductance(genes):
        inside = np.isin(np.arange(120), genes)
        return G[inside][:, ~inside].sum() / min(strength[inside].sum(), strength[~inside].sum())

    order = top_twenty(literal.divided(exact, strength))
    best, found = min((order[:size] for size in range(3, 21)), key=conductance), nibble(network, seed, 3, 20)
    assert set(found.genes) == set(best)
    assert found.conductance == pytest.approx(conductance(best))


def test_a_seed_with_too_few_genes_in_reach_has_no_module():
    assert nibble(KNOWLEDGE.network, ISOLATED[0], 2, 20) is None
    assert nibble(KNOWLEDGE.network, LINKED[0], 119, 120) is None


def test_enrichment_is_hypergeometric():
    members = np.random.default_rng(0).random((80, 30)) < 0.15
    members[:8, 0] = True
    sizes, overlaps = members.sum(axis=0).tolist(), members[:10].sum(axis=0).tolist()
    p_values = [
        sum(comb(size, k) * comb(80 - size, 10 - k) for k in range(overlap, 11)) / comb(80, 10) if overlap > 1 else 1
        for size, overlap in zip(sizes, overlaps, strict=True)
    ]
    found = enrichment(np.arange(10), sp.csr_array(members))
    assert found["p_value"].is_monotonic_increasing and len(found) == sum(overlap > 1 for overlap in overlaps)
    np.testing.assert_allclose(found["p_value"], np.array(p_values)[found["function"]])
    np.testing.assert_allclose(found["fdr"], false_discovery_control(p_values)[found["function"]])
    assert enrichment(np.array([0]), sp.csr_array(members)).empty
