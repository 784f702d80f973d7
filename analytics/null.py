"""The null of every test of a gene set: which genes lie together, and which could stand in for each other."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.queries import Background

WIDEST_GAP = 250_000  # bases, between neighbours of one locus
GENOME = 3e9
CHANCE_NEIGHBOURS = 0.1  # in a large set the gap narrows, so that only about this share of genes meet by chance
MOST_LEVELS = 8
GENES_PER_LEVEL = 500
OUTSIDE = -1


def loci(chromosomes: Array, starts: Array, ends: Array) -> Array:
    """Each gene's locus, numbered from 0. A gene without a position has NaN for it, and a locus of its own."""
    gap = min(WIDEST_GAP, CHANCE_NEIGHBOURS * GENOME / len(starts))
    offsets = chromosomes * GENOME
    order = np.argsort(offsets + starts)
    reached = np.fmax.accumulate((offsets + ends)[order])
    is_neighbour = (offsets + starts)[order][1:] - reached[:-1] <= gap
    numbers = np.empty(len(order), int)
    numbers[order] = np.cumsum([0, *~is_neighbour])
    return numbers


def expression_classes(background: Background | None, size: int) -> Array:
    """For each of `size` genes, its class of about equal expression within the background, or OUTSIDE."""
    if background is None:
        return np.zeros(size, int)
    classes = np.full(size, OUTSIDE)
    classes[background.genes] = 0
    if background.levels is not None and (is_known := ~np.isnan(background.levels)).any():
        levels = background.levels[is_known]
        count = int(np.clip(len(levels) // GENES_PER_LEVEL, 1, MOST_LEVELS))
        bounds = np.quantile(levels, np.arange(1, count) / count)
        classes[background.genes[is_known]] = 1 + np.searchsorted(bounds, levels)
    return classes
