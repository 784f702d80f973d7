"""The parts of `learned`, against their formulas and against leaks."""

import json
from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.optimize import minimize
from scipy.special import logsumexp

from kg.analytics.arrays import indicator
from kg.analytics.errors import AnalysisError
from kg.analytics.evidence import KINDS
from kg.analytics.evidence.facts import Profile
from kg.analytics.methods import METHODS
from kg.analytics.models import regression
from kg.analytics.models.weights import DiagnosisWeights, DiscoveryWeights

from .evidence import SIGNS, Facts, random_weights, with_evidence
from .graphs import gene_sets, knowledge_of, matrices

PLAIN = knowledge_of(*matrices(60, 30, 0.03))
KNOWLEDGE = with_evidence(PLAIN)
ANNOTATIONS = KNOWLEDGE.terms.annotations


def learned(knowledge):
    return METHODS["learned"](knowledge)


def test_both_directions_read_the_same_lifts():
    values = learned(KNOWLEDGE).discovery.values
    by_gene = dict(values.log_lifts(values.seeds(KNOWLEDGE.queries(np.arange(30)))))
    by_phenotype = dict(values.means_over_sets(np.eye(60), None))
    assert len(by_gene) == 14
    for lift, logarithms in by_gene.items():
        has_floor = lift.kind in ("expression", "mouse", "constraint")  # in one direction
        compared = logarithms > (np.log(0.51) if has_floor else -np.inf)
        np.testing.assert_allclose(by_phenotype[lift].T[compared], logarithms[compared], atol=1e-3, err_msg=lift.name)


def test_patients_in_a_block_score_as_alone():
    method, patients = learned(KNOWLEDGE), ANNOTATIONS.patients(ANNOTATIONS.direct[:6], ANNOTATIONS.direct[6:12])
    alone = np.hstack([method.score_genes(patients[[at]]) for at in range(6)])
    np.testing.assert_allclose(method.score_genes(patients), alone, atol=1e-5)


def test_a_hidden_gene_scores_alike_whichever_diseases_it_has():
    gene = KNOWLEDGE.disease_genes[0]
    query, moved = indicator([gene], 60), KNOWLEDGE.associations.toarray()
    moved[gene] = np.roll(moved[gene], 7)
    methods = learned(KNOWLEDGE), learned(replace(KNOWLEDGE, associations=sp.csr_array(moved)))
    np.testing.assert_allclose(*(method.score_phenotypes(query, query > 0) for method in methods), rtol=1e-4)
    assert not np.allclose(*(method.score_phenotypes(query) for method in methods), rtol=0.1)


def test_a_later_phenotype_scores_as_a_known_one_with_its_terms():
    twin = int(np.flatnonzero(np.diff(KNOWLEDGE.genes_of.indptr) == 0)[0])
    terms = ANNOTATIONS.direct[[twin]].toarray()
    terms[0, SIGNS:] = KNOWLEDGE.terms.modes[twin]
    later = ANNOTATIONS.new_diseases(sp.csr_array(terms))
    known = learned(KNOWLEDGE).score_genes(KNOWLEDGE.queries(np.array([twin])))
    np.testing.assert_allclose(learned(KNOWLEDGE).score_genes(later), known, rtol=1e-3)
    scores = learned(KNOWLEDGE.with_phenotypes(["later"], later, np.arange(31))).score_phenotypes(gene_sets(60))
    np.testing.assert_allclose(scores[30], scores[twin], rtol=1e-3)


def test_it_works_without_any_further_evidence():
    bare = with_evidence(PLAIN, bare=True)
    phenotype = int(np.argmax(np.diff(PLAIN.genes_of.indptr)))
    scores = learned(bare).score_genes(bare.queries(np.array([phenotype])))
    assert scores[scores < 1].sum() == pytest.approx(1, abs=1e-4)
    assert learned(bare).score_phenotypes(gene_sets(60)).sum(axis=0) == pytest.approx(1, abs=1e-4)


def test_the_fit_finds_the_optimum_of_its_loss():
    random = np.random.default_rng(1)
    tables = [random.normal(size=(size, 2)) + np.eye(size, 1) * [1, -0.5] for size in random.integers(2, 30, 80)]
    cases = [
        regression.Case({"a": rows[:, 0], "b": rows[:, 1]}, np.r_[1, np.full(len(rows) - 1, 8)], random.random())
        for rows in tables
    ]

    def loss(w):
        pairs = zip(cases, tables, strict=True)
        misses = (case.weight * (logsumexp(rows @ w, b=case.stands_for) - rows[0] @ w) for case, rows in pairs)
        return sum(misses) + regression.PENALTY * w @ w / 2

    assert list(regression.fit(cases).values()) == pytest.approx(minimize(loss, np.zeros(2)).x, abs=1e-3)


def test_damping_takes_down_high_probabilities_alone_and_keeps_their_order():
    methods = (
        learned(with_evidence(PLAIN, discovery_weights=replace(random_weights(), damping=one))) for one in (0, 0.3)
    )
    plain, damped = (method.findings(PLAIN.queries(np.array([3]))).discovery[:, 0] for method in methods)
    expected = np.where(plain > 1e-3, 1e-3**0.3 * plain**0.7, plain)
    np.testing.assert_allclose(damped, expected / expected.sum(), rtol=1e-4)
    assert damped.max() < plain.max()


def test_weights_must_match_the_features():
    def stored(weights):
        return json.loads(weights.to_json())

    for kinds in KINDS, {"gene", "inheritance"}:
        assert DiscoveryWeights.from_data(stored(random_weights(kinds))) == random_weights(kinds)
    renamed, lacking, diagnosis = (
        stored(random_weights()),
        stored(random_weights()),
        stored(KNOWLEDGE.clinic().weights),
    )
    renamed["genes"]["mouse: count"] = renamed["genes"].pop("mouse: number")
    del lacking["phenotypes"]["network: two steps, near"]
    diagnosis["weights"]["renamed"] = diagnosis["weights"].pop("onset")
    with pytest.raises(AnalysisError, match="'mouse: count', which is no feature"):
        DiscoveryWeights.from_data(renamed)
    with pytest.raises(AnalysisError, match="'network: two steps, near' has no weight"):
        DiscoveryWeights.from_data(lacking)
    with pytest.raises(AnalysisError, match="'renamed'"):
        DiagnosisWeights.from_data(diagnosis)


def test_constraint_without_chromosome_x_does_not_count_against_it():
    facts = Facts(5)  # the last is on X
    facts.profile = lambda name: Profile(np.array([[0.2] * 4] + [[np.nan] * 4] * 4), [])
    assert list(KINDS["constraint"].prepare(facts)["is_unmeasured"]) == [0, 1, 1, 1, 0]
