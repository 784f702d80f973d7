"""Diagnosis: the probability that a patient has each known disease, through each of its genes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kg.analytics.arrays import Array, once
from kg.analytics.models.regression import Case, fit, sample_negatives
from kg.analytics.models.weights import (
    ABSENT_SIGNS,
    KNOWN_FEATURES,
    PATIENT_FEATURES,
    PREVALENCE_FEATURES,
    SIGN_FEATURES,
    DiagnosisWeights,
)
from kg.analytics.patients.diseases import DiseaseTable
from kg.analytics.patients.features import DiagnosisFeatures, Fit
from kg.analytics.patients.signs import Signs
from kg.analytics.patients.similar_cases import SimilarCases
from kg.analytics.queries import PatientQuery

# Odds that are set and not fitted, as published cases hold next to none of these.
WITHOUT_A_GENE = 0.1
MODIFIER = 0.1  # or a susceptibility gene
OTHER_INHERITANCE = 0.05
SPECIAL_FORM = 0.3  # against the usual form of the same disease
# Authors list as absent the signs that are typical of the diagnosis, so a fit may find no weight against it.
LEAST_WEIGHT_OF_ABSENCE = 0.01
LARGEST_LOG_ODDS = 4.0  # however well the signs fit, a new disease may look just the same
DECIMALS = 3
NOT_RANKED, NOT_STATED = -1, -2  # in place of the position of a solved patient's gene or disease


@dataclass(frozen=True)
class Differential:
    """For q patients. Diseases' probabilities sum to `known`, and those of a disease's pairs to its own."""

    diseases: Array  # q × d
    pairs: Array  # q × pairs
    known: Array  # q: the probability of having any of these diseases
    fit: Array  # q × d: the logits of the diseases, apart from their genes
    pair_fit: Array  # q × pairs: their logits


class Diagnosis:
    """A softmax over the pairs of a disease and its gene, and a logistic regression for whether it is any of them.

    What is known of genes only moves probability between the diseases that have one.
    """

    def __init__(self, diseases: DiseaseTable) -> None:
        self.diseases, self.features = diseases, DiagnosisFeatures(diseases)
        self.signs, self.similar_cases = Signs(diseases), SimilarCases(diseases)
        self._weights = diseases.clinic.weights.features

    def differential(self, patients: PatientQuery, discovery: Array, prior: float) -> Differential:
        """`discovery` is n × q, as the features take it. `prior` is the chance beforehand of a known disease."""
        diseases, found = self.diseases, self.features.of(patients, discovery)
        fit = _weighted(found.diseases, self._weights)
        fit += np.log(SPECIAL_FORM, dtype=np.float32) * diseases.is_special_form
        fit += np.log(OTHER_INHERITANCE, dtype=np.float32) * self.have_other_inheritance(patients)
        by_disease = np.exp(fit - fit.max(axis=1, keepdims=True))
        has_genes = diseases.gene_counts > 0
        by_disease *= np.where(has_genes, diseases.gene_counts, WITHOUT_A_GENE).astype(np.float32)
        by_disease /= by_disease.sum(axis=1, keepdims=True)

        pair_fit, sign_counts = self._pair_logits(found, fit), self.sign_counts(patients)
        pairs, evidence = _softmax_of_rows(pair_fit)
        log_odds = _weighted(_known_features(evidence, sign_counts), self._weights)
        odds = prior * np.exp(np.clip(log_odds, -LARGEST_LOG_ODDS, LARGEST_LOG_ODDS, dtype=float))
        known = (odds / (odds + 1 - prior) * (sign_counts > 0)).astype(np.float32)
        pairs *= (known * (by_disease @ has_genes.astype(np.float32)))[:, None]
        probabilities = (diseases.pairs_by_disease @ pairs.T).T + by_disease * ~has_genes * known[:, None]
        return Differential(probabilities, pairs, known, fit, pair_fit)

    def by_gene(self, differential: Differential) -> Array:
        """n × q."""
        return np.asarray(self.diseases.pairs_by_gene @ differential.pairs.T)

    def have_other_inheritance(self, patients: PatientQuery) -> Array:
        """q × d: where both state a mode of inheritance, and none is the same."""
        modes = self.diseases.modes
        stated = (patients.present.T @ self.diseases.mode_of_term).toarray().astype(np.float32)
        return np.asarray(stated.any(axis=1)[:, None] & modes.any(axis=1) & (stated @ modes.T == 0))

    def log_odds(self, patient: PatientQuery, discovery: Array, disease: int) -> dict[str, float]:
        """The part of each group of features in the log-odds of one disease against the average disease."""
        features = self.features.of(patient, discovery).diseases
        parts = {name: self._weights[name] * float(one[0, disease] - one.mean()) for name, one in features.items()}
        parts[ABSENT_SIGNS] = self._weights[ABSENT_SIGNS] * float(features[ABSENT_SIGNS][0, disease])
        groups = {"the signs": SIGN_FEATURES, "how common the disease is": PREVALENCE_FEATURES} | {
            name: (name,) for name in PATIENT_FEATURES
        }
        other_inheritance = float(np.log(OTHER_INHERITANCE) * self.have_other_inheritance(patient)[0, disease])
        special_form = float(np.log(SPECIAL_FORM) * self.diseases.is_special_form[disease])
        set_odds = {"inheritance": other_inheritance, "a special form of another disease": special_form}
        return {group: sum(parts[name] for name in names) for group, names in groups.items()} | set_odds

    def cases(
        self, patients: PatientQuery, discovery: Array, genes: Array, diseases: Array, weights: Array
    ) -> list["SolvedCase"]:
        """What these solved patients teach."""
        table, found = self.diseases, self.features.of(patients, discovery)
        gene_of_pair, counts = self.features.gene_of_pair, self.sign_counts(patients)
        crude_scores = (found.diseases["signs"] + found.diseases["exact signs"])[:, table.pair_diseases]
        cases = []
        for at in np.flatnonzero(counts).tolist():
            answers = np.flatnonzero(table.pair_genes == genes[at])
            exact = answers[table.pair_diseases[answers] == diseases[at]]
            answers = exact if len(exact) else answers
            rows, stands_for = sample_negatives(crude_scores[at], answers, answers)
            groups = (found.diseases, table.pair_diseases[rows]), (found.genes, gene_of_pair[rows]), (found.pairs, rows)
            values: dict[Hashable, Array] = {
                name: one[min(at, len(one) - 1), columns] for group, columns in groups for name, one in group.items()
            }
            is_known = None if diseases[at] == NOT_STATED and len(answers) else bool(len(exact))
            cases.append(SolvedCase(Case(values, stands_for, weights[at], len(answers)), counts[at], is_known))
        return cases

    def _pair_logits(self, found: Fit, fit: Array) -> Array:
        logits = np.take(fit, self.diseases.pair_diseases, axis=1)
        logits += np.take(_weighted(found.genes, self._weights), self.features.gene_of_pair, axis=1)
        logits += _weighted(found.pairs, self._weights) + self._role_offsets
        return np.asarray(logits)

    def sign_counts(self, patients: PatientQuery) -> Array:
        """q: how many of each patient's terms say anything of a disease's signs."""
        return np.diff(self.diseases.annotations.informative(patients.present.T.tocsr()).indptr)

    @once
    def _role_offsets(self) -> Array:
        is_contributing = self.diseases.at_pairs(self.diseases.clinic.contributing) > 0
        return np.asarray(np.log(MODIFIER) * is_contributing, np.float32)


@dataclass(frozen=True)
class SolvedCase:
    """A patient to learn from. Of a gene that the release lacks, no pair is found."""

    pairs: Case
    signs: int
    is_known: bool | None  # whether the release has the patient's disease with that gene, if that can be told


def fit_diagnosis(cases: Sequence[SolvedCase], through: str) -> DiagnosisWeights:
    """The weights that best explain these patients. An absent sign is never let to count for a disease."""
    answered = [case.pairs for case in cases if case.pairs.found]
    weights = fit(answered)
    if weights[ABSENT_SIGNS] < LEAST_WEIGHT_OF_ABSENCE:
        others = [name for name in weights if name != ABSENT_SIGNS]
        weights = fit([replace(case, values={name: case.values[name] for name in others}) for case in answered])
        weights[ABSENT_SIGNS] = LEAST_WEIGHT_OF_ABSENCE
    rounded = {name: round(weight, DECIMALS) for name, weight in (weights | _fit_known(cases, weights)).items()}
    return DiagnosisWeights.from_data({"through": through, "cases": len(cases), "weights": rounded})


def _fit_known(cases: Sequence[SolvedCase], weights: dict[str, float]) -> dict[str, float]:
    """Known and unknown diseases weigh the same in all, so that the result is a Bayes factor for any prior."""
    told = [case for case in cases if case.is_known is not None]
    totals = {side: sum(case.pairs.weight for case in told if case.is_known == side) for side in (True, False)}
    if not all(totals.values()):
        return dict.fromkeys(KNOWN_FEATURES, 0.0)
    choices = []
    for case in told:
        evidence = np.logaddexp.reduce(case.pairs.logits(weights) + np.log(case.pairs.stands_for))
        features = _known_features(np.array([evidence]), np.array([case.signs]))
        order = slice(None, None, 1 if case.is_known else -1)
        values: dict[Hashable, Array] = {name: np.append(value, 0)[order] for name, value in features.items()}
        weight = case.pairs.weight * sum(totals.values()) / 2 / totals[bool(case.is_known)]
        choices.append(Case(values, np.ones(2), weight))
    return fit(choices)


def _known_features(evidence: Array, sign_counts: Array) -> dict[str, Array]:
    """`evidence` is the logarithm of the sum of the pairs' odds."""
    return dict(zip(KNOWN_FEATURES, (np.ones(len(evidence)), evidence, np.sqrt(sign_counts)), strict=True))


def _softmax_of_rows(logits: Array) -> tuple[Array, Array]:
    """With the logarithm of each row's sum."""
    largest = logits.max(axis=1, keepdims=True)
    probabilities = np.exp(logits - largest)
    sums = probabilities.sum(axis=1, keepdims=True)
    probabilities /= sums
    return probabilities, (largest + np.log(sums))[:, 0]


def _weighted(features: dict[str, Array], weights: dict[str, float]) -> Array:
    total = np.zeros(np.broadcast_shapes(*(values.shape for values in features.values())), np.float32)
    for name, values in features.items():
        total += weights[name] * values
    return total
