"""p-values of a gene set's scores against random sets of the same size, weights, degrees and expression."""

from collections.abc import Callable

import numpy as np

from kg.analytics.arrays import Array, in_blocks, once, ratio, spreads
from kg.analytics.memo import Arrays
from kg.analytics.methods import PhenotypeRanker
from kg.analytics.null import OUTSIDE, background_classes
from kg.analytics.queries import GeneSetQuery

DRAWS = 192
PROBES = 48
MAX_BINS = 16
MIN_BIN_SIZE = 20
TAIL = 30
LEAST_VARIANCE = 1e-3  # as a share of that without hiding, for a phenotype that hardly any draw reaches
SEED = 0


class Significance:
    """Each phenotype's response is standardised by its mean and spread under the null, and then all are pooled.

    The response is linear in the query, so the mean and spread of any set follow from those of one gene of each
    class: of degree, and of whether it has a disease.
    The pool holds DRAWS × m values; beyond its TAIL largest, a Pareto tail stands in for counting.
    """

    def __init__(self, method: PhenotypeRanker, rough: PhenotypeRanker) -> None:
        """`rough` is the same method at the accuracy that random draws need."""
        self._method, self._rough = method, rough
        strength = method.knowledge.network.strength
        count = int(np.clip(len(strength) // MIN_BIN_SIZE, 1, MAX_BINS))
        edges = np.unique(np.quantile(strength, np.arange(1, count) / count))
        self._bin = np.unique(2 * np.searchsorted(edges, strength) + method.knowledge.has_disease, return_inverse=True)[
            1
        ]
        self._members = [np.flatnonzero(self._bin == number) for number in range(self._bin.max() + 1)]

    def p_values(self, query: GeneSetQuery, hide_own: bool = False) -> Array:
        """m p-values. The genes of a locus share one weight, which in a random set goes to a single gene."""
        genes = np.zeros(len(self._bin))
        genes[query.genes] = query.weights / np.bincount(query.loci)[query.loci]
        sizes, sums, squares = (np.bincount(self._bin, weights) for weights in (None, genes, genes**2))
        mean = self._moments["means"] @ sums
        # Draws are without replacement, which narrows the spread of a set that takes much of a class.
        weights = spreads(sums, squares, sizes) ** 2 * ratio(sizes, sizes - 1.0)
        spread = np.sqrt(self._moments["variances"] @ weights)
        varies = spread > 0
        draw = self.sampler(query)

        def standardised(method: PhenotypeRanker, sets: Array) -> Array:
            response = method.response(sets, sets > 0 if hide_own else None)
            return np.asarray((response[varies] - mean[varies, None]) / spread[varies, None], dtype=np.float32)

        def of_draws(block: Array) -> Array:
            return standardised(self._rough, np.column_stack([draw(seed) for seed in block]))

        null = np.hstack(list(in_blocks(of_draws, DRAWS)))
        if hide_own or query.background is not None or query.loci.max() + 1 < len(query.genes):
            null, observed = _restandardised(null, standardised(self._rough, genes[:, None]))
        else:
            observed = standardised(self._method, genes[:, None])
        p_values = np.ones(len(mean))
        p_values[varies] = _tail_shares(np.sort(null, axis=None), observed[:, 0])
        return p_values

    def sampler(self, query: GeneSetQuery) -> Callable[[int], Array]:
        """From a seed to n weights: each locus's on a random gene of the background that is like one of its own."""
        expression = background_classes(query.background, len(self._bin))
        classes = np.where(expression == OUTSIDE, OUTSIDE, expression * len(self._members) + self._bin)
        members = {number: np.flatnonzero(classes == number) for number in np.unique(classes[query.genes])}
        weights = np.bincount(query.loci, query.weights) / np.bincount(query.loci)

        def draw(seed: int) -> Array:
            random, drawn = np.random.default_rng([SEED, seed]), np.zeros(len(classes))
            shuffled, class_of_locus = random.spawn(1)[0].permutation(len(query.genes)), np.empty(len(weights), int)
            class_of_locus[query.loci[shuffled]] = classes[query.genes[shuffled]]
            for number, candidates in members.items():
                own = weights[class_of_locus == number]
                drawn[random.choice(candidates, len(own), replace=False)] = own
            return drawn

        return draw

    @once
    def _moments(self) -> Arrays:
        method = self._method
        inputs = (method.name, sorted(method.settings.items()), method.knowledge.digest)
        return method.knowledge.remember("null", inputs, self._compute_moments)

    def _compute_moments(self) -> Arrays:
        """m × classes. The response to random signs on a class has the class's total variance as its mean square."""
        size = len(self._bin)

        def variance(block: Array) -> Array:
            members = self._members[block[0]]
            signs = np.random.default_rng([SEED, block[0]]).choice([-1.0, 1.0], (len(members), PROBES))
            probes = np.zeros((size, PROBES))
            probes[members] = signs - signs.mean(axis=0)
            return np.asarray((self._rough.response(probes).astype(float) ** 2).mean(axis=1) / len(members))

        classes = (self._bin[:, None] == np.arange(len(self._members))) / np.bincount(self._bin)
        variances = np.column_stack(list(in_blocks(variance, len(self._members), 1)))
        return {"means": self._method.response(classes), "variances": variances}


def _restandardised(null: Array, observed: Array) -> tuple[Array, Array]:
    """Hiding, loci and a background move each phenotype's mean and spread: take them from the draws.

    Each draw is measured against the others only, as the observed set is.
    """
    mean = null.mean(axis=1, keepdims=True, dtype=float)
    apart = (null - mean) * (DRAWS / (DRAWS - 1))
    squares = ((null - mean) ** 2).sum(axis=1, keepdims=True)
    of_others = (squares - apart * (null - mean)) / (DRAWS - 1)
    return apart / np.sqrt(of_others + LEAST_VARIANCE), (observed - mean) / np.sqrt(squares / DRAWS + LEAST_VARIANCE)


def _tail_shares(pool: Array, values: Array) -> Array:
    """The share of the sorted `pool` at or above each value."""
    # The draws are computed roughly, so a value that close counts as a tie.
    shares = (len(pool) - np.searchsorted(pool, values - 1e-3 * np.maximum(np.abs(values), 1)) + 1) / (len(pool) + 1)
    if len(pool) < 100 * TAIL or pool[-TAIL - 1] <= 0:
        return np.asarray(shares)
    floor = pool[-TAIL - 1]
    hill = max(float(np.log(pool[-TAIL:] / floor).mean()), 0.1)
    beyond = values > pool[-1]
    shares[beyond] *= (values[beyond] / pool[-1]) ** (-1 / hill)
    return np.asarray(shares)
