"""Fit the weights of `learned` to what was discovered between releases, by softmax regression."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from analytics.arrays import Array, Sparse, in_blocks
from analytics.knowledge import Queries
from analytics.learning.features import Features

PENALTY = 5.0
# Rivals by a crude score: all of the best 300, every 8th of the next 2,000, and every 50th of the rest.
STRATA = ((300, 1), (2300, 8), (None, 50))
CASES_AT_ONCE = 24


@dataclass(frozen=True)
class Case:
    """A discovery, and a sample of what could have been found instead."""

    values: dict[str, Array]  # by feature; the discovery comes first
    stands_for: Array  # how many rivals each stands for
    weight: float


def gene_cases(
    features: Features, names: Collection[str], queries: Queries, genes: Array, known: Sparse, weights: Array
) -> list[Case]:
    """Each feature also comes signed by whether the gene has a disease, so that the two kinds of gene can differ."""

    def of_block(block: Array) -> list[Case]:
        found, has_seeds = features.of_genes(queries[block], names)
        lifts, traits = dict(found), features.trait_factors(queries[block])
        crude, cases = sum(lifts.values(), np.zeros((1, len(block)))) + features.has_disease[:, None], []
        for at in np.flatnonzero(has_seeds):
            rows, stands_for = _sampled(crude[:, at], genes[block[at]], known[[block[at]]].indices)
            values = {name: lift[rows, at] for name, lift in lifts.items()}
            values |= {name: own[rows] * factor[at] for name, (own, factor) in traits.items() if name in names}
            values |= {f"±{name}": column * (features.has_disease[rows] - 0.5) for name, column in values.items()}
            cases.append(Case(values, stands_for, weights[block[at]]))
        return cases

    return [case for cases in in_blocks(of_block, np.flatnonzero(genes >= 0), CASES_AT_ONCE) for case in cases]


def set_cases(features: Features, names: Collection[str], genes: Array, targets: Array, weights: Array) -> list[Case]:
    """The rivals are the phenotypes that none of the set's genes is known for."""
    knowledge = features.knowledge

    def of_block(block: Array) -> list[Case]:
        found = dict(features.of_set_means(genes[:, block], None, names))
        known = knowledge.twins @ (knowledge.genes_of @ genes[:, block])
        crude, cases = sum(found.values(), np.zeros(known.shape)), []
        for at, case in enumerate(block):
            rows, stands_for = _sampled(crude[:, at], targets[case], np.flatnonzero(known[:, at]))
            cases.append(Case({name: values[rows, at] for name, values in found.items()}, stands_for, weights[case]))
        return cases

    usable = np.flatnonzero((targets >= 0) & genes.any(axis=0))
    return [case for cases in in_blocks(of_block, usable, CASES_AT_ONCE) for case in cases]


def _sampled(crude: Array, found: int, left_out: Array) -> tuple[Array, Array]:
    order = np.argsort(-crude, kind="stable")
    order = order[~np.isin(order, [found, *left_out])]
    starts = [0, *(end for end, _ in STRATA)]
    strata = [order[start:end:step] for start, (end, step) in zip(starts, STRATA, strict=False)]
    steps = np.repeat([step for _, step in STRATA], list(map(len, strata)))
    return np.concatenate([[found], *strata]), np.concatenate([[1], steps])


def fit(cases: list[Case]) -> dict[str, float]:
    """The weights of most likelihood, less PENALTY/2 times their squares. The problem is convex: Newton's method."""
    names = list(dict.fromkeys(name for case in cases for name in case.values))
    table = np.vstack([np.column_stack([one.values.get(name, 0 * one.stands_for) for name in names]) for one in cases])
    sizes = np.array([len(case.stands_for) for case in cases])
    starts, offsets = np.cumsum(sizes) - sizes, np.log(np.concatenate([case.stands_for for case in cases]))
    counts = np.array([case.weight for case in cases])

    def judged(weights: Array) -> tuple[float, Array]:
        """The loss, and each row's chance within its case."""
        logits = table @ weights + offsets
        logits -= np.repeat(np.logaddexp.reduceat(logits, starts), sizes)
        return float(PENALTY * weights @ weights / 2 - counts @ logits[starts]), np.exp(logits)

    weights = np.zeros(len(names))
    loss, chances = judged(weights)
    while True:
        means = np.add.reduceat(table * chances[:, None], starts)
        spread = table * np.sqrt(chances * np.repeat(counts, sizes))[:, None]
        slope = PENALTY * weights + counts @ (means - table[starts])
        step = np.linalg.solve(PENALTY * np.eye(len(names)) + spread.T @ spread - (means.T * counts) @ means, slope)
        if slope @ step < 1e-6:
            return dict(zip(names, weights.tolist(), strict=True))
        while (trial := judged(weights - step))[0] > loss:
            step /= 2
        weights, (loss, chances) = weights - step, trial


def by_kind_of_gene(weights: dict[str, float]) -> dict[str, tuple[float, float]]:
    return {
        name: (round(weight - weights[f"±{name}"] / 2, 4), round(weight + weights[f"±{name}"] / 2, 4))
        for name, weight in weights.items()
        if not name.startswith("±")
    }
