"""Each fast method against its literal version."""

import numpy as np
import pytest
import scipy.sparse as sp

from kg.analytics.methods import METHODS, rcnet
from kg.analytics.network import BULK, EXACT
from kg.analytics.queries import GeneQuery

from . import literal
from .graphs import gene_sets, knowledge_of, matrices, weights

GRAPHS = {
    "few disease genes": matrices(60, 40, 0.01),
    "many disease genes": matrices(60, 12, 0.1, seed=1),
    "long paths": matrices(70, 50, 0.004, density=0.035, seed=2),
    "no edges": matrices(8, 6, 0.3, density=0, seed=3),
    "no associations": matrices(8, 6, 0, seed=4),
    "tiny": matrices(3, 2, 0.7, density=1, seed=5),
    "one of each": matrices(1, 1, 1),
    "one gene for all": (*matrices(9, 7, density=0.5)[:2], np.outer(np.eye(9)[0], np.full(7, 0.7))),
}
BALANCES = [{"alpha": 0, "beta": 0}, {"alpha": 0.99, "beta": 0.99}, {"alpha": 0.5, "beta": 0.1}]
SETTINGS = {
    "rcnet": [*BALANCES, {"kappa": 2}],
    "rcnet-corr": BALANCES,
    "rcnet-lap": BALANCES,
    "guo": [{"alpha": 0}, {"alpha": 0.99}, {"cut": 0}],
    "prince": [{"alpha": 0}, {"alpha": 0.99}],
    "rwr": [{"restart": 0.1, "jump": 0.9}, {"restart": 0.9, "jump": 0.1}],
}

on_graphs = pytest.mark.parametrize("graph", GRAPHS)
in_accuracies = pytest.mark.parametrize("accuracy", [EXACT, BULK], ids=["exact", "bulk"])


def of_methods(names):
    return pytest.mark.parametrize(
        ("name", "given"), [(name, given) for name in names for given in [{}, *SETTINGS.get(name, [])]], ids=str
    )


def assert_close(column, expected, name, accuracy):
    # Ridge always works exactly, but its small penalty magnifies the error.
    error = 2000 * EXACT.tolerance if name == "rcnet" else 200 * accuracy.tolerance
    np.testing.assert_allclose(np.nan_to_num(column), expected, rtol=0, atol=error * max(np.abs(expected).max(), 0.01))


def check_phenotypes(name, given, graph, accuracy, hide, coarsest):
    (G, P, A), genes = GRAPHS[graph], gene_sets(len(GRAPHS[graph][0]))
    hidden = (genes > 0) & hide
    found = METHODS[name](knowledge_of(G, P, A), accuracy, **given).score_phenotypes(genes, hidden if hide else None)
    for column, g, gone in zip(found.T, genes.T, hidden.T, strict=True):
        visible = A * ~gone[:, None]
        # Without a path to a visible gene, correlations and penalties differ, but say nothing about the query.
        if not (g @ literal.kernel(G, given.get("alpha", 0.5)) @ visible).any():
            assert np.isnan(column).all()
        elif name == "rcnet-corr":
            # The fainter a column, the less of its shape is known.
            norms = np.linalg.norm(visible @ literal.kernel(P, given.get("beta", 0.9)), axis=0)
            error = np.abs(column - literal.rcnet_corr(G, P, visible, g, **given))
            assert (error * np.minimum(norms, 1) <= 50 * coarsest.tolerance).all()
            assert np.abs(column).max() <= 1.001 and not column[norms == 0].any()
        else:
            assert_close(column, literal.TO_PHENOTYPES[name](G, P, visible, g, **given), name, coarsest)


def check_genes(method, queries, columns):
    matches = method.knowledge.associations @ queries.similarity.toarray()
    for column, expected, match in zip(method.score_genes(queries).T, columns, matches.T, strict=True):
        if not (match if method.name.startswith("cipher") else expected).any():
            assert np.isnan(column).all()
        else:
            assert not np.isnan(column).any()
            assert_close(column, expected, method.name, method.accuracy)


@on_graphs
@in_accuracies
@pytest.mark.parametrize("hide", [False, True], ids=["all", "hidden"])
@of_methods(literal.TO_PHENOTYPES)
def test_gene_sets(name, given, graph, accuracy, hide):
    check_phenotypes(name, given, graph, accuracy, hide, accuracy)


@on_graphs
@pytest.mark.parametrize("name", ["rcnet-corr", "rcnet-lap"])
def test_leaving_out_after_a_set_up_in_single_precision(name, graph, monkeypatch):
    monkeypatch.setattr(rcnet, "LARGE_SET_UP", -1)
    check_phenotypes(name, {}, graph, EXACT, True, BULK)


@on_graphs
@in_accuracies
@of_methods(literal.TO_GENES)
def test_known_phenotypes(name, given, graph, accuracy):
    G, P, A = GRAPHS[graph]
    knowledge, chosen = knowledge_of(G, P, A), np.arange(len(P))[:8]
    expected = [literal.TO_GENES[name](G, P, A, t, **given) for t in chosen]
    check_genes(METHODS[name](knowledge, accuracy, **given), knowledge.queries(chosen), expected)


@on_graphs
@in_accuracies
@of_methods(literal.FROM_OUTSIDE)
def test_queries_from_outside(name, given, graph, accuracy):
    G, P, A = GRAPHS[graph]
    similarity = weights(np.random.default_rng(0), (len(P), 4), [0, 0.1, 0.5, 1])
    queries = GeneQuery(sp.csr_array(similarity))
    expected = [literal.FROM_OUTSIDE[name](G, P, A, column, **given) for column in similarity.T]
    check_genes(METHODS[name](knowledge_of(G, P, A), accuracy, **given), queries, expected)


@in_accuracies
@pytest.mark.parametrize("beta", [0.1, 0.5])
def test_a_long_chain_of_phenotypes_gives_no_false_correlations(beta, accuracy):
    G, _, A = matrices(60, 40, 0.1)
    P, A[:, 3:], genes = np.eye(40, k=1) + np.eye(40, k=-1), 0, gene_sets(60)[:, 3:]
    found = METHODS["rcnet-corr"](knowledge_of(G, P, A), accuracy, beta=beta).score_phenotypes(genes)
    expected = np.column_stack([literal.rcnet_corr(G, P, A, g, beta=beta) for g in genes.T])
    # Only phenotypes far down the chain, which the solver's error would drown, may go without a correlation.
    is_near = np.arange(40)[:, None] < 5
    assert (np.abs(expected[:5]) > 0.01).any()
    np.testing.assert_allclose(found, expected * (is_near | (found != 0)), atol=0.05)
    np.testing.assert_allclose(found[:3], expected[:3], atol=1e-4)
