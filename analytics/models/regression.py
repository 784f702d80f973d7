"""Softmax regression: the weights under which each case's true answer is likeliest among its alternatives."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kg.analytics.arrays import Array

PENALTY = 5.0
# Of the negatives in the order of a crude score: all of the first 300, every 8th up to 2,300, every 50th of the rest.
STRATA = (slice(0, 300, 1), slice(300, 2300, 8), slice(2300, None, 50))


@dataclass(frozen=True)
class Case:
    """What was found, and a sample of what could have been found instead."""

    values: dict[Hashable, Array]  # by feature; what was found comes first
    stands_for: Array  # how many negatives each stands for
    weight: float


def sample_negatives(crude_scores: Array, found: int, left_out: Array) -> tuple[Array, Array]:
    """The rows of a case, and how many each stands for. The hardest negatives teach the most, so all are kept."""
    order = np.argsort(-crude_scores, kind="stable")
    negatives = order[~np.isin(order, [found, *left_out])]
    samples = [negatives[stratum] for stratum in STRATA]
    stands_for = np.repeat([stratum.step for stratum in STRATA], [len(sample) for sample in samples])
    return np.concatenate([[found], *samples]), np.concatenate([[1], stands_for])


def fit(cases: Sequence[Case]) -> dict[Any, float]:
    """The weights that maximise the log-likelihood, less PENALTY/2 times their squares."""
    from scipy.optimize import minimize

    features = list(cases[0].values)
    table = np.vstack([np.column_stack([case.values[feature] for feature in features]) for case in cases]).astype(float)
    sizes = np.array([len(case.stands_for) for case in cases])
    found = np.cumsum(sizes) - sizes  # each case's first row
    offsets = np.log(np.concatenate([case.stands_for for case in cases]))
    case_weights = np.array([case.weight for case in cases])
    row_weights = np.repeat(case_weights, sizes)

    def log_probabilities(weights: Array) -> Array:
        logits = table @ weights + offsets
        return np.asarray(logits - np.repeat(np.logaddexp.reduceat(logits, found), sizes))

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        logarithms = log_probabilities(weights)
        loss = PENALTY * weights @ weights / 2 - case_weights @ logarithms[found]
        gradient = PENALTY * weights + (row_weights * np.exp(logarithms)) @ table - case_weights @ table[found]
        return float(loss), gradient

    def hessian(weights: Array) -> Array:
        """The penalty, plus the covariance of the features within each case."""
        probabilities = np.exp(log_probabilities(weights))
        means = np.add.reduceat(table * probabilities[:, None], found)
        weighted = table * np.sqrt(probabilities * row_weights)[:, None]
        return np.asarray(PENALTY * np.eye(len(features)) + weighted.T @ weighted - (means.T * case_weights) @ means)

    optimum = minimize(loss_and_gradient, np.zeros(len(features)), jac=True, hess=hessian, method="trust-exact")
    return dict(zip(features, optimum.x.tolist(), strict=True))
