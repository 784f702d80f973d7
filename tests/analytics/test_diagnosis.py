"""The diagnosis, against its formulas and its promises."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit, logsumexp, softmax

from kg.analytics.arrays import sparse
from kg.analytics.errors import AnalysisError
from kg.analytics.methods.learned import Learned
from kg.analytics.models.weights import DiagnosisWeights
from kg.analytics.patients.diagnosis import NOT_STATED, fit_diagnosis

from .evidence import SIGNS, clinic_of, solved_cases, term_rows, with_evidence
from .graphs import knowledge_of, matrices

KNOWLEDGE = with_evidence(knowledge_of(*matrices(60, 30, 0.03)))
ANNOTATIONS = KNOWLEDGE.terms.annotations
LINKS = KNOWLEDGE.associations.toarray() > 0
CLOSURE = ANNOTATIONS.closure.toarray()
FREQUENCY = np.where(ANNOTATIONS.direct.toarray() < 0, 0.6, ANNOTATIONS.direct.toarray())
IMPLIED = np.array([[max(row * CLOSURE[:, term]) for term in range(len(CLOSURE))] for row in FREQUENCY])
PATIENTS = [([30], []), ([12, 25, 38], []), ([12, 25, 38], [17, 33])]


def learned(**changes):
    return Learned(replace(KNOWLEDGE, clinic=lambda: clinic_of(KNOWLEDGE, **changes)))


def patient(present, absent=(), is_female=False):
    return ANNOTATIONS.patients(term_rows(present), term_rows(absent), np.array([is_female]))


def features_of(method, query):
    return method.diagnosis.features.of(query, method.as_new_genes(query))


def odds_change(method, before, after):
    """For each disease, the change of its logit."""
    return (method.findings(after).differential.fit - method.findings(before).differential.fit)[0]


def literal_features(present, absent):
    """By the formulas of docs/methods.md, in loops over dense arrays."""
    having = (IMPLIED > 0).sum(axis=0)
    information = np.log(len(FREQUENCY) / np.where(having > 0, having, len(FREQUENCY)))
    below, counts = FREQUENCY @ CLOSURE, FREQUENCY.sum(axis=1)
    lifted = below / (counts[:, None] + 5) / (below.sum(axis=0) / counts.sum() + 1e-5)
    vectors = np.array([CLOSURE[term] * information for term in present])
    own = lifted @ (vectors / vectors.sum(axis=1, keepdims=True)).T
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    distinct = 1 / (units @ units.T).sum(axis=1)
    distinct /= np.sqrt(distinct.sum())

    squares = KNOWLEDGE.similarity.matrix.toarray() ** 2
    squares[squares < np.sort(squares, axis=1)[:, [-15]]] = 0
    look_alikes = np.array([row @ own / row.sum() if row.any() else own[at] for at, row in enumerate(squares)])
    family = np.array([own[first : first + 5].mean(axis=0) for first in np.arange(30) // 5 * 5])
    wider = np.array([own[at // 5 * 5 if counts[at // 5 * 5] > 2 else at] for at in range(30)])
    return {
        "signs": np.log(0.1 + 0.3 * own + 0.25 * wider + 0.2 * family + 0.25 * look_alikes) @ distinct,
        "signs of look-alikes": np.log(0.3 + look_alikes).sum(axis=1) / np.sqrt(len(present)),
        "frequency of signs": IMPLIED[:, present] @ distinct,
        "absent signs": np.log(1 - 0.9 * IMPLIED[:, absent]).sum(axis=1) / np.sqrt(max(len(absent), 1)),
        "breadth": np.log1p(counts),
    }


@pytest.mark.parametrize(("present", "absent"), PATIENTS)
def test_the_features_follow_their_formulas(present, absent):
    found = features_of(learned(), patient(present, absent)).diseases
    for name, expected in literal_features(present, absent).items():
        np.testing.assert_allclose(found[name][0], expected, atol=1e-4, err_msg=name)


@pytest.mark.parametrize(("present", "absent"), PATIENTS)
def test_the_probabilities_follow_their_formula(present, absent):
    method, query = learned(), patient(present, absent)
    found, weights = features_of(method, query), KNOWLEDGE.clinic().weights.features
    of_diseases, of_genes, of_pairs = (
        sum(weights[name] * values[0] for name, values in group.items()) for group in vars(found).values()
    )
    genes, diseases = np.nonzero(LINKS)
    wider = np.arange(30) // 5 * 5
    has_one_gene = KNOWLEDGE.clinic().is_omim & (LINKS.sum(axis=0) == 1)
    is_special_form = (wider != np.arange(30)) & has_one_gene[wider] & (LINKS & LINKS[:, wider]).any(axis=0)
    of_diseases += np.log(0.3) * is_special_form
    logits = of_diseases[diseases] + of_genes[np.unique(genes, return_inverse=True)[1]] + of_pairs
    evidence = [1, logsumexp(logits), np.sqrt(len(present))]
    known = expit(logit(0.8) + np.dot([weights[name] for name in weights if name.startswith("known")], evidence))
    with_genes = softmax(of_diseases + np.log(np.maximum(LINKS.sum(axis=0), 0.1)))[LINKS.any(axis=0)].sum()

    findings = method.findings(query)
    expected = np.bincount(genes, softmax(logits), 60) * known * with_genes
    np.testing.assert_allclose(findings.diagnosis[:, 0], expected, rtol=1e-3)
    assert findings.differential.diseases.sum() == pytest.approx(known, rel=1e-4)
    assert findings.discovery.sum() == pytest.approx(1 - known, rel=1e-3)


@pytest.mark.parametrize("absent", range(5, SIGNS, 3))
def test_an_absent_sign_lowers_just_the_diseases_that_have_it(absent):
    change = odds_change(learned(), patient([30]), patient([30], [absent]))
    assert (np.sign(change) == -np.sign(IMPLIED[:, absent])).all()


def test_weights_that_let_absent_signs_count_for_a_disease_are_refused():
    data = json.loads(KNOWLEDGE.clinic().weights.to_json())
    data["weights"]["absent signs"] = -0.1
    with pytest.raises(AnalysisError, match="absent signs"):
        DiagnosisWeights.from_data(data)


def test_sex_inheritance_and_onset_move_the_diseases_that_they_bear_on():
    method, clinic, modes = learned(), KNOWLEDGE.clinic(), KNOWLEDGE.terms.modes
    assert ((odds_change(method, patient([30]), patient([30], is_female=True)) < 0) == clinic.is_x_recessive).all()
    has_other = modes.any(axis=1) & ~modes[:, 0]
    assert ((odds_change(method, patient([30]), patient([30, SIGNS])) < -1) == has_other).all()

    onsets = np.eye(4)[np.arange(30) % 2 * 3]
    method = learned(onset_of_term=sparse([SIGNS + 2], [0], 1, (SIGNS + 3, 4)), onsets=onsets)
    by_onset = features_of(method, patient([30, SIGNS + 2])).diseases["onset"][0]
    assert by_onset[::2].min() > max(by_onset[1::2].max(), 0)


def test_a_modifier_yields_to_the_cause():
    disease = LINKS.sum(axis=0).argmax()
    pairs = learned().diagnosis.diseases
    modifier = np.flatnonzero(LINKS[:, disease])[0]
    methods = learned(), learned(contributing=sparse([modifier], [disease], 1, LINKS.shape))
    before, after = (method.findings(patient([30])).differential.pair_fit[0] for method in methods)
    is_its_pair = (pairs.pair_genes == modifier) & (pairs.pair_diseases == disease)
    np.testing.assert_allclose(after - before, np.log(0.1) * is_its_pair, atol=1e-5)


def test_solved_cases_teach_a_disease_new_signs_and_a_gene_its_first_disease():
    gene, disease = np.argwhere(LINKS)[0]
    signs, newcomer = np.flatnonzero(IMPLIED[disease, :SIGNS] == 0)[-3:], np.flatnonzero(~LINKS.any(axis=1))[0]
    cases = solved_cases(*[(gene, disease, signs)] * 3, (newcomer, -1, [20, 21]))
    before, after = learned(), learned(cases=cases)
    assert after.score_genes(patient(signs))[gene, 0] > 2 * before.score_genes(patient(signs))[gene, 0]
    assert before.findings(patient([20, 21])).diagnosis[newcomer, 0] == 0
    assert after.findings(patient([20, 21])).diagnosis[newcomer, 0] > 0.01
    assert after.diagnosis.similar_cases.cosines(patient([20, 21]))[0, 3] == pytest.approx(1)


def test_the_signs_to_check_are_new_and_differ_between_the_leaders():
    leaders = np.array([3, 11])
    present, absent = (np.flatnonzero(FREQUENCY[disease])[-1:] for disease in leaders)
    signs, frequencies = learned().diagnosis.signs.telling_apart(present, absent, leaders, np.array([0.5, 0.4]), 3)
    assert len(signs) == 3 and not CLOSURE[present][:, signs].any() and not CLOSURE[signs][:, absent].any()
    np.testing.assert_allclose(frequencies, IMPLIED[leaders][:, signs], rtol=1e-5)
    assert (abs(frequencies[0] - frequencies[1]) > 0.3).all()


def fitted(absent_of):
    """To patients who have three signs of their disease."""
    random, method = np.random.default_rng(0), learned()
    genes, diseases = np.tile(np.argwhere(LINKS), (3, 1)).T
    present = [random.permutation(np.flatnonzero(FREQUENCY[disease]))[:3] for disease in diseases]
    absent = [
        random.permutation(np.setdiff1d(absent_of(one), own))[:4] for one, own in zip(diseases, present, strict=True)
    ]
    patients = ANNOTATIONS.patients(term_rows(*present), term_rows(*absent))
    diseases[::2] = NOT_STATED
    cases = method.diagnosis.cases(patients, method.as_new_genes(patients), genes, diseases, np.ones(len(genes)))
    return fit_diagnosis(cases, "2000").features


def test_the_fit_gives_absent_signs_the_weight_that_they_earn_and_never_a_wrong_one():
    honest = fitted(lambda disease: np.flatnonzero(IMPLIED[disease, :SIGNS] == 0))
    typical = fitted(lambda disease: np.flatnonzero(FREQUENCY[disease]))
    assert honest["absent signs"] > 0.3 and typical["absent signs"] == 0.01
    assert honest["exact signs"] > 0.5
