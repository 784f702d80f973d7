"""The parts of `learned`, against their formulas and against leaks."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.optimize import minimize
from scipy.special import logsumexp

from analytics.arrays import indicator, sparse
from analytics.evidence import Evidence
from analytics.learning import training
from analytics.learning.features import Features
from analytics.learning.gene_data import gene_data
from analytics.learning.model import Model
from analytics.methods import METHODS
from analytics.terms import Annotations

from .graphs import gene_sets, knowledge_of, matrices, weights

RANDOM = np.random.default_rng(0)
TERMS = sp.csr_array(np.hstack([weights(RANDOM, (31, 40), 0.2), np.zeros((31, 3))]))  # the last three are the modes
MODES = RANDOM.random((31, 3)) < 0.3
PLAIN = knowledge_of(*matrices(60, 30, 0.03))
EVIDENCE = Evidence(
    Model("2000", 0, {}, {}),
    gene_data(
        RANDOM.random(60) < 0.9,
        RANDOM.random(60) < 0.2,
        {kind: sp.csr_array(RANDOM.random((60, 9)) < 0.2, dtype=float) for kind in ("functions", "groups")},
        {
            "expression": RANDOM.random((60, 5)),
            "mouse": RANDOM.random((60, 4)).round(),
            "constraint": RANDOM.random((60, 4)),
        },
    ),
    Annotations(TERMS[:30], sp.eye_array(43, format="csr")),
    sparse([40, 41, 42], [0, 1, 2], 1, (43, 3)),
    MODES[:30],
)
NAMES = Features(PLAIN, EVIDENCE).names
MODEL = Model("2000", 0, {name: tuple(RANDOM.random(2)) for name in NAMES}, dict.fromkeys(NAMES, 0.5))
KNOWLEDGE = replace(PLAIN, evidence=replace(EVIDENCE, model=MODEL))


def learned(knowledge):
    return METHODS["learned"](knowledge)


def test_both_directions_read_the_same_lifts():
    features, profiles = learned(KNOWLEDGE).features, ("expression", "mouse")  # one direction has a floor under those
    by_gene = dict(features.of_genes(KNOWLEDGE.queries(np.arange(30)), NAMES)[0])
    by_phenotype = dict(features.of_set_means(np.eye(60), None, NAMES))
    assert len(by_gene) == 9
    for name, values in by_gene.items():
        unfloored = values > np.log(0.51) if name.startswith(profiles) else np.ones(values.shape, bool)
        np.testing.assert_allclose(by_phenotype[name].T[unfloored], values[unfloored], atol=1e-3, err_msg=name)


def test_queries_in_a_block_score_as_alone():
    method, genes = learned(KNOWLEDGE), gene_sets(60)
    for queries in KNOWLEDGE.queries(np.arange(6)), EVIDENCE.annotations.queries(TERMS[:6]):
        alone = np.hstack([method.score_genes(queries[[at]]) for at in range(6)])
        np.testing.assert_allclose(method.score_genes(queries), alone, atol=1e-5)
    alone = np.hstack([method.score_phenotypes(one[:, None], one[:, None] > 0) for one in genes.T])
    np.testing.assert_allclose(method.score_phenotypes(genes, genes > 0), alone, atol=1e-5)
    mixture = np.linspace(-1, 2, 6)[:, None]
    np.testing.assert_allclose(method.response(genes @ mixture), method.response(genes) @ mixture, atol=1e-2)


def test_a_hidden_gene_scores_alike_whichever_diseases_it_has():
    gene = KNOWLEDGE.disease_genes[0]
    query, moved = indicator([gene], 60), KNOWLEDGE.associations.toarray()
    moved[gene] = np.roll(moved[gene], 7)
    methods = learned(KNOWLEDGE), learned(replace(KNOWLEDGE, associations=sp.csr_array(moved)))
    np.testing.assert_allclose(*(method.score_phenotypes(query, query > 0) for method in methods), rtol=1e-4)
    assert not np.allclose(*(method.score_phenotypes(query) for method in methods), rtol=0.1)


def test_a_later_phenotype_scores_as_a_known_one_with_its_terms():
    twin = int(np.flatnonzero(np.diff(KNOWLEDGE.genes_of.indptr) == 0)[0])
    terms = TERMS[[twin]].toarray()
    terms[0, 40:] = MODES[twin]
    later = EVIDENCE.annotations.queries(sp.csr_array(terms), of_patients=False)
    known = learned(KNOWLEDGE).score_genes(KNOWLEDGE.queries(np.array([twin])))
    np.testing.assert_allclose(learned(KNOWLEDGE).score_genes(later), known, rtol=1e-3)
    scores = learned(KNOWLEDGE.with_phenotypes(["later"], later, np.arange(31))).score_phenotypes(gene_sets(60))
    np.testing.assert_allclose(scores[30], scores[twin], rtol=1e-3)


def test_it_works_without_any_further_evidence():
    bare = replace(PLAIN, evidence=Evidence(MODEL, gene_data(np.zeros(60), np.zeros(60), {}, {})))
    phenotype = int(np.argmax(np.diff(PLAIN.genes_of.indptr)))
    scores = learned(bare).score_genes(bare.queries(np.array([phenotype])))
    assert scores[scores < 1].sum() == pytest.approx(1, abs=1e-4)
    assert learned(bare).score_phenotypes(gene_sets(60)).sum(axis=0) == pytest.approx(1, abs=1e-4)


def test_the_fit_finds_the_optimum_of_its_loss():
    random = np.random.default_rng(1)
    tables = [random.normal(size=(size, 2)) + np.eye(size, 1) * [1, -0.5] for size in random.integers(2, 30, 80)]
    cases = [
        training.Case({"a": rows[:, 0], "b": rows[:, 1]}, np.r_[1, np.full(len(rows) - 1, 8)], random.random())
        for rows in tables
    ]

    def loss(w):
        pairs = zip(cases, tables, strict=True)
        misses = (case.weight * (logsumexp(rows @ w, b=case.stands_for) - rows[0] @ w) for case, rows in pairs)
        return sum(misses) + training.PENALTY * w @ w / 2

    assert list(training.fit(cases).values()) == pytest.approx(minimize(loss, np.zeros(2)).x, abs=1e-3)
