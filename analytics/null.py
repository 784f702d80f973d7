"""The null of every test of a gene set: which genes lie together, and which could stand in for each other."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.queries import Background

LOCUS_GAP = 250_000  # bases, between neighbours of one locus
REGION_GAP = 5_000_000  # the same in a set of whole regions, which may cross gene deserts
GENES_IN_A_REGION = 4  # on average
GENOME = 3e9
CHANCE_NEIGHBOURS = 0.03  # a gap narrows so that the gaps of all loci cover no more than this share of the genome
MOST_LEVELS = 8
GENES_PER_LEVEL = 500
OUTSIDE = -1


def loci(chromosomes: Array, starts: Array, ends: Array) -> Array:
    """Each gene's locus, numbered from 0. A gene without a position has NaN for it, and a locus of its own."""
    offsets = chromosomes * GENOME
    order = np.argsort(offsets + starts)
    gaps = (offsets + starts)[order][1:] - np.fmax.accumulate((offsets + ends)[order])[:-1]
    stretches = 1 + np.count_nonzero(~(gaps <= LOCUS_GAP))
    is_of_regions = len(order) >= GENES_IN_A_REGION * stretches
    widest, units = (REGION_GAP, stretches) if is_of_regions else (LOCUS_GAP, len(order))
    is_neighbour = gaps <= min(widest, CHANCE_NEIGHBOURS * GENOME / units)
    numbers = np.empty(len(order), int)
    numbers[order] = np.cumsum([0, *~is_neighbour])
    return numbers


def background_classes(background: Background | None, size: int) -> Array:
    """For each of `size` genes, its class of the same type and about equal expression, or OUTSIDE."""
    if background is None:
        return np.zeros(size, int)
    classes = np.full(size, OUTSIDE)
    classes[background.genes] = 0
    if background.levels is not None and (is_known := ~np.isnan(background.levels)).any():
        levels = background.levels[is_known]
        count = int(np.clip(len(levels) // GENES_PER_LEVEL, 1, MOST_LEVELS))
        bounds = np.quantile(levels, np.arange(1, count) / count)
        classes[background.genes[is_known]] = 1 + np.searchsorted(bounds, levels)
    if background.is_coding is not None:
        classes[background.genes] = 2 * classes[background.genes] + background.is_coding
    return classes
