"""What is known of genes apart from any disease, in the form that the features read."""

from collections.abc import Mapping

import numpy as np

from analytics.arrays import Array, Sparse, ratio, scaled
from analytics.knowledge import Arrays
from analytics.terms import unit_rows

SETS, PATTERNS = ("functions", "groups"), ("expression", "mouse")
LARGEST_SET = 1000


def gene_data(is_coding: Array, is_on_x: Array, members: Mapping[str, Sparse], profiles: Mapping[str, Array]) -> Arrays:
    """A vector per gene for each of SETS and PATTERNS that is given, and n values for each trait.

    `members` are n × sets. `profiles` are n × k, with a row of NaN for a gene that has none.
    """
    data: Arrays = {"gene: codes a protein": is_coding, "on X": is_on_x}
    if "functions" in members:
        data["functions: number"] = _standardised(np.log1p(members["functions"].sum(axis=1)))
    if "expression" in profiles:
        logs = np.log1p(profiles["expression"])
        level = logs.mean(axis=1, keepdims=True)
        where = (logs - level) / (np.linalg.norm(logs - level, axis=1, keepdims=True) + 0.5)
        data["expression"] = np.nan_to_num(np.hstack([where, 0.2 * _standardised(level)]))
        data["expression: level"] = _standardised(level[:, 0])
    if "mouse" in profiles:
        counts = profiles["mouse"].sum(axis=1)
        data["mouse"] = np.nan_to_num(profiles["mouse"] / np.sqrt(counts[:, None] + 1))
        data["mouse: number"] = _standardised(np.log1p(counts))
    if "constraint" in profiles:
        loeuf, pli, missense, size = profiles["constraint"].T
        data |= {
            "constraint: loss of function": _standardised(loeuf),
            "constraint: missense": _standardised(missense),
            "constraint: length": _standardised(np.log1p(np.abs(size))),
            # A table that has no gene of chromosome X says nothing against them.
            "constraint: not measured": np.isnan(loeuf) & ~(is_on_x & np.isnan(loeuf[is_on_x]).all()),
            "pLI": _standardised(pli),
        }
    data |= {kind: _set_vectors(sets) for kind, sets in members.items()}
    return {name: values.astype(np.float32) for name, values in data.items()}


def _set_vectors(members: Sparse) -> Sparse:
    """In their cosine, a shared set counts by the inverse of its size."""
    sizes = members.sum(axis=0)
    used = np.flatnonzero((sizes >= 2) & (sizes <= LARGEST_SET))
    return unit_rows(scaled(members[:, used], columns=sizes[used] ** -0.5))


def _standardised(values: Array) -> Array:
    """A missing value stands at the mean."""
    given = values[~np.isnan(values)]
    return np.nan_to_num(ratio(values - given.mean(), given.std())) if len(given) else np.zeros(values.shape)
