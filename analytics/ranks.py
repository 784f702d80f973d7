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


def down_to_new(scores: Array, is_known: Array, top: int) -> Array:
    """The same, as far as the `top`th that is not known."""
    best = best_first(scores, top and top + int(is_known.sum()))
    new_before = np.cumsum(~is_known[best]) - ~is_known[best]
    return np.asarray(best[(new_before < top) | (top == 0)])


def shared_ranks(descending: Array) -> Array:
    """The rank of each of these scores, best first. Ties share the best of their places, as in 1, 1, 3."""
    negated = -comparable(descending)
    return np.asarray(np.searchsorted(negated, negated) + 1)


def shared_rank(score: float, scores: Array) -> int:
    """The same for one score, which need not be among them."""
    return 1 + int(np.count_nonzero(comparable(scores) > comparable(np.array([score], scores.dtype))))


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
