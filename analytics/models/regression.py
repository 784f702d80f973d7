"""Softmax regression: the weights under which each case's true answer is likeliest among its alternatives."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array

PENALTY = 5.0
SMALLEST_GRADIENT = 0.01  # single precision can tell no smaller one from 0
# Of the negatives in the order of a crude score: all of the first 300, every 8th up to 2,300, every 50th of the rest.
STRATA = (slice(0, 300, 1), slice(300, 2300, 8), slice(2300, None, 50))


@dataclass(frozen=True)
class Case:
    """What was found, and a sample of what could have been found instead."""

    values: dict[Hashable, Array]  # by feature; what was found comes first
    stands_for: Array  # how many negatives each stands for
    weight: float
    found: int = 1  # how many of the first rows are right answers, of which any will do

    def logits(self, weights: Mapping[Any, float]) -> Array:
        """For each row."""
        return np.asarray(sum(weights[feature] * values for feature, values in self.values.items()), float)


def sample_negatives(crude_scores: Array, found: int | Array, left_out: Array) -> tuple[Array, Array]:
    """The rows of a case, and how many each stands for. The hardest negatives teach the most, so all are kept."""
    order = np.argsort(-crude_scores, kind="stable")
    answers = np.atleast_1d(found)
    negatives = order[~np.isin(order, [*answers, *left_out])]
    samples = [negatives[stratum] for stratum in STRATA]
    stands_for = np.repeat([stratum.step for stratum in STRATA], [len(sample) for sample in samples])
    return np.concatenate([answers, *samples]), np.concatenate([np.ones(len(answers)), stands_for])


def fit(
    cases: Sequence[Case],
    penalty_of: Callable[[Any], float] = lambda feature: PENALTY,
    start: Mapping[Any, float] | None = None,
) -> dict[Any, float]:
    """The weights that maximise the log-likelihood, less half of each one's penalty times its square."""
    from scipy.optimize import minimize

    features = list(cases[0].values)
    penalties = np.array([penalty_of(feature) for feature in features])
    table = np.vstack([np.array([case.values[feature] for feature in features], np.float32).T for case in cases])
    sizes = np.array([len(case.stands_for) for case in cases])
    starts = np.cumsum(sizes) - sizes
    offsets = np.log(np.concatenate([case.stands_for for case in cases]))
    case_weights = np.array([case.weight for case in cases])
    is_answer = np.arange(len(table)) - np.repeat(starts, sizes) < np.repeat([case.found for case in cases], sizes)
    everything = _Softmax(table, offsets, sizes, case_weights)
    answers = _Softmax(table[is_answer], offsets[is_answer], np.array([case.found for case in cases]), case_weights)

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        (all_sums, all_means), (answer_sums, answer_means) = everything.moments(weights), answers.moments(weights)
        loss = penalties @ weights**2 / 2 + all_sums - answer_sums
        return float(loss), penalties * weights + all_means - answer_means

    def hessian(weights: Array) -> Array:
        return np.asarray(np.diag(penalties) + everything.covariance(weights) - answers.covariance(weights))

    first = np.array([start[feature] if start else 0.0 for feature in features])
    options: Any = {"gtol": SMALLEST_GRADIENT, "initial_trust_radius": 3.0}
    optimum = minimize(loss_and_gradient, first, jac=True, hess=hessian, method="trust-exact", options=options)
    return dict(zip(features, optimum.x.tolist(), strict=True))


@dataclass(frozen=True)
class _Softmax:
    """Over the rows of each case. Its results are sums over the cases, by their weights."""

    table: Array
    offsets: Array
    sizes: Array
    case_weights: Array

    def moments(self, weights: Array) -> tuple[float, Array]:
        """The logarithm of the sum of the odds, and the mean of the features."""
        probabilities, log_sums = self._probabilities(weights)
        return float(self.case_weights @ log_sums), self.case_weights @ self._means(probabilities)

    def covariance(self, weights: Array) -> Array:
        """That of the features."""
        probabilities, _ = self._probabilities(weights)
        means = self._means(probabilities)
        weighted = (
            self.table * np.sqrt(probabilities * np.repeat(self.case_weights, self.sizes), dtype=np.float32)[:, None]
        )
        return np.asarray(weighted.T @ weighted - (means.T * self.case_weights) @ means)

    def _means(self, probabilities: Array) -> Array:
        """Cases × features."""
        by_case = probabilities.astype(np.float32), np.arange(len(probabilities)), np.append(0, np.cumsum(self.sizes))
        return np.asarray(sp.csr_array(by_case) @ self.table, float)

    def _probabilities(self, weights: Array) -> tuple[Array, Array]:
        logits = self.table @ weights.astype(np.float32) + self.offsets
        log_sums = np.logaddexp.reduceat(logits, np.cumsum(self.sizes) - self.sizes)
        return np.exp(logits - np.repeat(log_sums, self.sizes)), log_sums
