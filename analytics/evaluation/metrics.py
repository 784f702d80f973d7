"""Summaries of the ranks of cases."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array
from kg.analytics.errors import AnalysisError
from kg.analytics.methods import Method

TOPS = (1, 5, 10, 100)
RESAMPLES = 1000


def roc_terms(ranks: Array, limit: int) -> Array:
    """ROC_k is the mean of these."""
    return np.asarray(np.maximum(0, 1 - (ranks - 1) / limit))


def summarise(ranks: Array, seed: int) -> dict[str, Any]:
    """ROC50, ROC100 and the counts in the top k, and 95% bootstrap intervals over the cases."""
    if not len(ranks):
        raise AnalysisError("There are no cases to evaluate.")
    terms = {f"roc{limit}": roc_terms(ranks, limit) for limit in (50, 100)}
    terms |= {f"top{top}": (ranks <= top) * float(len(ranks)) for top in TOPS}
    values = np.column_stack(list(terms.values()))
    random = np.random.default_rng(seed)
    means = [values[random.integers(len(ranks), size=len(ranks))].mean(axis=0) for _ in range(RESAMPLES)]
    rows = {
        "": values.mean(axis=0),
        "_low": np.quantile(means, 0.025, axis=0),
        "_high": np.quantile(means, 0.975, axis=0),
    }
    return {"cases": len(ranks)} | {
        name + suffix: float(value) if name.startswith("roc") else round(value)
        for suffix, row in rows.items()
        for name, value in zip(terms, row, strict=True)
    }


def curves(cases: pd.DataFrame, limit: int = 100) -> pd.DataFrame:
    """For each rank up to `limit`: the cases found, and their share of all (recall) and of the returned (precision)."""
    thresholds = np.arange(1, limit + 1)
    found = np.searchsorted(np.sort(cases["rank"].to_numpy()), thresholds, side="right")
    returned = np.minimum(cases["candidates"].to_numpy()[:, None], thresholds).sum(axis=0)
    return pd.DataFrame(
        {"rank": thresholds, "found": found, "recall": found / len(cases), "precision": found / returned}
    )


def tuned(
    method: type[Method], fixed: Mapping[str, float], run: Callable[[Mapping[str, float]], pd.DataFrame], seed: int
) -> tuple[pd.DataFrame, list[dict[str, float]]]:
    """Halve the diseases, and report each half with the point of the grid that has the best ROC50 on the other.

    Patients have no known disease, and are halved by their genes.
    """
    free = {name: spec.grid for name, spec in method.parameters.items() if spec.grid and name not in fixed}
    points = [{**fixed, **dict(zip(free, values, strict=True))} for values in product(*free.values())]
    results = [run(point) for point in points]
    codes, diseases = pd.factorize(
        results[0]["phenotype" if "phenotype" in results[0] else "gene"], use_na_sentinel=False
    )
    half = (np.random.default_rng(seed).permutation(len(diseases)) % 2)[codes]
    merit = np.array([np.bincount(half, roc_terms(result["rank"].to_numpy(), 50), minlength=2) for result in results])
    choices = merit.argmax(axis=0)[::-1]
    reported = pd.concat([results[choice][half == side] for side, choice in enumerate(choices)]).sort_index()
    return reported, [points[choice] for choice in choices]
