"""From scores to order."""

import numpy as np

from kg.analytics.arrays import Array


def comparable(scores: Array) -> Array:
    """Rounded to 30 bits, so that scores which differ only by the order of a sum are equal."""
    if scores.dtype != np.float64:
        return scores
    bits = np.ascontiguousarray(scores).view(np.int64)
    return np.asarray(((bits + (1 << 21)) & -(1 << 22)).view(np.float64))


def best_first(scores: Array, top: int = 0) -> Array:
    """The positions of the `top` highest scores (0: all). Ties keep their order."""
    scores = comparable(scores)
    if 0 < top < len(scores):
        candidates = np.flatnonzero(scores >= np.partition(scores, -top)[-top])
        return candidates[np.argsort(-scores[candidates], kind="stable")[:top]]
    return np.argsort(-scores, kind="stable")


def mean_rank(score: float, negatives: Array) -> float:
    """The rank of `score` among `negatives`, which do not include it. Ties take their mean rank; NaN has none."""
    if np.isnan(score):
        return np.inf
    margin = 1e-9 * abs(score)
    above = np.count_nonzero(negatives > score + margin)
    return float(1 + (above + np.count_nonzero(negatives >= score - margin)) / 2)


def false_discovery_rates(p_values: Array, tests: int | None = None) -> Array:
    """Benjamini and Hochberg's adjustment. Of `tests` tests, those not given have a p-value of 1.

    SciPy has this too, but importing `scipy.stats` would add half to the time of a command.
    """
    order = np.argsort(p_values)
    scaled = p_values[order] * (tests or len(p_values)) / np.arange(1, len(p_values) + 1)
    rates = np.empty(len(p_values))
    rates[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return rates
