"""Discovery: which gene will be found next for a disease, and which disease for a set of genes."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from kg.analytics.arrays import Array, Sparse, in_blocks, once, ratio
from kg.analytics.evidence.features import Feature, Lift, Reach
from kg.analytics.models.feature_values import FeatureValues
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.models.regression import Case, fit, sample_negatives
from kg.analytics.models.weights import DiscoveryWeights
from kg.analytics.queries import GeneQuery, LikenessQuery

CASES_AT_ONCE = 24
DECIMALS = 4
PENALTY, PENALTY_OF_DIFFERENCES = 2.0, 20.0
DAMPED_FROM = 1e-3  # a probability
CALIBRATION_FOLDS = 3


class Discovery:
    """Logits are weighted sums of features. Genes with and without a known disease have separate weights."""

    def __init__(self, knowledge: FullKnowledge) -> None:
        self._knowledge, self._weights = knowledge, knowledge.discovery_weights
        self.values = FeatureValues(knowledge, self._weights.genes)

    def gene_logits(self, queries: GeneQuery) -> tuple[Array, Array]:
        """n × q, and for each query whether it has any seed gene."""
        seeds = self.values.seeds(queries)
        factors = np.array(list(self.values.trait_factors(queries).values()), np.float32).reshape(-1, len(queries))
        logits = self._weighted_traits @ factors
        for lift, values in self.values.log_lifts(seeds):
            values *= self._gene_weights[lift][:, None]
            logits += values
        return logits, np.asarray(seeds[Reach.WIDE].any(axis=0))

    def calibrated(self, probabilities: Array) -> Array:
        """A disease's n × q probabilities. Evidence that agrees says less than its sum, so high ones fall."""
        is_high = probabilities > DAMPED_FROM
        probabilities[is_high] *= (DAMPED_FROM / probabilities[is_high]) ** self._weights.damping
        return ratio(probabilities, probabilities.sum(axis=0, dtype=float).astype(np.float32))

    def likeness(self, queries: LikenessQuery) -> Iterator[tuple[Lift, Array]]:
        """The n × q part of each lift in the logits of being like some genes. A gene's own traits do not count."""
        for lift, values in self.values.log_lifts(self.values.seeds(queries)):
            if lift.reach is not Reach.FAMILY:
                yield lift, max(self._weights.gene_sets[lift], 0) * values

    def log_odds(self, query: GeneQuery, gene: int) -> dict[Feature, float]:
        """Each feature's part in the log-odds of one gene against the average gene."""
        if isinstance(query, LikenessQuery):
            return {lift: float(part[gene, 0] - part.mean()) for lift, part in self.likeness(query)}
        factors = self.values.trait_factors(query)
        values: dict[Feature, Array] = {trait: self.values.traits[trait] * factors[trait][0] for trait in factors}
        for lift, logarithms in self.values.log_lifts(self.values.seeds(query)):
            values[lift] = logarithms[:, 0]
        weighted = {feature: self._gene_weights[feature] * values[feature] for feature in values}
        return {feature: float(part[gene] - part.mean()) for feature, part in weighted.items()}

    def phenotype_logits(self, genes: Array, hidden: Array | None) -> Array:
        """m × q, for the n × q weights of gene sets."""
        logits = np.zeros((len(self._knowledge.phenotypes), genes.shape[1]), np.float32)
        for feature, means in self.values.means_over_sets(genes, hidden):
            logits += self._weights.gene_sets[feature] * means
        return logits

    def single_gene_logits(self, phenotypes: GeneQuery) -> Array:
        """n × q: the same for the sets of one gene each, which is faster when all genes are wanted."""
        weights, logits = self._weights.gene_sets, np.zeros((len(self._knowledge.genes), len(phenotypes)), np.float32)
        factors = {trait: one for trait, one in self.values.trait_factors(phenotypes).items() if trait in weights}
        if factors:
            traits = np.column_stack([weights[trait] * self.values.traits[trait] for trait in factors])
            logits += traits @ np.array(list(factors.values()))
        for lift, values in self.values.log_lifts(self.values.seeds(phenotypes)):
            values *= weights[lift]
            logits += values
        return logits

    def response(self, genes: Array, hidden: Array | None) -> Array:
        """The same with sums in place of the logarithms of means, which is linear in the weights."""
        response = np.zeros((len(self._knowledge.phenotypes), genes.shape[1]))
        for feature, sums in self.values.sums_over_sets(genes, hidden):
            response += self._weights.gene_sets[feature] * sums
        return response

    @once
    def _gene_weights(self) -> dict[Feature, Array]:
        """Each feature's weight for each gene."""
        has_disease = self._knowledge.has_disease.astype(int)
        return {feature: np.array(pair, np.float32)[has_disease] for feature, pair in self._weights.genes.items()}

    @once
    def _weighted_traits(self) -> Array:
        """n × traits."""
        columns = [values * self._gene_weights[trait] for trait, values in self.values.traits.items()]
        return np.array(columns, np.float32).reshape(-1, len(self._knowledge.genes)).T


def gene_cases(values: FeatureValues, queries: GeneQuery, genes: Array, known: Sparse, weights: Array) -> list[Case]:
    """A case for each query, whose discovery is its one of `genes` (-1: not ranked). Its `known` genes do not compete.

    Each feature comes twice: as it is, and as its difference between genes with and without a disease.
    """
    has_disease = values.knowledge.has_disease

    def of_block(block: Array) -> list[Case]:
        seeds = values.seeds(queries[block])
        lifts, factors = dict(values.log_lifts(seeds)), values.trait_factors(queries[block])
        crude_scores = sum(lifts.values(), np.zeros((1, len(block)))) + has_disease[:, None]
        cases = []
        for column in np.flatnonzero(seeds[Reach.WIDE].any(axis=0)):
            query = block[column]
            rows, stands_for = sample_negatives(crude_scores[:, column], genes[query], known[[query]].indices)
            columns: dict[Hashable, Array] = {lift: logarithms[rows, column] for lift, logarithms in lifts.items()}
            for trait, factor in factors.items():
                columns[trait] = values.traits[trait][rows] * factor[column]
            for feature in values.features:
                columns[feature, "difference"] = columns[feature] * (has_disease[rows] - 0.5)
            cases.append(Case(columns, stands_for, weights[query]))
        return cases

    return [case for cases in in_blocks(of_block, np.flatnonzero(genes >= 0), CASES_AT_ONCE) for case in cases]


def gene_set_cases(values: FeatureValues, genes: Array, phenotypes: Array, weights: Array) -> list[Case]:
    """A case for each column of `genes` and its one of `phenotypes`. The set's known diseases do not compete."""
    knowledge = values.knowledge

    def of_block(block: Array) -> list[Case]:
        means = dict(values.means_over_sets(genes[:, block], None))
        known = knowledge.twins @ (knowledge.genes_of @ genes[:, block])
        crude_scores = sum(means.values(), np.zeros(known.shape))
        cases = []
        for column, query in enumerate(block):
            left_out = np.flatnonzero(known[:, column])
            rows, stands_for = sample_negatives(crude_scores[:, column], phenotypes[query], left_out)
            cases.append(Case({feature: means[feature][rows, column] for feature in means}, stands_for, weights[query]))
        return cases

    usable = np.flatnonzero((phenotypes >= 0) & genes.any(axis=0))
    return [case for cases in in_blocks(of_block, usable, CASES_AT_ONCE) for case in cases]


def fit_discovery(of_genes: Sequence[Case], of_gene_sets: Sequence[Case], through: str) -> DiscoveryWeights:
    """The weights that best explain both kinds of case."""
    fitted = fit(of_genes, _penalty)
    genes = {}
    for feature in (key for key in fitted if isinstance(key, Feature)):
        mean, difference = fitted[feature], fitted[feature, "difference"]
        genes[feature] = round(mean - difference / 2, DECIMALS), round(mean + difference / 2, DECIMALS)
    gene_sets = {feature: round(weight, DECIMALS) for feature, weight in fit(of_gene_sets).items()}
    return DiscoveryWeights(
        through, len(of_genes), False, genes, gene_sets, round(_damping(of_genes, fitted), DECIMALS)
    )


def _penalty(feature: Any) -> float:
    return PENALTY if isinstance(feature, Feature) else PENALTY_OF_DIFFERENCES


def _damping(cases: Sequence[Case], fitted: dict[Any, float]) -> float:
    """The one under which the cases are likeliest, each by weights that were fitted without it."""
    from scipy.optimize import minimize_scalar

    folds, held_out = np.arange(len(cases)) * CALIBRATION_FOLDS // len(cases), []
    for fold in range(CALIBRATION_FOLDS):
        weights = fit([cases[at] for at in np.flatnonzero(folds != fold).tolist()], _penalty, fitted)
        for case in (cases[at] for at in np.flatnonzero(folds == fold).tolist()):
            logits = case.logits(weights)
            held_out.append((case, logits - np.logaddexp.reduce(logits + np.log(case.stands_for))))

    def loss(damping: float) -> float:
        total = 0.0
        for case, logarithms in held_out:
            damped = logarithms - damping * np.maximum(logarithms - np.log(DAMPED_FROM), 0)
            total += case.weight * (np.log(case.stands_for @ np.exp(damped)) - damped[0])
        return total

    return float(minimize_scalar(loss, bounds=(0, 0.9), options={"xatol": 1e-3}).x)
